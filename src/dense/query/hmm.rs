//! The integer-indexed model, and building one.

use std::fmt;

use super::decoder::Decoder;
use super::layouts::Layouts;
#[cfg(feature = "random")]
use super::sample::Sampler;
use crate::dense::exact::forward::state_distribution;
use crate::dense::tables::given::{Indices, Names, Tables};
use crate::dense::tables::index::{State, Symbol};
use crate::dense::tables::weights::Weights;
use crate::error::{Result, error};
use crate::score::{Scale, Score};
use crate::search::scratch::Scratch;

/// A hidden Markov model over integers: immutable, `Send + Sync`, and as large as its entries.
///
/// ```
/// use hmmkit::Scale;
/// use hmmkit::dense::{Hmm, State, Symbol};
///
/// let hmm = Hmm::from_matrices(
///     Scale::Probability,
///     &[0.6, 0.4],
///     &[[0.7, 0.3], [0.4, 0.6]],
///     &[[0.1, 0.4, 0.5], [0.6, 0.3, 0.1]],
/// )?;
/// let path = hmm.decoder().decode(&[0, 1, 2].map(Symbol::new))?;
/// assert_eq!(path.states(), [1, 0, 0].map(State::new));
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone)]
pub struct Hmm {
    pub(crate) weights: Weights,
    pub(crate) layouts: Layouts,
}

impl Hmm {
    /// Starts a model with this many states and symbols.
    pub fn builder(states: usize, symbols: usize) -> HmmBuilder {
        HmmBuilder(Tables::new(states, symbols, Scale::Probability))
    }

    /// A model from full tables: `start[state]`, `transition[from][to]` and
    /// `emission[state][symbol]`.
    pub fn from_matrices(
        scale: Scale,
        start: &[f64],
        transition: &[impl AsRef<[f64]>],
        emission: &[impl AsRef<[f64]>],
    ) -> Result<Hmm> {
        let states = start.len();
        let symbols = emission.first().map_or(0, |row| row.as_ref().len());
        check_shape("transition", transition, states, states)?;
        check_shape("emission", emission, states, symbols)?;

        let all_states = || (0..states).map(State::new);
        let mut builder = Hmm::builder(states, symbols).scale(scale);
        builder = builder.start(all_states().zip(start.iter().copied()));
        for ((state, transitions), emits) in all_states().zip(transition).zip(emission) {
            let emits = (0..).map(Symbol::new).zip(emits.as_ref().iter().copied());
            builder = builder
                .transition(state, all_states().zip(transitions.as_ref().iter().copied()))
                .emission(state, emits);
        }
        builder.build()
    }

    pub(crate) fn new(tables: Tables, names: &dyn Names) -> Result<Hmm> {
        Ok(Hmm { weights: Weights::new(tables, names)?, layouts: Layouts::default() })
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.weights.given
    }

    /// How many states the model has.
    #[inline]
    pub fn state_count(&self) -> usize {
        self.weights.state_count()
    }

    /// How many symbols the model has.
    #[inline]
    pub fn symbol_count(&self) -> usize {
        self.weights.symbol_count()
    }

    pub(crate) fn states(&self) -> impl ExactSizeIterator<Item = State> + Clone + use<> {
        self.weights.states()
    }

    /// The weight of starting in `state`. Like the other weights, it is impossible for a state
    /// that the model does not have.
    pub fn start(&self, state: State) -> Score {
        self.weights.start(state)
    }

    /// The weight of moving from one state to another.
    pub fn transition(&self, from: State, to: State) -> Score {
        self.weights.transition(from, to)
    }

    /// The weight of `state` emitting `symbol`: the floor unless the model lists it.
    pub fn emission(&self, state: State, symbol: Symbol) -> Score {
        self.weights.emission(state, symbol)
    }

    /// The weight of ending in `state`: [`Score::CERTAIN`] if the model has no `end` table.
    pub fn end(&self, state: State) -> Score {
        self.weights.end(state)
    }

    /// The allowed set of `symbol` in state order, if it has one.
    #[inline]
    pub fn allowed(&self, symbol: Symbol) -> Option<&[State]> {
        self.weights.allowed(symbol)
    }

    /// A decoder with the default options. Making one allocates nothing.
    #[inline]
    pub fn decoder(&self) -> Decoder<'_> {
        Decoder::new(&self.weights, &self.layouts, Scratch::default())
    }

    /// A sampler that draws the same sequences for the same seed.
    #[cfg(feature = "random")]
    pub fn sampler(&self, seed: u64) -> Sampler<'_> {
        Sampler::new(&self.weights, seed)
    }

    /// The distribution of the state after `steps` transitions, with nothing observed.
    pub fn state_distribution(&self, steps: usize) -> Result<Vec<(State, f64)>> {
        Ok(state_distribution(&self.weights, steps)?)
    }
}

/// Models are equal when they list the same entries in the same order and scale.
impl PartialEq for Hmm {
    fn eq(&self, other: &Self) -> bool {
        self.tables() == other.tables()
    }
}

impl fmt::Debug for Hmm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hmm")
            .field("states", &self.state_count())
            .field("symbols", &self.symbol_count())
            .finish_non_exhaustive()
    }
}

/// Collects the sparse rows of an [`Hmm`]. Made by [`Hmm::builder`].
///
/// It follows the rules of [`ModelBuilder`](crate::ModelBuilder), with indices for labels.
#[derive(Clone, Debug)]
#[must_use]
pub struct HmmBuilder(Tables);

impl HmmBuilder {
    /// How the weights are written. The default is [`Scale::Probability`].
    pub fn scale(mut self, scale: Scale) -> Self {
        self.0.scale = scale;
        self
    }

    /// States that can start a path.
    pub fn start(mut self, weights: impl IntoIterator<Item = (State, f64)>) -> Self {
        self.0.start.extend(weights);
        self
    }

    /// The states that can follow `from`.
    pub fn transition(mut self, from: State, to: impl IntoIterator<Item = (State, f64)>) -> Self {
        self.0.transition.push((from, to.into_iter().collect()));
        self
    }

    /// The two factors of the transitions that are not listed: by source, and by target.
    pub fn backoff(
        mut self,
        from: impl IntoIterator<Item = (State, f64)>,
        to: impl IntoIterator<Item = (State, f64)>,
    ) -> Self {
        let backoff = self.0.backoff.get_or_insert_default();
        backoff.from.extend(from);
        backoff.to.extend(to);
        self
    }

    /// The emission weights of `state`. It emits every other symbol at the floor.
    pub fn emission(mut self, state: State, row: impl IntoIterator<Item = (Symbol, f64)>) -> Self {
        self.0.emission.push((state, row.into_iter().collect()));
        self
    }

    /// The states that `symbol` is limited to, as long as one of them can be reached.
    pub fn allowed(mut self, symbol: Symbol, states: impl IntoIterator<Item = State>) -> Self {
        self.0.allowed.push((symbol, states.into_iter().collect()));
        self
    }

    /// States that can end a path. Without this call, all can.
    pub fn end(mut self, weights: impl IntoIterator<Item = (State, f64)>) -> Self {
        self.0.end.get_or_insert_default().extend(weights);
        self
    }

    /// Validates the tables and makes the model.
    pub fn build(self) -> Result<Hmm> {
        Hmm::new(self.0, &Indices)
    }
}

fn check_shape(name: &str, table: &[impl AsRef<[f64]>], rows: usize, width: usize) -> Result<()> {
    if table.len() != rows {
        let found = table.len();
        return Err(error!(InvalidModel, "{name} has {found} rows, but start has {rows} states"));
    }
    match table.iter().map(|row| row.as_ref().len()).enumerate().find(|row| row.1 != width) {
        Some((row, found)) => {
            Err(error!(InvalidModel, "{name}[{row}] has {found} entries, but needs {width}"))
        }
        None => Ok(()),
    }
}
