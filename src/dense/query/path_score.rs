//! The probability of a given path.

use crate::dense::exact::frontier::AllowedSet;
use crate::dense::input::bound::BoundInput;
use crate::dense::input::observed::Sequence;
use crate::dense::query::decoder::Decoder;
use crate::dense::tables::index::State;
use crate::error::{Result, error};
use crate::score::Score;

/// The probability of a given path, of the input given that path, and of both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathScore {
    states: Score,
    symbols: Score,
}

impl PathScore {
    /// The path alone: its start, transition and end weights.
    pub fn of_states(&self) -> Score {
        self.states
    }

    /// The input given the path. It is impossible if the path leaves a constraint, or an allowed
    /// set that the decoder would obey.
    pub fn of_symbols(&self) -> Score {
        self.symbols
    }

    /// The path and the input together.
    pub fn joint(&self) -> Score {
        self.states + self.symbols
    }
}

impl Decoder<'_> {
    /// Scores `states`, one for each position, as a path for the input.
    pub fn score_path(
        &mut self,
        input: &(impl Sequence + ?Sized),
        states: &[State],
    ) -> Result<PathScore> {
        let input = self.bind(input.view())?;
        let (given, len) = (states.len(), input.len());
        if given != len {
            return Err(error!(InvalidInput, "a path of {given} states for an input of {len}"));
        }
        if let Some(position) = states.iter().position(|&state| !self.hmm.has(state)) {
            let error =
                error!(InvalidInput, "position {position}: the path's state is out of range");
            return Err(error.at_position(position));
        }
        Ok(input.score_path(states, &self.ignored_allowed(&input)))
    }

    /// The positions whose allowed set is out of reach, as far as any path goes.
    pub(crate) fn ignored_allowed(&mut self, input: &BoundInput) -> Vec<usize> {
        if self.hmm.tables().allowed.is_empty() {
            return Vec::new();
        }
        let frontier = &mut self.log_forward.frontier;
        frontier.reset();
        let outcomes = (0..input.len()).map_while(|at| frontier.advance(input, at, &self.options));
        outcomes
            .enumerate()
            .filter(|step| step.1 == AllowedSet::Ignored)
            .map(|step| step.0)
            .collect()
    }
}

impl BoundInput<'_> {
    pub(crate) fn score_path(&self, path: &[State], ignored_allowed: &[usize]) -> PathScore {
        let hmm = self.hmm;
        let emission = |(position, &state): (usize, &State)| {
            let allowed = self
                .allowed(position)
                .filter(|_| ignored_allowed.binary_search(&position).is_err());
            let is_live = allowed.is_none_or(|set| set.binary_search(&state).is_ok())
                && self.constraint(position).is_none_or(|set| set.contains(state));
            if is_live { Score::of(self.emission(position, state)) } else { Score::IMPOSSIBLE }
        };
        let start = path.first().map(|&first| hmm.start(first));
        let moves = path.windows(2).map(|pair| hmm.transition(pair[0], pair[1]));
        let end = path.last().map(|&last| hmm.end(last));
        PathScore {
            states: start.into_iter().chain(moves).chain(end).fold(Score::CERTAIN, |a, b| a + b),
            symbols: path.iter().enumerate().map(emission).fold(Score::CERTAIN, |a, b| a + b),
        }
    }
}
