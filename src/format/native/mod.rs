//! This crate's own files, in RON.

mod counts_file;
pub(crate) mod document;
pub(crate) mod kind;
pub(super) mod model_file;
pub(crate) mod pairs;
pub(super) mod parsing;
#[cfg(feature = "text")]
mod printed;
