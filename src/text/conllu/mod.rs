//! A segmenter's tokens and a tagger's tags as CoNLL-U. The format itself is in `corpus/`.

mod filler;
mod writer;

pub use self::filler::ConlluFiller;
pub use self::writer::ConlluWriter;
