//! Reading labelled text.

mod collector;
mod column;
mod columns;
mod conllu;
mod conllu_line;
mod format;
mod marks;
mod reader;
mod sample;
mod sentence;
mod word_tag;

pub use self::column::{CorpusColumn, TagColumn};
pub use self::conllu_line::{ConlluLine, ConlluParser};
pub use self::format::CorpusFormat;
pub use self::reader::CorpusReader;
pub use self::sentence::Sentence;
