//! Labels on top of a dense model.

mod builder;
mod labelled;
mod labels;
#[allow(dead_code, reason = "only the text backend reads span tags so far")]
pub(crate) mod span_tags;
mod warnings;

pub use self::builder::ModelBuilder;
pub(crate) use self::labelled::About;
pub use self::labelled::Model;
pub(crate) use self::labels::Labels;
pub use self::labels::{Key, Label};
pub use self::warnings::Warning;
