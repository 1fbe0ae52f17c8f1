//! Cutting by an HMM.

pub(crate) mod clauses;
pub(crate) mod confidence;
pub(crate) mod decode;
pub(crate) mod states;
