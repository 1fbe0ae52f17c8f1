//! A trained segmenter: each unit's place in its word is scored from the units around it, and the
//! decoder finds the best legal sequence of places. One with tags then hands the words to a tagger.

mod features;
mod file;
mod keys;
mod model;
mod multiwords;
mod places;
mod scorer;
mod tagging;
mod train;
mod trie;
mod units;
mod v1;

pub(in crate::text) use self::file::SegmenterFile;
pub(super) use self::model::{Trained, legal_moves};
pub(super) use self::scorer::Scratch;
pub(super) use self::tagging::{Tagging, TaggingBuffers};
