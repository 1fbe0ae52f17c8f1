//! Forward and backward on plain probabilities.

pub(crate) mod backward;
pub(crate) mod column;
pub(crate) mod forward;
pub(crate) mod layout;
