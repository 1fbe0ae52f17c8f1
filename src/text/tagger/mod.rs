//! Tagging words. A scorer gives each word a few candidate tags, and the decoder picks among them.

mod contextual;
mod model;
mod respelling;
mod word;
mod worker;

pub(super) use self::contextual::{Guidance, TaggerFile};
pub use self::model::Tagger;
pub use self::word::Word;
pub(super) use self::worker::Wanted;
pub use self::worker::{TaggerWorker, Taggings};
