//! The algorithms by label. Labels become indices on the way in, and the backend does the rest.

mod decoder;
mod input;
mod logits;
pub(crate) mod owned;
mod results;
#[cfg(feature = "random")]
mod sample;
mod sequence;
mod stream;
mod svg;

pub use self::decoder::Decoder;
pub use self::input::Input;
pub use self::logits::Logits;
pub use self::owned::Owned;
pub use self::results::{NBest, Posteriors, Trellis};
#[cfg(feature = "random")]
pub use self::sample::Sampler;
pub(crate) use self::sequence::Resolver;
pub use self::sequence::Sequence;
pub use self::stream::Stream;
