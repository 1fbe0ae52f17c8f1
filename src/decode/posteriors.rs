//! Posteriors by label.

use crate::dense;
use crate::model::{Key, Label, Labels};
use crate::score::Score;

/// The posterior probabilities of states and transitions, given the whole input. Made by
/// [`Decoder::posteriors`](crate::Decoder::posteriors).
///
/// Only the paths with the fewest floor hits count. A position past the end, or a state that the
/// model lacks, has probability 0.
///
/// ```
/// use hmmkit::{Model, Registry};
///
/// let model = Registry::new().load::<Model<String, String>>("boxes")?;
/// let posteriors = model.decoder().posteriors(["Red", "White", "Red"])?;
/// assert!((posteriors.state(0, "3") - 0.489610).abs() < 1e-6);
/// assert!((posteriors.transition(0, "1", "2") - 0.045155).abs() < 1e-6);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Posteriors<'m, S> {
    pub(super) labels: &'m Labels<S>,
    pub(super) tables: dense::Posteriors<'m>,
}

impl<'m, S: Label> Posteriors<'m, S> {
    /// How many positions there are.
    pub fn len(&self) -> usize {
        self.tables.len()
    }

    /// Whether the input was empty.
    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    /// The probability of the input over all paths.
    pub fn likelihood(&self) -> Score {
        self.tables.likelihood()
    }

    /// The probability of `state` at `position` (gamma).
    pub fn state(&self, position: usize, state: impl Key<S>) -> f64 {
        self.tables.state(position, self.labels.state_or_none(&state))
    }

    /// The states that have any probability at `position`, in state order.
    pub fn distribution(&self, position: usize) -> Vec<(&'m S, f64)> {
        self.labels.on_states(self.tables.distribution(position))
    }

    /// The probability of `from` at `position` and `to` at the next (xi).
    pub fn transition(&self, position: usize, from: impl Key<S>, to: impl Key<S>) -> f64 {
        let (from, to) = (self.labels.state_or_none(&from), self.labels.state_or_none(&to));
        self.tables.transition(position, from, to)
    }

    /// The probability that the path runs through `states`, the first of them at `position`.
    pub fn span(&self, position: usize, states: impl IntoIterator<Item = impl Key<S>>) -> f64 {
        let states = states.into_iter().map(|state| self.labels.state_or_none(&state));
        self.tables.span(position, &states.collect::<Vec<_>>())
    }
}
