//! The rules of decoding, written once, in logs. They hold for any model and any input.

pub(crate) mod columns;
pub(crate) mod edges;
pub(crate) mod forward;
pub(crate) mod frontier;
pub(crate) mod trellis;
