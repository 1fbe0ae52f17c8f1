//! What is observed, and binding it to a model's tables.

pub(crate) mod bound;
mod check;
pub(crate) mod observed;
pub(crate) mod trellis_size;
