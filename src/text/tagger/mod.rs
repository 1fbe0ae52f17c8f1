//! Tagging words. A scorer gives each word a few candidate tags, and the decoder picks among them.

mod columns;
mod contextual;
mod counts;
mod legacy;
mod model;
mod worker;

pub(super) use self::contextual::TaggerFile;
pub(super) use self::counts::Tag;
pub use self::model::{Tagger, Word};
pub(super) use self::worker::Wanted;
pub use self::worker::{TaggerWorker, Taggings};
