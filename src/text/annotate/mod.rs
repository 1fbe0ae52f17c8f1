//! The stages after cutting: sentences, words with spaces, multiword tokens, tags, features
//! and lemmas.

mod annotator;
mod joiner;
mod label;
mod morphology;
mod multiwords;
mod sentences;
mod sink;

pub(super) use self::annotator::{Annotated, AnnotationModel, Buffers, TaggingFile};
pub(super) use self::joiner::JoinerFile;
pub(super) use self::label::{Label, Multiword};
pub(super) use self::morphology::MorphologyFile;
pub use self::morphology::{Analysis, Morphology};
pub(super) use self::multiwords::{MultiwordsFile, written_tokens};
pub(super) use self::sentences::{Gap, LOOK_AHEAD, SentenceModel, SpacedToken, first_end, judge};
pub(super) use self::sink::Sink;
