//! The best path, by Viterbi. `choice` picks a kernel for the model and the input, and `driver` runs
//! it and traces the path back. Start at those two, and then `dense`, the plainest kernel.
//!
//! A *column* holds the score of the best path to each state at one position. An *offer* is a
//! source's score plus the weight of its transition, and a state's *arrival* is its best offer,
//! before the emission is added. Of two offers that tie, the later source wins.

pub(crate) mod butterfly;
pub(crate) mod choice;
mod dense;
mod dense_pruned;
pub(crate) mod driver;
mod exact;
mod four_state;
pub(crate) mod kernel;
pub(crate) mod shortlist;
pub(crate) mod sparse;
mod survivors;
