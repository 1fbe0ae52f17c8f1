//! Cutting by a trained segmenter: each unit's B/M/E/S labels are scored from the units around it,
//! and the decoder finds their best legal sequence.

mod cut;
mod engine;
mod features;
mod keys;
mod label_scores;
mod scorer;
mod train;
mod trie;
mod units;

pub(super) use self::engine::Buffers;
pub(crate) use self::engine::{Saved, TrainedEngine};
pub(crate) use self::scorer::Parameters;
pub(in crate::text) use self::scorer::SEGMENTER_VERSION;
pub(crate) use self::train::Cuts;
pub(crate) use self::units::Rules;
