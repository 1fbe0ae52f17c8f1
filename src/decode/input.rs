//! An input with more than symbols in it.

use super::sequence::{Resolver, Sequence};
use crate::error::Result;
use crate::model::{Key, Label};

/// A sequence that can hold constraints, and emission scores of your own in place of symbols.
///
/// Pass `&input` wherever a [`Sequence`] is asked for. That call checks it against the model.
///
/// ```
/// use hmmkit::{Input, Model, Registry};
///
/// let model = Registry::new().load::<Model<String, String>>("weather")?;
/// let mut input = Input::from_symbols(["walk", "shop"]);
/// input.push_candidates([("Rainy", -3.0), ("Sunny", -0.1)]);
/// input.constrain(0, ["Rainy"]);
/// assert_eq!(model.decoder().decode(&input)?.states(), ["Rainy", "Rainy", "Sunny"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Input<S, O> {
    positions: Vec<Position<S, O>>,
    constraints: Vec<(usize, Vec<S>)>,
}

#[derive(Clone, Debug)]
enum Position<S, O> {
    Symbol(O),
    Row(Vec<f64>),
    Candidates(Vec<(S, f64)>),
}

impl<S, O> Default for Input<S, O> {
    fn default() -> Self {
        Self { positions: Vec::new(), constraints: Vec::new() }
    }
}

impl<S: Label, O: Label> Input<S, O> {
    /// An empty input.
    pub fn new() -> Self {
        Self::default()
    }

    /// An input with a position for each symbol.
    pub fn from_symbols(symbols: impl IntoIterator<Item = impl Key<O>>) -> Self {
        let positions = symbols.into_iter().map(|symbol| Position::Symbol(symbol.to_label()));
        Self { positions: positions.collect(), constraints: Vec::new() }
    }

    /// Adds a position at which `symbol` is observed.
    pub fn push(&mut self, symbol: impl Key<O>) -> &mut Self {
        self.positions.push(Position::Symbol(symbol.to_label()));
        self
    }

    /// Adds a position with one emission score for each state, in the order of
    /// [`Model::states`](crate::Model::states). Scores are logs, whatever the model's scale, as
    /// `f64` or `f32`.
    pub fn push_row(&mut self, scores: &[impl Into<f64> + Copy]) -> &mut Self {
        self.positions.push(Position::Row(scores.iter().map(|&score| score.into()).collect()));
        self
    }

    /// Adds a position with log emission scores for a few states. The rest are impossible there.
    pub fn push_candidates(
        &mut self,
        scores: impl IntoIterator<Item = (impl Key<S>, impl Into<f64>)>,
    ) -> &mut Self {
        let scores = scores.into_iter().map(|(state, score)| (state.to_label(), score.into()));
        self.positions.push(Position::Candidates(scores.collect()));
        self
    }

    /// Limits `position`, counted from 0, to `states`. A second limit narrows the first.
    ///
    /// A constraint is never relaxed: if it leaves no path, that is an
    /// [`ErrorKind::NoPath`](crate::ErrorKind::NoPath) error. An allowed set that conflicts with it
    /// is ignored.
    pub fn constrain(
        &mut self,
        position: usize,
        states: impl IntoIterator<Item = impl Key<S>>,
    ) -> &mut Self {
        self.constraints
            .push((position, states.into_iter().map(|state| state.to_label()).collect()));
        self
    }

    /// How many positions there are.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Whether there are no positions.
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// Empties the input.
    pub fn clear(&mut self) {
        self.positions.clear();
        self.constraints.clear();
    }
}

impl<S: Label, O: Label> Sequence<S, O> for &Input<S, O> {
    fn resolve(self, resolver: &mut Resolver<'_, S, O>) -> Result<()> {
        for position in &self.positions {
            match position {
                Position::Symbol(symbol) => resolver.push(symbol)?,
                Position::Row(scores) => resolver.push_row(scores),
                Position::Candidates(scores) => resolver.push_candidates(scores)?,
            }
        }
        self.constraints
            .iter()
            .try_for_each(|(position, states)| resolver.constrain(*position, states))
    }
}

impl<S: Label, O: Label> Sequence<S, O> for Input<S, O> {
    fn resolve(self, resolver: &mut Resolver<'_, S, O>) -> Result<()> {
        (&self).resolve(resolver)
    }
}
