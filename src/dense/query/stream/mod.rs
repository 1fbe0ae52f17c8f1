//! Viterbi over an input of any length, giving out states once every surviving path agrees.

mod any_model;
mod decoding;
mod four_states;
mod pending;
mod survivors;

pub use self::decoding::{Settled, Stream};
