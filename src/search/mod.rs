//! What every search for paths has in common, over a chain of positions or a lattice of spans.

#[cfg(feature = "parallel")]
pub(crate) mod batch;
pub(crate) mod failure;
pub(crate) mod options;
pub(crate) mod ranking;
pub(crate) mod scratch;
