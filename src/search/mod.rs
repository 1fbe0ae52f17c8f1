//! What decoding a chain and decoding a lattice have in common.

pub(crate) mod failure;
pub(crate) mod options;
