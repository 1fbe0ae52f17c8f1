//! Cutting by an HMM whose states are B/M/E/S labels. The other engines use its parts too: a
//! dictionary for the words that it lacks, and a trained segmenter for its decoder.

mod clauses;
mod engine;
mod labeller;
mod marked_paths;
mod observations;
mod paths;
mod states;
mod tables;

pub(super) use self::engine::Buffers;
pub(crate) use self::engine::HmmEngine;
pub(super) use self::labeller::{Decoding, Labeller};
pub(super) use self::paths::Paths;
