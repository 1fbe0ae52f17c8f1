//! The model, its decoder, and what that answers.

pub(crate) mod decoder;
pub(crate) mod hmm;
pub(crate) mod layouts;
pub(crate) mod likelihood;
pub(crate) mod n_best;
pub(crate) mod path_score;
pub(crate) mod posteriors;
#[cfg(feature = "random")]
pub(crate) mod sample;
pub(crate) mod stream;
