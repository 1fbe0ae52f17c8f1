//! Reading labelled text.

mod characters;
mod checks;
mod collector;
mod columns;
mod conllu;
mod format;
mod prepare;
mod reader;
mod sample;
mod sentence;
mod strings;
mod word_tag;

pub(super) use self::characters::join_if_labelled;
pub(super) use self::checks::check_spacing;
pub(super) use self::columns::{END_OF_SENTENCE, fields, heading};
pub use self::conllu::{ConlluLine, ConlluParser};
pub(super) use self::format::TagSource;
pub use self::format::{CorpusColumn, CorpusFormat, TagColumn};
pub(super) use self::prepare::{paragraphs, running_text, with_folded, without_copies};
pub use self::reader::CorpusReader;
pub use self::sentence::Sentence;
pub(super) use self::sentence::Spacing;
pub(super) use self::strings::Strings;
