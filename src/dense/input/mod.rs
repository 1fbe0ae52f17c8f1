//! What is observed, and binding it to a model's tables.

pub(crate) mod bound;
pub(crate) mod observed;
