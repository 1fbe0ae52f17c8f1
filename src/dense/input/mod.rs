//! What is observed, and the same bound to a model's tables.

pub(crate) mod bound;
pub(crate) mod observed;
