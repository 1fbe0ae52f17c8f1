//! What a decoder returns, by label: ranked paths, posteriors and the textbook's tables.

use crate::dense::exact::trellis::Cell;
use crate::dense::path::Path;
use crate::dense::{self, Hmm};
use crate::model::{Key, Label, Labels};
use crate::score::Score;

/// Every path of an input, distinct and best first. Made by
/// [`Decoder::n_best`](crate::Decoder::n_best).
///
/// ```
/// use hmmkit::{Model, Registry};
///
/// let model = Registry::new().load::<Model<String, String>>("weather")?;
/// let paths: Vec<_> = model.decoder().n_best(["walk", "shop", "clean"])?.take(2).collect();
/// assert_eq!(paths[1].states(), ["Sunny", "Sunny", "Rainy"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct NBest<'m, S> {
    pub(super) labels: &'m Labels<S>,
    pub(super) paths: dense::NBest<'m>,
}

impl<'m, S> Iterator for NBest<'m, S> {
    type Item = Path<&'m S>;

    fn next(&mut self) -> Option<Self::Item> {
        self.paths.next_as(|state| self.labels.of_state(state))
    }
}

impl<S> std::iter::FusedIterator for NBest<'_, S> {}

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

/// Alpha, beta, delta, psi and gamma for every live state of one input. Made by
/// [`Decoder::trellis`](crate::Decoder::trellis).
///
/// It is meant for inspection: [`Posteriors`](crate::Posteriors) is smaller and much faster.
///
/// ```
/// use hmmkit::{Model, Registry};
///
/// let model = Registry::new().load::<Model<String, String>>("boxes")?;
/// let trellis = model.decoder().trellis(["Red", "White", "Red"])?;
/// let cell = trellis.cell(1, "1").expect("box 1 is live");
/// assert!((cell.alpha.prob() - 0.077).abs() < 1e-12);
/// assert!((cell.beta.prob() - 0.54).abs() < 1e-12);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Trellis<'m, S> {
    pub(super) labels: &'m Labels<S>,
    pub(super) hmm: &'m Hmm,
    pub(super) tables: dense::Trellis<'m>,
}

impl<'m, S: Label> Trellis<'m, S> {
    /// How many positions there are.
    pub fn len(&self) -> usize {
        self.tables.len()
    }

    /// Whether the input was empty.
    pub fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    /// The cell of `state`, if it is live at `position`.
    pub fn cell(&self, position: usize, state: impl Key<S>) -> Option<Cell<&'m S>> {
        let cell = self.tables.cell(position, self.labels.state_or_none(&state))?;
        Some(cell.map(|state| self.labels.of_state(state)))
    }

    /// The cells of the states that are live at `position`, in state order.
    pub fn column(&self, position: usize) -> impl Iterator<Item = Cell<&'m S>> {
        self.tables.column(position).map(|cell| cell.map(|state| self.labels.of_state(state)))
    }

    /// The scale factor at `position`: the sum of its alphas over the sum of those before.
    pub fn scale_factor(&self, position: usize) -> Option<Score> {
        self.tables.scale_factor(position)
    }

    /// The likelihood, from the last column of alphas.
    pub fn forward_likelihood(&self) -> Score {
        self.tables.forward_likelihood()
    }

    /// The likelihood, from the first column of betas.
    pub fn backward_likelihood(&self) -> Score {
        self.tables.backward_likelihood()
    }

    /// The path that [`Decoder::decode`](crate::Decoder::decode) gives, read back through `psi`.
    pub fn best_path(&self) -> Path<&'m S> {
        self.tables.best_path().map(|state| self.labels.of_state(state))
    }
}
