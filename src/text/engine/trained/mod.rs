//! A trained segmenter: each unit's place in its word is scored from the units around it, and the
//! decoder finds the best legal sequence of places. One with tags then hands the words to a tagger.

mod features;
mod file;
mod keys;
mod label_scores;
mod model;
mod scorer;
mod train;
mod trie;
pub(crate) mod units;

pub(in crate::text) use self::file::SegmenterFile;
pub(crate) use self::model::{Trained, legal_moves};
pub(crate) use self::scorer::Scratch;
pub(crate) use crate::text::annotate::tagging::{Tagging, TaggingBuffers};
