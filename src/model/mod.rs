//! Labels on top of a dense model.

mod builder;
mod from_tags;
mod labelled;
mod labels;
pub(crate) mod span_tags;
mod warnings;

pub use self::builder::ModelBuilder;
pub(crate) use self::labelled::About;
pub use self::labelled::Model;
pub(crate) use self::labels::Labels;
pub use self::labels::{Key, Label};
pub use self::span_tags::{Entity, TagScheme};
pub use self::warnings::Warning;
