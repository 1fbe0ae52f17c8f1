//! Checking a caller's input against a model, so that the algorithms need not.

use super::bound::BoundInput;
use super::observed::{Source, View};
use crate::dense::tables::index::{State, Symbol};
use crate::dense::tables::weights::Weights;
use crate::error::{Result, error};
use crate::score::Scale;
use crate::search::options::{SearchOptions, UnknownSymbols};

impl<'a> BoundInput<'a> {
    /// Checks an input whose first position is `offset` in its whole sequence.
    #[inline(always)]
    pub fn new(
        weights: &'a Weights,
        view: View<'a>,
        options: &SearchOptions,
        offset: usize,
    ) -> Result<Self> {
        options.validate()?;
        let input = Self::unchecked(weights, view);
        let known = Symbol::new(weights.symbol_count());
        // A fold has no early exit, so it compiles to vector code, which `any` does not.
        let has_unknown = view.symbols.iter().fold(false, |any, &symbol| any | (symbol >= known));
        if view.extras.is_some() || has_unknown {
            input.check(options, offset)?;
        }
        Ok(input)
    }

    fn check(&self, options: &SearchOptions, offset: usize) -> Result<()> {
        let invalid = |position: usize, problem: String| {
            let position = position.saturating_add(offset);
            error!(InvalidInput, "position {position}: {problem}").at_position(position)
        };
        for position in 0..self.len() {
            if let Some(problem) = self.problem_at(position) {
                return Err(invalid(position, problem));
            }
            if options.unknown_symbols == UnknownSymbols::Reject && self.is_unknown(position) {
                let position = offset + position;
                let error = error!(UnknownSymbol, "unknown symbol at position {position}");
                return Err(error.at_position(position));
            }
        }
        for (position, states) in self.extras.map_or(&[][..], |extras| &extras.constraints) {
            let problem = match states.last() {
                _ if *position >= self.len() => {
                    format!("a constraint lies past the end of an input of {}", self.len())
                }
                Some(state) if !self.weights.has(state) => self.no_such(state),
                _ => continue,
            };
            return Err(invalid(*position, problem));
        }
        Ok(())
    }

    fn problem_at(&self, position: usize) -> Option<String> {
        let Some(scores) = self.scores(position) else {
            let symbol = self.symbols[position];
            let count = self.weights.symbol_count();
            return (symbol != Symbol::UNKNOWN && symbol.index() >= count).then(|| {
                format!("symbol {} is out of range: the model has {count}", symbol.index())
            });
        };
        let states = self.weights.state_count();
        if self.extras?.source(position) == Source::Row && scores.len() != states {
            return Some(format!("a row of {} scores for {states} states", scores.len()));
        }
        if let Some(pair) = scores.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Some(format!("state {} has two scores", pair[0].0.index()));
        }
        scores.iter().find_map(|&(state, score)| match Scale::Log.objection(score) {
            Some(objection) => Some(format!("the score {score:?} is {objection}")),
            None => (!self.weights.has(state)).then(|| self.no_such(state)),
        })
    }

    fn no_such(&self, state: State) -> String {
        format!(
            "state {} is out of range: the model has {}",
            state.index(),
            self.weights.state_count()
        )
    }
}
