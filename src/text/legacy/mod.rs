//! The scorers of version 1 files.

pub(crate) mod segmenter;
pub(crate) mod tagger;
