//! Reading labelled text, and CoNLL-U in both directions.

mod characters;
mod checks;
mod collector;
mod column;
mod columns;
mod conllu;
mod conllu_fill;
mod conllu_line;
mod conllu_write;
mod copies;
mod folded;
mod format;
mod paragraphs;
mod reader;
mod sample;
mod sentence;
mod spacing;
mod strings;
mod word_tag;

pub(super) use self::characters::join_if_labelled;
pub(super) use self::checks::check_spacing;
pub(super) use self::column::TagSource;
pub use self::column::{CorpusColumn, TagColumn};
pub(super) use self::columns::{fields, heading};
pub use self::conllu_fill::ConlluSentence;
pub(super) use self::conllu_fill::{Batches, Filling};
pub use self::conllu_line::{ConlluLine, ConlluParser};
pub(super) use self::conllu_write::{TokenRow, WordRow, is_space, write_sentence};
pub(super) use self::copies::without_copies;
pub(super) use self::folded::with_folded;
pub use self::format::CorpusFormat;
pub(super) use self::paragraphs::{paragraphs, running_text};
pub use self::reader::CorpusReader;
pub use self::sentence::Sentence;
pub(super) use self::spacing::Spacing;
