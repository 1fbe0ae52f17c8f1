//! Emissions as the vector kernels see them: only what is above the floor and allowed.
//!
//! A blank symbol, of which the model says nothing, costs every path one floor hit. The kernels
//! give it weight 0 in every state, and [`BoundInput::certain_hits`] adds the hits afterwards.

use crate::dense::input::bound::BoundInput;
use crate::dense::query::hmm::Hmm;
use crate::dense::tables::index::{Entry, Symbol};
use crate::dense::tables::matrix::padded;
use crate::dense::tables::rows::Rows;
use crate::score::{IMPOSSIBLE, MIN_FLOAT};

pub(crate) struct Candidates {
    by_symbol: Rows<Entry>,
    every_state: Vec<Entry>,
    blank_symbols: usize,
}

/// Where a position's emissions are put together when no table holds them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    pub list: Vec<Entry>,
    pub row: Vec<f64>,
}

impl Hmm {
    #[inline]
    pub(crate) fn candidates(&self) -> &Candidates {
        self.layouts.candidates.get_or_init(|| {
            let (mut by_symbol, mut blank_symbols) = (Rows::default(), 0);
            for symbol in (0..self.symbol_count()).map(Symbol::new) {
                let allowed = self.allowed(symbol);
                by_symbol.push(self.emitters_of(symbol).iter().copied().filter(
                    |(state, weight)| {
                        *weight > MIN_FLOAT
                            && allowed.is_none_or(|set| set.binary_search(state).is_ok())
                    },
                ));
                blank_symbols += usize::from(self.is_blank(symbol));
            }
            let every_state = self.states().map(|state| (state, 0.0)).collect();
            Candidates { by_symbol, every_state, blank_symbols }
        })
    }

    #[inline]
    fn is_blank(&self, symbol: Symbol) -> bool {
        self.emitters_of(symbol).is_empty() && self.allowed(symbol).is_none()
    }

    /// Whether a full row for every symbol is in proportion to the entries.
    #[inline]
    pub(crate) fn has_dense_emissions(&self) -> bool {
        let candidates = self.candidates();
        let listed = self.symbol_count() - candidates.blank_symbols;
        let size = self.symbol_count() * self.state_count();
        self.state_count() <= 4
            || listed * self.state_count() <= 4 * candidates.by_symbol.items().len()
                && size <= (1 << 22).max(8 * candidates.by_symbol.items().len())
    }

    /// The candidates of every symbol in turn, and last those of an unknown one.
    pub(crate) fn candidate_rows(&self) -> impl Iterator<Item = &[Entry]> {
        let candidates = self.candidates();
        (0..=self.symbol_count()).map(|index| candidates.of(self, Symbol::new(index)))
    }

    /// [`Hmm::candidate_rows`] as one table of padded rows of log weights.
    pub(crate) fn emission_table(&self) -> Vec<f64> {
        let width = padded(self.state_count());
        let mut table = vec![IMPOSSIBLE; (self.symbol_count() + 1) * width];
        for (row, candidates) in table.chunks_mut(width).zip(self.candidate_rows()) {
            candidates.iter().for_each(|&(state, weight)| row[state.index()] = weight);
        }
        table
    }
}

impl Candidates {
    #[inline(always)]
    fn of(&self, hmm: &Hmm, symbol: Symbol) -> &[Entry] {
        let is_known = symbol.index() < self.by_symbol.len();
        let listed = if is_known { self.by_symbol.row(symbol.index()) } else { &[] };
        if listed.is_empty() && hmm.is_blank(symbol) { &self.every_state } else { listed }
    }
}

impl<'a> BoundInput<'a> {
    /// The states that can emit at `position` above the floor, in order, with their weights.
    #[inline(always)]
    pub(crate) fn candidates<'s>(&self, position: usize, list: &'s mut Vec<Entry>) -> &'s [Entry]
    where
        'a: 's,
    {
        let of_symbol = self.hmm.candidates().of(self.hmm, self.symbols[position]);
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
    pub(crate) fn table_row(&self, position: usize) -> usize {
        self.symbols[position].index().min(self.hmm.symbol_count())
    }

    /// The candidates at `position` as a padded row of log weights.
    #[inline(never)]
    pub(crate) fn spread<'s>(&self, position: usize, scratch: &'s mut Scratch) -> &'s [f64] {
        scratch.row.clear();
        scratch.row.resize(padded(self.hmm.state_count()), IMPOSSIBLE);
        for &(state, weight) in self.candidates(position, &mut scratch.list) {
            scratch.row[state.index()] = weight;
        }
        &scratch.row
    }

    /// The floor hits that no path can avoid: one for each blank symbol.
    #[inline]
    pub(crate) fn certain_hits(&self) -> u64 {
        if self.extras.is_none() && self.hmm.candidates().blank_symbols == 0 {
            return self.symbols.iter().filter(|&&symbol| symbol == Symbol::UNKNOWN).count() as u64;
        }
        let is_blank =
            |&at: &usize| self.scores(at).is_none() && self.hmm.is_blank(self.symbols[at]);
        (0..self.len()).filter(is_blank).count() as u64
    }

    /// Whether most states are live at most positions, and joined by most transitions.
    #[inline]
    pub(crate) fn fills_columns(&self) -> bool {
        let states = self.hmm.state_count();
        states * states <= 4 * self.hmm.moves.items().len()
            && self.hmm.has_dense_emissions()
            && self.extras.is_none_or(|e| e.scores.len() * states <= 4 * e.scores.items().len())
    }
}
