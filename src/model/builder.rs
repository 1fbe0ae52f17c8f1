//! Building a [`Model`] from sparse maps.

use super::labelled::{About, Model};
use super::labels::{Key, Label, Labels};
use crate::dense::{State, Symbol, Tables, check_state_count};
use crate::error::{Result, error};
use crate::score::Scale;

/// Collects the tables of a [`Model`]. Made by [`Model::builder`].
///
/// A start or transition that is not listed is impossible, unless the model [backs off](Self::backoff),
/// and an emission that is not listed is at the floor. Rows need not sum to 1. Nothing is checked until [`build`](Self::build).
#[derive(Clone, Debug)]
#[must_use]
pub struct ModelBuilder<S, O> {
    states: Labels<S>,
    symbols: Labels<O>,
    declared: Option<Vec<State>>,
    tables: Tables,
    about: About,
}

impl<S: Label, O: Label> Model<S, O> {
    /// Starts a model.
    pub fn builder() -> ModelBuilder<S, O> {
        ModelBuilder::default()
    }
}

impl<S, O> Default for ModelBuilder<S, O> {
    fn default() -> Self {
        Self {
            states: Labels::default(),
            symbols: Labels::default(),
            declared: None,
            tables: Tables::new(0, 0, Scale::Probability),
            about: About::default(),
        }
    }
}

impl<S: Label, O: Label> ModelBuilder<S, O> {
    /// How the weights are written. The default is [`Scale::Probability`].
    pub fn scale(mut self, scale: Scale) -> Self {
        self.tables.scale = scale;
        self
    }

    /// Declares every state and fixes their order, which decides ties: the later state wins.
    /// Without it, states come in order of first mention.
    pub fn states(mut self, states: impl IntoIterator<Item = S>) -> Self {
        let states: Vec<State> = states.into_iter().map(|state| self.state(state)).collect();
        self.declared.get_or_insert_default().extend(states);
        self
    }

    /// States that can start a path.
    pub fn start(mut self, weights: impl IntoIterator<Item = (S, f64)>) -> Self {
        let row = self.state_row(weights);
        self.tables.start.extend(row);
        self
    }

    /// The states that can follow `from`. A state without any can only be last.
    pub fn transition(mut self, from: S, to: impl IntoIterator<Item = (S, f64)>) -> Self {
        let row = (self.state(from), self.state_row(to));
        self.tables.transition.push(row);
        self
    }

    /// Gives each transition that is not listed a weight: that of its source in `from`, times that of its
    /// target in `to`. This is the shape of a smoothed bigram, and needs no table of every pair. A state
    /// that either leaves out has a weight of 0 there.
    pub fn backoff(
        mut self,
        from: impl IntoIterator<Item = (S, f64)>,
        to: impl IntoIterator<Item = (S, f64)>,
    ) -> Self {
        let from = self.state_row(from);
        let to = self.state_row(to);
        let backoff = self.tables.backoff.get_or_insert_default();
        backoff.from.extend(from);
        backoff.to.extend(to);
        self
    }

    /// The emission weights of `state`.
    pub fn emission(mut self, state: S, symbols: impl IntoIterator<Item = (O, f64)>) -> Self {
        let state = self.state(state);
        let row =
            symbols.into_iter().map(|(symbol, weight)| (self.symbol(symbol), weight)).collect();
        self.tables.emission.push((state, row));
        self
    }

    /// The states that `symbol` is limited to, as long as one of them can be reached.
    pub fn allowed(mut self, symbol: O, states: impl IntoIterator<Item = S>) -> Self {
        let row =
            (self.symbol(symbol), states.into_iter().map(|state| self.state(state)).collect());
        self.tables.allowed.push(row);
        self
    }

    /// States that can end a path, and the weight that adds. Without this call, all can.
    pub fn end(mut self, weights: impl IntoIterator<Item = (S, f64)>) -> Self {
        let row = self.state_row(weights);
        self.tables.end.get_or_insert_default().extend(row);
        self
    }

    /// A description, which is saved with the model.
    pub fn description(mut self, text: impl Into<String>) -> Self {
        self.about.description = Some(text.into());
        self
    }

    /// The licence of the weights, which is saved with the model.
    pub fn licence(mut self, text: impl Into<String>) -> Self {
        self.about.licence = Some(text.into());
        self
    }

    /// Validates the tables and makes the model. An error names the table and the keys.
    pub fn build(mut self) -> Result<Model<S, O>> {
        self.check_size()?;
        if let Some(declared) = self.declared.take() {
            self.reorder_states(&declared)?;
        }
        Model::assemble(self.states, &self.symbols, self.tables, self.about)
    }

    /// [`build`](Self::build), into a model that owns its labels: a builder that was given `&str`
    /// makes a `Model<String, String>`.
    ///
    /// ```
    /// use hmmkit::Model;
    ///
    /// let builder = Model::builder().start([("S", 1.0)]).emission("S", [('中', 1.0)]);
    /// let model: Model<String, char> = builder.build_owned()?;
    /// assert_eq!(model.decoder().decode(['中'])?.states(), ["S"]);
    /// # Ok::<(), hmmkit::Error>(())
    /// ```
    pub fn build_owned<S2: Label, O2: Label>(self) -> Result<Model<S2, O2>>
    where
        S: Key<S2>,
        O: Key<O2>,
    {
        let Self { states, symbols, declared, tables, about } = self;
        let (states, symbols) = (states.to_owned_labels(), symbols.to_owned_labels());
        ModelBuilder { states, symbols, declared, tables, about }.build()
    }

    /// Lets a reader stop as soon as a file has named too many states.
    pub(crate) fn check_size(&self) -> Result<()> {
        check_state_count(self.states.len())
    }

    /// Lets a reader tell how much memory the model will need.
    pub(crate) fn symbol_count(&self) -> usize {
        self.symbols.len()
    }

    fn state(&mut self, label: S) -> State {
        State::new(self.states.intern(label))
    }

    fn symbol(&mut self, label: O) -> Symbol {
        Symbol::new(self.symbols.intern(label))
    }

    fn state_row(&mut self, row: impl IntoIterator<Item = (S, f64)>) -> Vec<(State, f64)> {
        row.into_iter().map(|(state, weight)| (self.state(state), weight)).collect()
    }

    fn reorder_states(&mut self, declared: &[State]) -> Result<()> {
        let mut places = vec![None; self.states.len()];
        for (place, &state) in declared.iter().enumerate() {
            if places[state.index()].replace(State::new(place)).is_some() {
                let state = self.states.of_state(state);
                return Err(error!(InvalidModel, "states: {state:?} is listed twice"));
            }
        }
        let Tables { start, transition, backoff, emission, allowed, end, .. } = &mut self.tables;
        let moves = transition
            .iter_mut()
            .flat_map(|(from, row)| row.iter_mut().map(|e| &mut e.0).chain([from]));
        let factors = backoff.iter_mut().flat_map(|both| both.from.iter_mut().chain(&mut both.to));
        let mentions = (start.iter_mut().map(|entry| ("start", &mut entry.0)))
            .chain(moves.map(|state| ("transition", state)))
            .chain(factors.map(|entry| ("backoff", &mut entry.0)))
            .chain(emission.iter_mut().map(|row| ("emission", &mut row.0)))
            .chain(allowed.iter_mut().flat_map(|row| &mut row.1).map(|state| ("allowed", state)))
            .chain(end.iter_mut().flatten().map(|entry| ("end", &mut entry.0)));
        for (table, state) in mentions {
            *state = places[state.index()].ok_or_else(|| {
                let state = self.states.of_state(*state);
                error!(InvalidModel, "{table}: the state {state:?} is not declared in `states`")
            })?;
        }
        self.states = self.states.select(declared.iter().map(|state| state.index()));
        Ok(())
    }
}
