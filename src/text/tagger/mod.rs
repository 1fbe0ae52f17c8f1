//! Tagging words. A scorer gives each word a few candidate tags, and the decoder picks among them.

pub(super) mod columns;
mod contextual;
pub(super) mod counts;
mod legacy;
mod model;
mod worker;

pub(super) use self::contextual::TaggerFile;
pub use self::model::{Tagger, Word};
pub(super) use self::worker::Wanted;
pub use self::worker::{TaggerWorker, Taggings};
