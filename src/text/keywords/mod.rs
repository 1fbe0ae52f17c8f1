//! The words that say most about a document, by TF-IDF or by TextRank.

mod extractor;
mod idf;
mod text_rank;

pub use self::extractor::{Keyword, Keywords};
pub use self::idf::Idf;
