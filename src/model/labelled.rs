//! [`Model`]: labels on top of a dense model.

use std::fmt;
use std::sync::Arc;

use super::labels::{Key, Label, Labels};
use crate::dense::{Hmm, State, Symbol, Tables};
use crate::error::{Result, error};
use crate::score::{IMPOSSIBLE, Scale, Score};

/// A hidden Markov model with states of type `S` and symbols of type `O`.
///
/// It is immutable, and `Send + Sync` if its labels are. Make one with [`Model::builder`], load
/// one through [`Load`](crate::Load) or a [`Registry`](crate::Registry), or learn one from
/// [`Counts`](crate::Counts). Use it through a [`Decoder`](crate::Decoder).
///
/// ```
/// use hmmkit::Model;
///
/// let model = Model::builder()
///     .start([("Rainy", 0.6), ("Sunny", 0.4)])
///     .transition("Rainy", [("Rainy", 0.7), ("Sunny", 0.3)])
///     .transition("Sunny", [("Rainy", 0.4), ("Sunny", 0.6)])
///     .emission("Rainy", [("walk", 0.1), ("shop", 0.4), ("clean", 0.5)])
///     .emission("Sunny", [("walk", 0.6), ("shop", 0.3), ("clean", 0.1)])
///     .build()?;
/// let path = model.decoder().decode(["walk", "shop", "clean"])?;
/// assert_eq!(path.states(), [&"Sunny", &"Rainy", &"Rainy"]);
/// assert!((path.score().prob() - 0.01344).abs() < 1e-12);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Model<S = String, O = String> {
    pub(crate) states: Labels<S>,
    pub(crate) symbols: Labels<O>,
    pub(crate) hmm: Arc<Hmm>,
    pub(crate) about: About,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct About {
    pub description: Option<String>,
    pub licence: Option<String>,
}

impl<S: Label, O: Label> Model<S, O> {
    /// Numbers the symbols by first mention in the tables, as a saved copy would, and validates.
    pub(crate) fn assemble(
        states: Labels<S>,
        symbols: &Labels<O>,
        mut tables: Tables,
        about: About,
    ) -> Result<Self> {
        let (mut renamed, mut order) = (vec![None; symbols.len()], Vec::new());
        let emitted =
            tables.emission.iter_mut().flat_map(|row| &mut row.1).map(|entry| &mut entry.0);
        for symbol in emitted.chain(tables.allowed.iter_mut().map(|row| &mut row.0)) {
            *symbol = *renamed[symbol.index()].get_or_insert_with(|| {
                order.push(symbol.index());
                Symbol::new(order.len() - 1)
            });
        }
        let symbols = symbols.select(order.into_iter());
        (tables.states, tables.symbols) = (states.len(), symbols.len());
        let hmm = Arc::new(Hmm::new(tables, &(&states, &symbols))?);
        Ok(Self { states, symbols, hmm, about })
    }

    /// The states in order. The `n`th is [`State::new(n)`](State::new) in the backend.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &S> + Clone {
        self.states.iter()
    }

    /// The symbols that the model knows, in order of first mention.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = &O> + Clone {
        self.symbols.iter()
    }

    /// The weight of starting in `state`. Like the other weights, it is impossible for a state
    /// that the model does not have.
    pub fn start(&self, state: impl Key<S>) -> Score {
        self.hmm.start(self.states.state_or_none(&state))
    }

    /// The weight of moving from one state to another.
    pub fn transition(&self, from: impl Key<S>, to: impl Key<S>) -> Score {
        self.hmm.transition(self.states.state_or_none(&from), self.states.state_or_none(&to))
    }

    /// The weight of `state` emitting `symbol`: the floor unless the model lists it.
    pub fn emission(&self, state: impl Key<S>, symbol: impl Key<O>) -> Score {
        self.hmm.emission(self.states.state_or_none(&state), self.symbols.symbol(&symbol))
    }

    /// The weight of ending in `state`: [`Score::CERTAIN`] if the model has no `end` table.
    pub fn end(&self, state: impl Key<S>) -> Score {
        self.hmm.end(self.states.state_or_none(&state))
    }

    /// The allowed set of `symbol` in state order, if it has one.
    pub fn allowed(&self, symbol: impl Key<O>) -> Option<Vec<&S>> {
        let states = self.hmm.allowed(self.symbols.symbol(&symbol))?;
        Some(states.iter().map(|&state| self.states.of_state(state)).collect())
    }

    /// Each state with its [back-off factors](crate::ModelBuilder::backoff), as a source and as a target.
    /// There are none if the model does not back off.
    pub fn backoff(&self) -> impl Iterator<Item = (&S, Score, Score)> {
        let factors = self.hmm.tables().log_factors();
        let both = factors.into_iter().flat_map(|factors| factors.from.into_iter().zip(factors.to));
        self.states().zip(both).map(|(state, (from, to))| (state, Score::of(from), Score::of(to)))
    }

    /// Every listed transition as `(from, to, weight)`, in the order it was given.
    pub fn transitions(&self) -> impl Iterator<Item = (&S, &S, Score)> {
        self.entries(&self.hmm.tables().transition, |to| self.states.of_state(to))
    }

    /// Every listed emission as `(state, symbol, weight)`, in the order it was given.
    pub fn emissions(&self) -> impl Iterator<Item = (&S, &O, Score)> {
        self.entries(&self.hmm.tables().emission, |symbol| self.symbols.of_symbol(symbol))
    }

    fn entries<'a, K: Copy, L>(
        &'a self,
        table: &'a [(State, Vec<(K, f64)>)],
        label: impl Fn(K) -> L + Copy,
    ) -> impl Iterator<Item = (&'a S, L, Score)> {
        let scale = self.hmm.tables().scale;
        table.iter().flat_map(move |(state, row)| {
            let state = self.states.of_state(*state);
            row.iter()
                .map(move |&(key, value)| (state, label(key), Score::of(scale.log_weight(value))))
        })
    }

    /// The model's description, if it has one.
    pub fn description(&self) -> Option<&str> {
        self.about.description.as_deref()
    }

    /// The licence of its weights, if it has one.
    pub fn licence(&self) -> Option<&str> {
        self.about.licence.as_deref()
    }

    /// The integer-indexed model underneath.
    pub fn dense(&self) -> &Hmm {
        &self.hmm
    }

    /// The backend's index for `state`, if the model has it.
    pub fn state_index(&self, state: impl Key<S>) -> Option<State> {
        state.index_in(&self.states).map(State::new)
    }

    /// The backend's index for `symbol`, if the model knows it.
    pub fn symbol_index(&self, symbol: impl Key<O>) -> Option<Symbol> {
        symbol.index_in(&self.symbols).map(Symbol::new)
    }

    /// A copy that is saved and exported with its weights on `scale`. Training gives logs, and
    /// probabilities are easier to read.
    ///
    /// No possible entry becomes impossible: the floor, and any weight too small for an `f64`,
    /// becomes the probability [`f64::MIN_POSITIVE`], about 2e-308. A positive log becomes a number
    /// above 1, and one too large for that is an `Unsupported` error.
    ///
    /// ```
    /// use hmmkit::{Model, Save, Scale};
    ///
    /// let logs = Model::builder().scale(Scale::Log).start([('a', 0.0)]).emission('a', [(7, 0.0)]);
    /// assert!(logs.build()?.to_scale(Scale::Probability)?.to_ron()?.contains("7: 1.0"));
    /// # Ok::<(), hmmkit::Error>(())
    /// ```
    pub fn to_scale(&self, scale: Scale) -> Result<Self> {
        let old = self.hmm.tables().scale;
        if old == scale {
            return Ok(self.clone());
        }
        let mut tables = self.hmm.tables().clone();
        tables.scale = scale;
        for weight in tables.weights_mut() {
            let log = old.log_weight(*weight);
            *weight = match scale {
                Scale::Log => log,
                Scale::Probability if log == IMPOSSIBLE => 0.0,
                Scale::Probability => log.exp().max(f64::MIN_POSITIVE),
            };
            if *weight == f64::INFINITY {
                return Err(error!(
                    Unsupported,
                    "the log weight {log:?} is too large for a probability"
                ));
            }
        }
        Model::assemble(self.states.clone(), &self.symbols, tables, self.about.clone())
    }
}

impl<S, O> fmt::Debug for Model<S, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model")
            .field("states", &self.states.len())
            .field("symbols", &self.symbols.len())
            .finish_non_exhaustive()
    }
}
