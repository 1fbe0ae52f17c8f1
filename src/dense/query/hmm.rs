//! The integer-indexed model.

use std::fmt;

use crate::dense::tables::given::{Names, Tables};
use crate::dense::tables::index::{Entry, State, Symbol, lookup};
use crate::dense::tables::rows::Rows;
use crate::dense::viterbi::kernel::Layouts;
use crate::error::Result;
use crate::score::{IMPOSSIBLE, MIN_FLOAT, Score};

/// A hidden Markov model over integers: immutable, `Send + Sync`, and as large as its entries.
///
/// ```
/// use hmmkit::Scale;
/// use hmmkit::dense::{Hmm, State, Symbol};
///
/// let hmm = Hmm::from_matrices(
///     Scale::Probability,
///     &[0.6, 0.4],
///     &[[0.7, 0.3], [0.4, 0.6]],
///     &[[0.1, 0.4, 0.5], [0.6, 0.3, 0.1]],
/// )?;
/// let path = hmm.decoder().decode(&[0, 1, 2].map(Symbol::new))?;
/// assert_eq!(path.states(), [1, 0, 0].map(State::new));
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone)]
pub struct Hmm {
    tables: Tables,
    pub(crate) start: Vec<f64>,
    /// Zero for every state if the model has no `end` table.
    pub(crate) end: Vec<f64>,
    /// By source state: the possible moves, sorted.
    pub(crate) moves: Rows<Entry>,
    /// Whether some state has no successor.
    pub(crate) has_dead_ends: bool,
    /// By symbol: the emissions that are not at the floor, sorted.
    pub(crate) emitters: Rows<Entry>,
    /// By symbol, sorted. Empty if no symbol has an allowed set.
    allowed: Vec<Option<Box<[State]>>>,
    pub(crate) layouts: Layouts,
}

impl Hmm {
    pub(crate) fn new(tables: Tables, names: &dyn Names) -> Result<Hmm> {
        tables.validate(names)?;
        let log = |&(state, value): &Entry| (state, tables.scale.log_weight(value));
        let by_state = |row: &[Entry]| {
            let mut weights = vec![IMPOSSIBLE; tables.states];
            row.iter().map(log).for_each(|(state, weight)| weights[state.index()] = weight);
            weights
        };

        let moves = tables.transition.iter().flat_map(|(from, row)| {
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

        let moves = sorted_rows(tables.states, moves);
        let has_dead_ends = moves.iter().any(<[_]>::is_empty);
        Ok(Hmm {
            start: by_state(&tables.start),
            end: tables.end.as_deref().map_or_else(|| vec![0.0; tables.states], by_state),
            has_dead_ends,
            moves,
            emitters: sorted_rows(tables.symbols, emitters.filter(|(_, e)| e.1 != MIN_FLOAT)),
            allowed,
            layouts: Layouts::default(),
            tables,
        })
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.tables
    }

    /// How many states the model has.
    #[inline]
    pub fn state_count(&self) -> usize {
        self.tables.states
    }

    /// How many symbols the model has.
    #[inline]
    pub fn symbol_count(&self) -> usize {
        self.tables.symbols
    }

    pub(crate) fn states(&self) -> impl ExactSizeIterator<Item = State> + Clone + use<> {
        (0..self.state_count()).map(State::new)
    }

    /// The weight of starting in `state`. Like the other weights, it is impossible for a state
    /// that the model does not have.
    pub fn start(&self, state: State) -> Score {
        self.start.get(state.index()).map_or(Score::IMPOSSIBLE, |&weight| Score::of(weight))
    }

    /// The weight of moving from one state to another.
    pub fn transition(&self, from: State, to: State) -> Score {
        let weight = self.has(from).then(|| lookup(self.moves.row(from.index()), to));
        weight.flatten().map_or(Score::IMPOSSIBLE, Score::of)
    }

    /// The weight of `state` emitting `symbol`: the floor unless the model lists it.
    pub fn emission(&self, state: State, symbol: Symbol) -> Score {
        if !self.has(state) {
            return Score::IMPOSSIBLE;
        }
        Score::of(lookup(self.emitters_of(symbol), state).unwrap_or(MIN_FLOAT))
    }

    /// The weight of ending in `state`: [`Score::CERTAIN`] if the model has no `end` table.
    pub fn end(&self, state: State) -> Score {
        self.end.get(state.index()).map_or(Score::IMPOSSIBLE, |&weight| Score::of(weight))
    }

    /// The allowed set of `symbol` in state order, if it has one.
    #[inline]
    pub fn allowed(&self, symbol: Symbol) -> Option<&[State]> {
        self.allowed.get(symbol.index())?.as_deref()
    }

    pub(crate) fn has(&self, state: State) -> bool {
        state.index() < self.state_count()
    }

    #[inline]
    pub(crate) fn has_successor(&self, state: State) -> bool {
        !self.moves.span(state.index()).is_empty()
    }

    #[inline]
    pub(crate) fn emitters_of(&self, symbol: Symbol) -> &[Entry] {
        if symbol.index() < self.symbol_count() { self.emitters.row(symbol.index()) } else { &[] }
    }
}

fn sorted_rows(len: usize, pairs: impl Iterator<Item = (usize, Entry)> + Clone) -> Rows<Entry> {
    let mut rows = Rows::grouped(len, pairs);
    (0..len).for_each(|row| rows.row_mut(row).sort_unstable_by_key(|entry| entry.0));
    rows
}

/// Models are equal when they list the same entries in the same order and scale.
impl PartialEq for Hmm {
    fn eq(&self, other: &Self) -> bool {
        self.tables == other.tables
    }
}

impl fmt::Debug for Hmm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hmm")
            .field("states", &self.state_count())
            .field("symbols", &self.symbol_count())
            .finish_non_exhaustive()
    }
}
