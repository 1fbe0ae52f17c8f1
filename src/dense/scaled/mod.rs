//! Forward and backward on plain probabilities, rescaled now and then.
//!
//! Like the Viterbi kernels, these passes treat the floor as impossible. They also refuse to lose
//! mass to underflow. Whatever is positive is kept at `SMALLEST` or more, so a zero always means
//! "no path", and the forward pass gives up when a state's arriving mass falls under
//! `TRUSTED`, where that rounding up could show. The caller then works in logs.

mod backoff;
pub(crate) mod backward;
mod column;
pub(crate) mod forward;
pub(crate) mod layout;
pub(crate) mod sparse;
pub(crate) mod transition_counts;
