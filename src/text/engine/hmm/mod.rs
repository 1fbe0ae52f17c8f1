//! Cutting by an HMM whose states are B/M/E/S labels. The other engines use its parts too: a
//! dictionary for the words that it lacks, and a trained segmenter for its decoder.

mod clauses;
mod confidence;
mod decode;
mod engine;
mod observations;
mod paths;
mod states;
mod symbols;
mod tables;

pub(super) use self::decode::{Decoding, Labeller};
pub(super) use self::engine::Buffers;
pub(crate) use self::engine::HmmEngine;
pub(super) use self::paths::Paths;
