//! Building an [`Hmm`] from sparse rows or from full matrices.

use crate::dense::query::hmm::Hmm;
use crate::dense::tables::given::{Indices, Tables};
use crate::dense::tables::index::{State, Symbol};
use crate::error::{Result, error};
use crate::score::Scale;

/// Collects the sparse rows of an [`Hmm`]. Made by [`Hmm::builder`].
///
/// It follows the rules of [`ModelBuilder`](crate::ModelBuilder), with indices for labels.
#[derive(Clone, Debug)]
#[must_use]
pub struct HmmBuilder(Tables);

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
        for ((state, moves), emits) in all_states().zip(transition).zip(emission) {
            let emits = (0..).map(Symbol::new).zip(emits.as_ref().iter().copied());
            builder = builder
                .transition(state, all_states().zip(moves.as_ref().iter().copied()))
                .emission(state, emits);
        }
        builder.build()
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

    /// What `state` emits. It emits every other symbol at the floor.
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
