//! The tagger of version 1 files: an HMM estimated from counts, with a spelling model for unknown
//! words.

mod scorer;
mod states;

pub(super) use self::scorer::CountScorer;
pub(super) use self::states::CountFile;
