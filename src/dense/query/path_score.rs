//! The probability of a given path.

use crate::dense::exact::frontier::{AllowedSet, Frontier};
use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::State;
use crate::error::{Result, error};
use crate::score::Score;
use crate::search::options::SearchOptions;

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

/// Scores `states` as a path for `input`. Also gives the positions whose allowed set is ignored.
pub(crate) fn score_path(
    input: &BoundInput,
    options: &SearchOptions,
    states: &[State],
) -> Result<(PathScore, Vec<usize>)> {
    let given = states.len();
    let len = input.len();
    if given != len {
        return Err(error!(InvalidInput, "a path of {given} states for an input of {len}"));
    }
    if let Some(position) = states.iter().position(|&state| !input.weights.has(state)) {
        let error = error!(InvalidInput, "position {position}: the path's state is out of range");
        return Err(error.at_position(position));
    }
    let ignored = ignored_allowed(input, options);
    Ok((add_up(input, states, &ignored), ignored))
}

/// The positions whose allowed set is out of reach, as far as any path goes.
fn ignored_allowed(input: &BoundInput, options: &SearchOptions) -> Vec<usize> {
    if input.weights.given.allowed.is_empty() {
        return Vec::new();
    }
    let mut frontier = Frontier::default();
    let outcomes = (0..input.len()).map_while(|at| frontier.advance(input, at, options));
    outcomes.enumerate().filter(|step| step.1 == AllowedSet::Ignored).map(|step| step.0).collect()
}

fn add_up(input: &BoundInput, path: &[State], ignored_allowed: &[usize]) -> PathScore {
    let weights = input.weights;
    let emission = |(position, &state): (usize, &State)| {
        let allowed =
            input.allowed(position).filter(|_| ignored_allowed.binary_search(&position).is_err());
        let is_live = allowed.is_none_or(|set| set.binary_search(&state).is_ok())
            && input.constraint(position).is_none_or(|set| set.contains(state));
        if is_live { Score::of(input.emission(position, state)) } else { Score::IMPOSSIBLE }
    };
    let start = path.first().map(|&first| weights.start(first));
    let transitions = path.windows(2).map(|pair| weights.transition(pair[0], pair[1]));
    let end = path.last().map(|&last| weights.end(last));
    PathScore {
        states: start.into_iter().chain(transitions).chain(end).fold(Score::CERTAIN, |a, b| a + b),
        symbols: path.iter().enumerate().map(emission).fold(Score::CERTAIN, |a, b| a + b),
    }
}
