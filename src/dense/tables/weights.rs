//! A model's tables as the algorithms read them: checked, in logs, and sorted.

use std::fmt;
use std::sync::OnceLock;

use super::backoff::{Backoff, ExclusiveTotals, Join};
use super::candidates::Candidates;
use super::given::{Names, Tables};
use super::index::{Entry, State, Symbol, lookup, sort_by_state};
use super::rows::Rows;
use crate::error::Result;
use crate::score::{IMPOSSIBLE, MIN_FLOAT, SUM_SLACK, Score, ScoreSum};

/// Back-off transitions are written out if the full table has no more entries than this.
const SMALL_TABLE: usize = 1 << 16;

#[derive(Clone)]
pub(crate) struct Weights {
    pub given: Tables,
    pub start: Vec<f64>,
    /// Zero for every state if the model has no `end` table.
    pub end: Vec<f64>,
    /// By source state, sorted: the possible transitions or, beside `backoff`, all the listed ones.
    pub transitions: Rows<Entry>,
    /// `None` too if it has been written out into `transitions`.
    pub backoff: Option<Backoff>,
    has_successor: Vec<bool>,
    /// Whether some state has no successor.
    pub has_dead_ends: bool,
    /// By symbol: the emissions that are not at the floor, sorted.
    emitters: Rows<Entry>,
    /// By symbol, sorted. Empty if no symbol has an allowed set.
    allowed: Vec<Option<Box<[State]>>>,
    candidates: OnceLock<Candidates>,
}

#[derive(Clone, Copy)]
pub(crate) enum TransitionsBy {
    Source,
    Target,
}

impl Weights {
    pub fn new(tables: Tables, names: &dyn Names) -> Result<Self> {
        tables.validate(names)?;
        let log = |&(state, value): &Entry| (state, tables.scale.log_weight(value));
        let transitions = tables.transition.iter().flat_map(|(from, row)| {
            let counts = |entry: &Entry| entry.1 != IMPOSSIBLE || tables.backoff.is_some();
            row.iter().map(log).filter(counts).map(|entry| (from.index(), entry))
        });
        let emitters = tables.emission.iter().flat_map(|(state, row)| {
            row.iter().map(|&(symbol, value)| (symbol.index(), log(&(*state, value))))
        });
        let mut allowed = vec![None; if tables.allowed.is_empty() { 0 } else { tables.symbols }];
        for (symbol, states) in &tables.allowed {
            allowed[symbol.index()].insert(Box::<[State]>::from(&states[..])).sort_unstable();
        }

        let mut weights = Self {
            start: tables.spread(&tables.start),
            end: tables.end.as_ref().map_or(vec![0.0; tables.states], |end| tables.spread(end)),
            has_dead_ends: false,
            has_successor: Vec::new(),
            transitions: sorted_rows(tables.states, transitions),
            backoff: tables.log_factors(),
            emitters: sorted_rows(tables.symbols, emitters.filter(|(_, e)| e.1 != MIN_FLOAT)),
            allowed,
            candidates: OnceLock::new(),
            given: tables,
        };
        // The kernels are quicker on a full table.
        let full_size = weights.state_count().pow(2);
        let is_small = full_size <= SMALL_TABLE.max(4 * weights.transitions.items().len());
        if weights.backoff.is_some() && is_small {
            let mut rows = Rows::with_capacity(full_size);
            weights.states().for_each(|from| _ = rows.push(weights.successors(from)));
            weights.transitions = rows;
            weights.backoff = None;
        }
        weights.has_successor = match weights.backoff {
            Some(_) => weights.row_sums().into_iter().map(Score::is_possible).collect(),
            None => weights.transitions.iter().map(|row| !row.is_empty()).collect(),
        };
        weights.has_dead_ends = weights.has_successor.contains(&false);
        Ok(weights)
    }

    /// The possible transitions from a state, in order.
    pub fn successors(&self, from: State) -> impl Iterator<Item = Entry> {
        let listed = self.transitions.row(from.index()).iter().copied();
        let mut ahead = listed.clone().peekable();
        let every =
            self.backoff.iter().flat_map(|backoff| self.states().map(move |to| (backoff, to)));
        let every = every.map(move |(backoff, to)| {
            ahead.next_if(|entry| entry.0 == to).unwrap_or_else(|| (to, backoff.weight(from, to)))
        });
        listed.filter(|_| self.backoff.is_none()).chain(every).filter(|entry| entry.1 != IMPOSSIBLE)
    }

    /// For each state, the sum over its transitions of their weights times their targets' `values`.
    pub fn sum_onward(&self, values: &[Score]) -> Vec<Score> {
        let listed = |from: State| {
            let row = self.transitions.row(from.index()).iter();
            ScoreSum::of(row.map(|&(to, weight)| Score::of(weight) + values[to.index()]))
        };
        let Some(Backoff { from, to }) = &self.backoff else {
            return self.states().map(listed).collect();
        };
        let mut unlisted = ExclusiveTotals::default();
        let weighted = values.iter().zip(to).map(|(&value, &factor)| value + Score::of(factor));
        unlisted.reset(weighted, from.len());
        let sum = |source: State| {
            let slot = source.index();
            for (target, _) in self.transitions.row(slot) {
                unlisted.leave_out(slot, target.index());
            }
            listed(source).join(unlisted.get(slot) + Score::of(from[slot]))
        };
        self.states().map(sum).collect()
    }

    /// The sum of each state's transitions.
    pub fn row_sums(&self) -> Vec<Score> {
        self.sum_onward(&vec![Score::CERTAIN; self.state_count()])
    }

    #[inline]
    pub fn state_count(&self) -> usize {
        self.given.states
    }

    #[inline]
    pub fn symbol_count(&self) -> usize {
        self.given.symbols
    }

    pub fn states(&self) -> impl ExactSizeIterator<Item = State> + Clone + use<> {
        (0..self.state_count()).map(State::new)
    }

    pub fn start(&self, state: State) -> Score {
        self.start.get(state.index()).map_or(Score::IMPOSSIBLE, |&weight| Score::of(weight))
    }

    pub fn transition(&self, from: State, to: State) -> Score {
        if self.has(from) && self.has(to) {
            Score::of(self.log_transition(from, to))
        } else {
            Score::IMPOSSIBLE
        }
    }

    #[inline]
    pub fn log_transition(&self, from: State, to: State) -> f64 {
        let unlisted =
            || self.backoff.as_ref().map_or(IMPOSSIBLE, |backoff| backoff.weight(from, to));
        lookup(self.transitions.row(from.index()), to).unwrap_or_else(unlisted)
    }

    pub fn emission(&self, state: State, symbol: Symbol) -> Score {
        if !self.has(state) {
            return Score::IMPOSSIBLE;
        }
        Score::of(lookup(self.emitters_of(symbol), state).unwrap_or(MIN_FLOAT))
    }

    pub fn end(&self, state: State) -> Score {
        self.end.get(state.index()).map_or(Score::IMPOSSIBLE, |&weight| Score::of(weight))
    }

    #[inline]
    pub fn allowed(&self, symbol: Symbol) -> Option<&[State]> {
        self.allowed.get(symbol.index())?.as_deref()
    }

    pub fn has(&self, state: State) -> bool {
        state.index() < self.state_count()
    }

    #[inline]
    pub fn has_successor(&self, state: State) -> bool {
        self.has_successor[state.index()]
    }

    #[inline]
    pub fn emitters_of(&self, symbol: Symbol) -> &[Entry] {
        if symbol.index() < self.symbol_count() { self.emitters.row(symbol.index()) } else { &[] }
    }

    /// The listed transitions that are above the floor, as `(from, to, weight)`.
    pub fn transitions_above_floor(&self) -> impl Iterator<Item = (usize, usize, f64)> + Clone {
        self.transitions.iter().enumerate().flat_map(|(from, row)| {
            let kept = row.iter().filter(|entry| entry.1 > MIN_FLOAT);
            kept.map(move |&(to, weight)| (from, to.index(), weight))
        })
    }

    /// Whether the transitions are few or dense enough to store as a full matrix.
    #[inline]
    pub fn suits_matrices(&self) -> bool {
        self.backoff.is_none()
            && self.state_count().pow(2) <= (16 * self.transitions.items().len()).max(1 << 20)
    }

    /// Whether most states emit most symbols, and are joined by most transitions.
    #[inline]
    pub fn fills_columns(&self) -> bool {
        self.state_count().pow(2) <= 4 * self.transitions.items().len()
            && self.candidates().are_dense
    }

    /// The transitions above the floor as sorted rows, by source or by target, with their weights mapped.
    pub fn transition_rows(&self, by: TransitionsBy, map: impl Fn(f64) -> f64) -> Rows<Entry> {
        let transitions = self.transitions_above_floor().map(|(from, to, weight)| match by {
            TransitionsBy::Source => (from, (State::new(to), map(weight))),
            TransitionsBy::Target => (to, (State::new(from), map(weight))),
        });
        Rows::grouped(self.state_count(), transitions)
    }

    #[inline]
    pub fn candidates(&self) -> &Candidates {
        self.candidates
            .get_or_init(|| Candidates::new(self.state_count(), &self.emitters, &self.allowed))
    }

    /// Whether a state's transitions, with this `sum`, leave the rest of its probability to ending, as
    /// those of a counted model do.
    pub fn shares_with_end(&self, state: State, sum: f64) -> bool {
        let miss = (sum + self.end(state).prob() - 1.0).abs();
        self.given.end.is_some() && miss <= SUM_SLACK && miss < (sum - 1.0).abs()
    }
}

fn sorted_rows(len: usize, pairs: impl Iterator<Item = (usize, Entry)> + Clone) -> Rows<Entry> {
    let mut rows = Rows::grouped(len, pairs);
    (0..len).for_each(|row| sort_by_state(rows.row_mut(row)));
    rows
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Weights").field("states", &self.state_count()).finish_non_exhaustive()
    }
}
