//! From words to what is said of them: multiword tokens and tags, a sentence at a time.

mod annotator;
mod label;
mod multiword;
mod multiwords;

pub(super) use self::annotator::{Annotated, Annotator, AnnotatorFile, Buffers, Sink};
pub(super) use self::label::Label;
pub(super) use self::multiword::Multiword;
pub(super) use self::multiwords::{MultiwordsFile, written_tokens};
