//! An input checked against a model: what every algorithm reads, position by position.

use crate::dense::input::observed::{Extras, Source, View};
use crate::dense::query::hmm::Hmm;
use crate::dense::tables::index::{Entry, State, StateSet, Symbol, lookup};
use crate::error::{Result, error};
use crate::score::{IMPOSSIBLE, MIN_FLOAT, Scale};
use crate::search::failure::SearchFailure;
use crate::search::options::{SearchOptions, UnknownSymbols};

#[derive(Clone, Copy)]
pub(crate) struct BoundInput<'a> {
    pub(crate) hmm: &'a Hmm,
    pub(crate) symbols: &'a [Symbol],
    pub(crate) extras: Option<&'a Extras>,
    /// The position in `extras` of the first of `symbols`.
    first: usize,
    /// The weight of ending in each state.
    pub(crate) end: &'a [f64],
}

impl<'a> BoundInput<'a> {
    /// Checks an input whose first position is `offset` in its whole sequence.
    pub(crate) fn new(
        hmm: &'a Hmm,
        view: View<'a>,
        options: &SearchOptions,
        offset: usize,
    ) -> Result<Self> {
        options.validate()?;
        let input = Self::unchecked(hmm, view);
        let known = hmm.symbol_count();
        if view.extras.is_some() || view.symbols.iter().any(|symbol| symbol.index() >= known) {
            input.check(options, offset)?;
        }
        Ok(input)
    }

    /// For an input that this crate built from the model itself.
    #[inline]
    pub fn unchecked(hmm: &'a Hmm, view: View<'a>) -> Self {
        Self { hmm, symbols: view.symbols, extras: view.extras, first: 0, end: &hmm.end }
    }

    /// Some of the positions as a sequence of their own, with other end weights.
    #[cfg(feature = "text")]
    #[inline]
    pub fn part(self, positions: std::ops::Range<usize>, end: &'a [f64]) -> Self {
        Self { first: self.first + positions.start, symbols: &self.symbols[positions], end, ..self }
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
                Some(state) if !self.hmm.has(state) => self.no_such(state),
                _ => continue,
            };
            return Err(invalid(*position, problem));
        }
        Ok(())
    }

    fn problem_at(&self, position: usize) -> Option<String> {
        let Some(scores) = self.scores(position) else {
            let (symbol, count) = (self.symbols[position], self.hmm.symbol_count());
            return (symbol != Symbol::UNKNOWN && symbol.index() >= count).then(|| {
                format!("symbol {} is out of range: the model has {count}", symbol.index())
            });
        };
        let states = self.hmm.state_count();
        if self.extras?.source(position) == Source::Row && scores.len() != states {
            return Some(format!("a row of {} scores for {states} states", scores.len()));
        }
        if let Some(pair) = scores.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Some(format!("state {} has two scores", pair[0].0.index()));
        }
        scores.iter().find_map(|&(state, score)| match Scale::Log.objection(score) {
            Some(objection) => Some(format!("the score {score:?} is {objection}")),
            None => (!self.hmm.has(state)).then(|| self.no_such(state)),
        })
    }

    fn no_such(&self, state: State) -> String {
        format!("state {} is out of range: the model has {}", state.index(), self.hmm.state_count())
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.symbols.len()
    }

    /// The caller's scores at `position`, sorted, if it has those instead of a symbol.
    #[inline]
    pub(crate) fn scores(&self, position: usize) -> Option<&'a [Entry]> {
        let (extras, position) = (self.extras?, self.first + position);
        (extras.source(position) != Source::Symbol).then(|| extras.scores.row(position))
    }

    #[inline]
    pub(crate) fn constraint(&self, position: usize) -> Option<&'a StateSet> {
        self.extras?.constraint(self.first + position)
    }

    #[inline]
    pub(crate) fn allowed(&self, position: usize) -> Option<&'a [State]> {
        self.hmm.allowed(self.symbols[position])
    }

    fn is_unknown(&self, position: usize) -> bool {
        self.symbols[position] == Symbol::UNKNOWN && self.scores(position).is_none()
    }

    pub(crate) fn unknown_symbols(&self) -> usize {
        (0..self.len()).filter(|&position| self.is_unknown(position)).count()
    }

    /// The log weight of what `state` emits at `position`, whatever limits the position.
    #[inline]
    pub(crate) fn emission(&self, position: usize, state: State) -> f64 {
        match self.scores(position) {
            Some(scores) => lookup(scores, state).map_or(IMPOSSIBLE, |w| Scale::Log.log_weight(w)),
            None => {
                lookup(self.hmm.emitters_of(self.symbols[position]), state).unwrap_or(MIN_FLOAT)
            }
        }
    }

    /// Refuses an input whose trellis could pass the limit, at `cell_bytes` for each live state
    /// and at most `widest` of those at a position.
    #[inline]
    pub(crate) fn check_memory(
        &self,
        options: &SearchOptions,
        cell_bytes: usize,
        widest: usize,
    ) -> Result<(), SearchFailure> {
        let limit = options.max_trellis_bytes;
        let at_most = self.len() as u64 * (widest * cell_bytes) as u64;
        if at_most <= limit {
            Ok(())
        } else {
            self.check_memory_by_position(limit, cell_bytes, widest)
        }
    }

    #[cold]
    fn check_memory_by_position(
        &self,
        limit: u64,
        cell_bytes: usize,
        widest: usize,
    ) -> Result<(), SearchFailure> {
        let mut bytes = 0;
        for position in 0..self.len() {
            let listed = self.scores(position).map(<[_]>::len);
            let cells = listed.or(self.allowed(position).map(<[_]>::len)).unwrap_or(widest);
            bytes += (cells.min(widest) * cell_bytes) as u64;
            if bytes > limit {
                return Err(SearchFailure::TooLong(position));
            }
        }
        Ok(())
    }
}
