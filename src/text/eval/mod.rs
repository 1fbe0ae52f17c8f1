//! Measuring a tagger or a segmenter against a labelled corpus.

mod align;
mod segmenter;
mod tagger;

pub use self::segmenter::SegmenterReport;
pub use self::tagger::{Confusion, EntityCounts, EntityReport, TaggerReport};
