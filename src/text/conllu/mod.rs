//! Writing and filling CoNLL-U. The parser of its lines is in `corpus/conllu.rs`, below the models that
//! are trained from it.

mod filler;
mod writer;

pub use self::filler::{ConlluFiller, ConlluSentence};
pub use self::writer::ConlluWriter;
