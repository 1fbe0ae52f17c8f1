//! Emissions as the vector kernels see them: for each symbol, the states that are allowed to emit
//! it above the floor.
//!
//! A blank symbol, of which the model says nothing, costs every path one floor hit. Here it has
//! weight 0 in every state, and the hits are added to the finished score.

use super::index::{Entry, State, Symbol};
use super::matrix::padded;
use super::rows::Rows;
use crate::score::{IMPOSSIBLE, MIN_FLOAT};

#[derive(Clone)]
pub(crate) struct Candidates {
    by_symbol: Rows<Entry>,
    is_blank: Vec<bool>,
    every_state: Vec<Entry>,
    pub has_blank_symbols: bool,
    /// Whether the emissions are dense enough to store a full row for every symbol.
    pub are_dense: bool,
}

impl Candidates {
    pub fn new(states: usize, emitters: &Rows<Entry>, allowed: &[Option<Box<[State]>>]) -> Self {
        let mut by_symbol = Rows::default();
        let mut is_blank = Vec::new();
        for (symbol, row) in emitters.iter().enumerate() {
            let allowed = allowed.get(symbol).and_then(Option::as_deref);
            by_symbol.push(row.iter().copied().filter(|(state, weight)| {
                *weight > MIN_FLOAT && allowed.is_none_or(|set| set.binary_search(state).is_ok())
            }));
            is_blank.push(row.is_empty() && allowed.is_none());
        }
        let listed = is_blank.iter().filter(|&&is_blank| !is_blank).count();
        let entries = by_symbol.items().len();
        let size = by_symbol.len() * states;
        Self {
            are_dense: states <= 4
                || listed * states <= 4 * entries && size <= (1 << 22).max(8 * entries),
            has_blank_symbols: listed < is_blank.len(),
            every_state: (0..states).map(|state| (State::new(state), 0.0)).collect(),
            by_symbol,
            is_blank,
        }
    }

    #[inline(always)]
    pub fn is_blank(&self, symbol: Symbol) -> bool {
        self.is_blank.get(symbol.index()).is_none_or(|&is_blank| is_blank)
    }

    #[inline(always)]
    pub fn of(&self, symbol: Symbol) -> &[Entry] {
        if self.is_blank(symbol) { &self.every_state } else { self.by_symbol.row(symbol.index()) }
    }

    /// The candidates of every symbol in turn, and last those of an unknown one.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Entry]> {
        (0..self.by_symbol.len() + 1).map(|index| self.of(Symbol::new(index)))
    }

    /// [`Candidates::rows`] as one table of padded rows of log weights.
    pub fn table(&self) -> Vec<f64> {
        let width = padded(self.every_state.len());
        let mut table = vec![IMPOSSIBLE; self.rows().len() * width];
        for (row, candidates) in table.chunks_mut(width).zip(self.rows()) {
            candidates.iter().for_each(|&(state, weight)| row[state.index()] = weight);
        }
        table
    }
}
