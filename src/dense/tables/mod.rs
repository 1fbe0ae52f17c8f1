//! A model's numbers: data alone, in the forms that the algorithms read.

pub(crate) mod backoff;
pub(crate) mod candidates;
pub(crate) mod given;
pub(crate) mod index;
pub(crate) mod matrix;
pub(crate) mod rows;
pub(crate) mod weights;
