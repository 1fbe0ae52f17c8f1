//! One input bound to a model: checked once, so that every algorithm can read it without checks.

use super::observed::{Extras, Input, Source, View};
use crate::dense::tables::index::{Entry, State, StateSet, Symbol, lookup};
use crate::dense::tables::matrix::padded;
use crate::dense::tables::weights::Weights;
use crate::error::{Result, error};
use crate::memory;
use crate::score::{IMPOSSIBLE, MIN_FLOAT, Scale, Score};
use crate::search::failure::SearchFailure;
use crate::search::options::{SearchOptions, UnknownSymbols};

/// Scratch space for a position's emissions when they are not in a precomputed table.
#[derive(Clone, Debug, Default)]
pub(crate) struct EmissionBuffer {
    pub list: Vec<Entry>,
    pub row: Vec<f64>,
}

#[derive(Clone, Copy)]
pub(crate) struct BoundInput<'a> {
    pub weights: &'a Weights,
    pub symbols: &'a [Symbol],
    pub extras: Option<&'a Extras>,
    /// The position in `extras` of the first of `symbols`.
    pub first: usize,
    /// The weight of ending in each state.
    pub end: &'a [f64],
}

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

    /// Skips validation, for an input that this crate built from the model itself.
    #[inline]
    pub fn unchecked(weights: &'a Weights, view: View<'a>) -> Self {
        Self { weights, symbols: view.symbols, extras: view.extras, first: 0, end: &weights.end }
    }

    /// A copy that borrows nothing.
    pub fn to_input(self) -> Input {
        if self.extras.is_none() {
            return self.symbols.iter().copied().collect();
        }
        let mut input = Input::new();
        for (position, &symbol) in self.symbols.iter().enumerate() {
            match self.scores(position) {
                Some(scores) => input.push_candidates(scores.iter().copied()),
                None => input.push(symbol),
            };
            self.constraint(position).into_iter().for_each(|set| input.constrain_to(position, set));
        }
        input
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.symbols.len()
    }

    /// The caller's scores at `position`, sorted, if it has those instead of a symbol.
    #[inline]
    pub fn scores(&self, position: usize) -> Option<&'a [Entry]> {
        let extras = self.extras?;
        let position = self.first + position;
        (extras.source(position) != Source::Symbol).then(|| extras.scores.row(position))
    }

    #[inline]
    pub fn constraint(&self, position: usize) -> Option<&'a StateSet> {
        self.extras?.constraint(self.first + position)
    }

    #[inline]
    pub fn allowed(&self, position: usize) -> Option<&'a [State]> {
        self.weights.allowed(self.symbols[position])
    }

    #[inline]
    fn is_unknown(&self, position: usize) -> bool {
        self.symbols[position] == Symbol::UNKNOWN && self.scores(position).is_none()
    }

    #[inline]
    pub fn unknown_symbols(&self) -> usize {
        if self.extras.is_none() {
            return self.symbols.iter().filter(|&&symbol| symbol == Symbol::UNKNOWN).count();
        }
        (0..self.len()).filter(|&position| self.is_unknown(position)).count()
    }

    /// The log weight of what `state` emits at `position`, ignoring allowed sets and constraints.
    #[inline]
    pub fn emission(&self, position: usize, state: State) -> f64 {
        match self.scores(position) {
            Some(scores) => lookup(scores, state).map_or(IMPOSSIBLE, |w| Scale::Log.log_weight(w)),
            None => {
                lookup(self.weights.emitters_of(self.symbols[position]), state).unwrap_or(MIN_FLOAT)
            }
        }
    }

    /// The states that can emit at `position` above the floor, in order, with their weights.
    #[inline(always)]
    pub fn candidates<'s>(&self, position: usize, list: &'s mut Vec<Entry>) -> &'s [Entry]
    where
        'a: 's,
    {
        let of_symbol = self.weights.candidates().of(self.symbols[position]);
        if self.extras.is_none() { of_symbol } else { self.narrow(position, of_symbol, list) }
    }

    fn narrow<'s>(
        &self,
        position: usize,
        of_symbol: &[Entry],
        list: &'s mut Vec<Entry>,
    ) -> &'s [Entry] {
        let constraint = self.constraint(position);
        list.clear();
        list.extend(self.scores(position).unwrap_or(of_symbol).iter().filter(|(state, weight)| {
            *weight > MIN_FLOAT && constraint.is_none_or(|set| set.contains(*state))
        }));
        list
    }

    /// The row of an emission table that holds `position`, for an input of symbols alone.
    #[inline(always)]
    pub fn table_row(&self, position: usize) -> usize {
        self.symbols[position].index().min(self.weights.symbol_count())
    }

    /// The candidates at `position` as a padded row of log weights.
    #[inline(never)]
    pub fn spread<'s>(&self, position: usize, buffer: &'s mut EmissionBuffer) -> &'s [f64] {
        buffer.row.clear();
        buffer.row.resize(padded(self.weights.state_count()), IMPOSSIBLE);
        for &(state, weight) in self.candidates(position, &mut buffer.list) {
            buffer.row[state.index()] = weight;
        }
        &buffer.row
    }

    /// The floor hits that no path can avoid: one for each blank symbol.
    #[inline]
    pub fn certain_hits(&self) -> u64 {
        let candidates = self.weights.candidates();
        if self.extras.is_none() && !candidates.has_blank_symbols {
            return self.symbols.iter().filter(|&&symbol| symbol == Symbol::UNKNOWN).count() as u64;
        }
        (0..self.len()).filter(|&position| self.is_blank(position)).count() as u64
    }

    #[inline]
    pub fn is_blank(&self, position: usize) -> bool {
        self.scores(position).is_none()
            && self.weights.candidates().is_blank(self.symbols[position])
    }

    /// The score of a possible path, summed in the order of the search.
    pub fn score_of(&self, states: &[State]) -> Score {
        let mut score = Score::CERTAIN;
        let mut before = None;
        for (position, &state) in states.iter().enumerate() {
            let arrival = before.map_or(self.weights.start[state.index()], |from| {
                self.weights.log_transition(from, state)
            });
            score = score.plus(arrival).plus(self.emission(position, state));
            before = Some(state);
        }
        before.map_or(score, |last| score.plus(self.end[last.index()]))
    }

    /// Whether most states are live at most positions, and joined by most transitions.
    #[inline]
    pub fn fills_columns(&self) -> bool {
        let states = self.weights.state_count();
        self.weights.fills_columns()
            && self.extras.is_none_or(|e| e.scores.len() * states <= 4 * e.scores.items().len())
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
        let count = self.weights.state_count();
        format!("state {} is out of range: the model has {count}", state.index())
    }

    /// Refuses an input whose trellis could pass the limit, at `cell_bytes` for each of `cells`.
    #[inline]
    pub fn check_memory(
        &self,
        options: &SearchOptions,
        cell_bytes: usize,
        cells: Cells,
    ) -> Result<(), SearchFailure> {
        let at_most = self.len() as u64 * (self.weights.state_count() * cell_bytes) as u64;
        if at_most <= options.max_trellis_bytes.min(memory::SMALL / 2) {
            return Ok(());
        }
        self.check_memory_by_position(options, cell_bytes, cells)
    }

    #[cold]
    fn check_memory_by_position(
        &self,
        options: &SearchOptions,
        cell_bytes: usize,
        cells: Cells,
    ) -> Result<(), SearchFailure> {
        let mut bytes = 0;
        for position in 0..self.len() {
            let of_symbol = || match cells {
                Cells::Live => {
                    self.allowed(position).map_or(self.weights.state_count(), <[_]>::len)
                }
                Cells::Survivors => self.weights.candidates().of(self.symbols[position]).len(),
            };
            let count = self.scores(position).map_or_else(of_symbol, <[_]>::len);
            let kept = options.top_k.filter(|_| cells == Cells::Survivors).unwrap_or(count);
            bytes += (count.min(kept) * cell_bytes) as u64;
            if bytes > options.max_trellis_bytes {
                return Err(SearchFailure::TooLong(position));
            }
        }
        options.allows_trellis(bytes).then_some(()).ok_or(SearchFailure::TooLong(self.len() / 2))
    }
}

/// The states of a position for which a trellis keeps a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cells {
    /// All that could be live, at the floor too.
    Live,
    /// The candidates that top-K leaves.
    Survivors,
}
