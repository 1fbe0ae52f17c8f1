//! Keyword extraction by TF-IDF or TextRank.

mod extractor;
mod idf;
mod text_rank;

pub use self::extractor::{Keyword, Keywords};
pub use self::idf::Idf;
