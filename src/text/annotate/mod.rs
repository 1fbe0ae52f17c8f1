//! From words to what is said of them: sentences, words with spaces, multiword tokens, tags, features
//! and lemmas.

mod annotator;
mod joiner;
mod label;
mod morphology;
mod multiword;
mod multiwords;
mod sentences;
mod sink;

pub(super) use self::annotator::{Annotator, Buffers, TaggingFile};
pub(super) use self::joiner::JoinerFile;
pub(super) use self::label::Label;
pub(super) use self::morphology::MorphologyFile;
pub use self::morphology::{Analysis, Morphology};
pub(super) use self::multiword::Multiword;
pub(super) use self::multiwords::{MultiwordsFile, written_tokens};
pub(super) use self::sentences::{LOOK_AHEAD, SentenceModel, SpacedToken, first_end, judge};
pub(super) use self::sink::{Annotated, Sink};
