//! The public types of cutting and annotating. `pipeline.rs` calls the stages of a cut, and
//! `annotator.rs` adds sentences, lemmas and entities.

mod annotated;
mod annotator;
mod file;
mod keep_whole;
mod model;
mod n_best;
mod offsets;
mod pipeline;
mod prepared;
mod sentences;
mod subwords;
mod text;
mod token;
mod train;
mod worker;

pub use self::annotated::{AnnotatedSentence, AnnotatedToken, AnnotatedWord};
pub use self::annotator::{Annotator, Input};
pub use self::model::{ListedWord, Segmenter};
pub use self::n_best::Segmentations;
pub use self::offsets::Offsets;
pub use self::sentences::RawSentence;
pub use self::text::Text;
pub use self::token::Token;
pub(super) use self::train::{learn, learn_with_tags};
pub use self::worker::SegmenterWorker;
