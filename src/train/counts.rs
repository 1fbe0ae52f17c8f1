//! Counts by label.

use super::origin::Origin;
use crate::dense::shared::Estimator;
use crate::dense::{self, State, Symbol};
use crate::error::Result;
use crate::model::{About, Key, Label, Labels, Model};
use crate::score::Score;

/// How often each start, transition, emission and end was seen, or is expected.
///
/// Count labelled sequences with [`add`](Self::add), or take
/// [`Model::expected_counts`] of bare ones. Either kind can be saved, loaded and merged, so the
/// shards of a corpus can be counted on different machines.
///
/// ```
/// use hmmkit::{Counts, Estimator};
///
/// let mut counts: Counts<String, String> = Counts::new();
/// counts.add([("NOUN", "fish"), ("VERB", "swim")]);
/// counts.add([("NOUN", "people"), ("VERB", "fish")]);
/// let model = counts.estimate(Estimator::new())?;
/// assert_eq!(model.decoder().decode(["fish", "fish"])?.states(), ["NOUN", "VERB"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Counts<S, O> {
    pub(crate) states: Labels<S>,
    pub(crate) symbols: Labels<O>,
    pub(crate) counts: dense::Counts,
    pub(crate) origin: Origin,
}

impl<S, O> Default for Counts<S, O> {
    fn default() -> Self {
        let (states, symbols, counts, origin) = Default::default();
        Self { states, symbols, counts, origin }
    }
}

impl<S: Label, O: Label> Counts<S, O> {
    /// No counts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts one sequence of `(state, symbol)` pairs.
    pub fn add(&mut self, sequence: impl IntoIterator<Item = (impl Key<S>, impl Key<O>)>) {
        self.counts.add(sequence.into_iter().map(|(state, symbol)| {
            (
                State::new(self.states.intern_key(&state)),
                Symbol::new(self.symbols.intern_key(&symbol)),
            )
        }));
    }

    /// Adds `other` to these. The two may have different states and symbols.
    pub fn merge(&mut self, other: &Self) {
        let states: Vec<usize> = other.states.iter().map(|s| self.states.intern_key(s)).collect();
        let symbols: Vec<usize> =
            other.symbols.iter().map(|s| self.symbols.intern_key(s)).collect();
        self.counts.merge_renamed(
            &other.counts,
            |state| State::new(states[state.index()]),
            |symbol| Symbol::new(symbols[symbol.index()]),
        );
        self.origin = self.origin.merged(other.origin);
    }

    /// Whether `model`, and no other, gave the expected counts among these. Labelled counts, and
    /// those from a file of version 1, belong to any model that has their states.
    pub fn belong_to(&self, model: &Model<S, O>) -> bool {
        self.states().all(|state| model.states.state(state).is_ok())
            && (self.origin.is_unknown()
                || self.origin == Origin::of(model.hmm.tables())
                    && model.symbols().all(|symbol| self.symbols.symbol(symbol) != Symbol::UNKNOWN))
    }

    /// The model that these counts suggest. Its states come in order of first sight.
    pub fn estimate(&self, estimator: Estimator) -> Result<Model<S, O>> {
        let tables =
            self.counts.estimate_tables(self.states.len(), self.symbols.len(), estimator)?;
        Model::assemble(self.states.clone(), &self.symbols, tables, About::default())
    }

    /// The states, in order of first sight.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &S> + Clone {
        self.states.iter()
    }

    /// The symbols, in order of first sight.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = &O> + Clone {
        self.symbols.iter()
    }

    /// How often a sequence starts in `state`.
    pub fn start(&self, state: impl Key<S>) -> f64 {
        self.counts.start(self.states.state_or_none(&state))
    }

    /// How often `to` follows `from`.
    pub fn transition(&self, from: impl Key<S>, to: impl Key<S>) -> f64 {
        self.counts.transition(self.states.state_or_none(&from), self.states.state_or_none(&to))
    }

    /// How often `state` emits `symbol`.
    pub fn emission(&self, state: impl Key<S>, symbol: impl Key<O>) -> f64 {
        self.counts.emission(self.states.state_or_none(&state), self.symbols.symbol(&symbol))
    }

    /// How often a sequence ends in `state`.
    pub fn end(&self, state: impl Key<S>) -> f64 {
        self.counts.end(self.states.state_or_none(&state))
    }

    /// The likelihood of the sequences that gave expected counts. Labelled ones add nothing.
    pub fn likelihood(&self) -> Score {
        self.counts.likelihood()
    }
}
