//! A run to words.

pub(crate) mod dictionary;
pub(crate) mod hmm;
pub(crate) mod trained;
