//! Sampling by label.

use crate::dense;
use crate::error::Result;
use crate::model::{Label, Model};

/// Draws sequences from a [`Model`]. Made by [`Model::sampler`].
///
/// Each row is first normalised. Paths are drawn on the condition that they reach the full length
/// and then end, so dead ends are avoided and end weights count. A state never emits a symbol at
/// the floor, or one whose allowed set leaves it out.
#[derive(Clone, Debug)]
pub struct Sampler<'m, S, O> {
    model: &'m Model<S, O>,
    backend: dense::Sampler<'m>,
}

impl<S: Label, O: Label> Model<S, O> {
    /// A sampler that draws the same sequences for the same seed.
    pub fn sampler(&self, seed: u64) -> Sampler<'_, S, O> {
        Sampler { model: self, backend: self.hmm.sampler(seed) }
    }
}

impl<'m, S, O> Sampler<'m, S, O> {
    /// Draws `length` states and their symbols.
    pub fn sample(&mut self, length: usize) -> Result<Vec<(&'m S, &'m O)>> {
        let Model { states, symbols, .. } = self.model;
        let sample = self.backend.sample(length)?.into_iter();
        Ok(sample
            .map(|(state, symbol)| (states.of_state(state), symbols.of_symbol(symbol)))
            .collect())
    }
}
