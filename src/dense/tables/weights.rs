//! A model's tables as the algorithms read them: checked, in logs, and sorted.

use std::fmt;
use std::sync::OnceLock;

use super::candidates::Candidates;
use super::given::{Names, Tables};
use super::index::{Entry, State, Symbol, lookup};
use super::rows::Rows;
use crate::error::Result;
use crate::score::{IMPOSSIBLE, MIN_FLOAT, SUM_SLACK, Score};

#[derive(Clone)]
pub(crate) struct Weights {
    pub given: Tables,
    pub start: Vec<f64>,
    /// Zero for every state if the model has no `end` table.
    pub end: Vec<f64>,
    /// By source state: the possible transitions, sorted.
    pub transitions: Rows<Entry>,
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
        let by_state = |row: &[Entry]| {
            let mut weights = vec![IMPOSSIBLE; tables.states];
            row.iter().map(log).for_each(|(state, weight)| weights[state.index()] = weight);
            weights
        };

        let transitions = tables.transition.iter().flat_map(|(from, row)| {
            let possible = row.iter().map(log).filter(|entry| entry.1 != IMPOSSIBLE);
            possible.map(|entry| (from.index(), entry))
        });
        let emitters = tables.emission.iter().flat_map(|(state, row)| {
            row.iter().map(|&(symbol, value)| (symbol.index(), log(&(*state, value))))
        });
        let mut allowed = vec![None; if tables.allowed.is_empty() { 0 } else { tables.symbols }];
        for (symbol, states) in &tables.allowed {
            allowed[symbol.index()].insert(Box::<[State]>::from(&states[..])).sort_unstable();
        }

        let transitions = sorted_rows(tables.states, transitions);
        let has_dead_ends = transitions.iter().any(<[_]>::is_empty);
        Ok(Self {
            start: by_state(&tables.start),
            end: tables.end.as_deref().map_or_else(|| vec![0.0; tables.states], by_state),
            has_dead_ends,
            transitions,
            emitters: sorted_rows(tables.symbols, emitters.filter(|(_, e)| e.1 != MIN_FLOAT)),
            allowed,
            candidates: OnceLock::new(),
            given: tables,
        })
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
        let weight = self.has(from).then(|| lookup(self.transitions.row(from.index()), to));
        weight.flatten().map_or(Score::IMPOSSIBLE, Score::of)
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
        !self.transitions.span(state.index()).is_empty()
    }

    #[inline]
    pub fn emitters_of(&self, symbol: Symbol) -> &[Entry] {
        if symbol.index() < self.symbol_count() { self.emitters.row(symbol.index()) } else { &[] }
    }

    /// The transitions that are above the floor, as `(from, to, weight)`.
    pub fn transitions_above_floor(&self) -> impl Iterator<Item = (usize, usize, f64)> + Clone {
        self.transitions.iter().enumerate().flat_map(|(from, row)| {
            let kept = row.iter().filter(|entry| entry.1 > MIN_FLOAT);
            kept.map(move |&(to, weight)| (from, to.index(), weight))
        })
    }

    /// Whether a full matrix of transitions is small, or in proportion to their number.
    #[inline]
    pub fn suits_matrices(&self) -> bool {
        self.state_count().pow(2) <= (16 * self.transitions.items().len()).max(1 << 20)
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

    /// The sum of a state's transitions, if they leave the rest of its probability to ending, as
    /// those of a counted model do.
    pub fn sum_beside_end(&self, state: State) -> Option<f64> {
        self.given.end.as_ref()?;
        let sum: f64 = self.transitions.row(state.index()).iter().map(|entry| entry.1.exp()).sum();
        let miss = (sum + self.end(state).prob() - 1.0).abs();
        (miss <= SUM_SLACK && miss < (sum - 1.0).abs()).then_some(sum)
    }
}

fn sorted_rows(len: usize, pairs: impl Iterator<Item = (usize, Entry)> + Clone) -> Rows<Entry> {
    let mut rows = Rows::grouped(len, pairs);
    (0..len).for_each(|row| rows.row_mut(row).sort_unstable_by_key(|entry| entry.0));
    rows
}

impl fmt::Debug for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Weights").field("states", &self.state_count()).finish_non_exhaustive()
    }
}
