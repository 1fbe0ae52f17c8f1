//! Cutting by a trained segmenter: each unit's B/M/E/S labels are scored from the units around it,
//! and the decoder finds their best legal sequence.

mod engine;
mod features;
mod keys;
mod label_scores;
mod scorer;
mod train;
mod trie;
mod units;

pub(crate) use self::engine::{AnyScorer, Buffers, TrainedEngine};
pub(crate) use self::scorer::{Parameters, SEGMENTER_VERSION};
pub(crate) use self::train::GoldCuts;
pub(crate) use self::units::Rules;
