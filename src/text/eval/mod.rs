//! Measuring a tagger or a segmenter against a labelled corpus.

mod align;
mod entities;
mod segmenter;
mod share;
mod tagger;

pub use self::entities::{EntityCounts, EntityReport};
pub use self::segmenter::SegmenterReport;
pub use self::tagger::{Confusion, TaggerReport};
