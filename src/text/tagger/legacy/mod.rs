//! The tagger of version 1 files: an HMM estimated from counts, with a spelling model for unknown
//! words.

mod scorer;
mod states;

pub(in crate::text) use self::scorer::CountScorer;
