//! A square table whose long rows are written out in full, and whose short ones are lists.

use std::ops::Range;

use super::index::{Entry, State, lookup};
use super::rows::Rows;

/// A row is written out if it has more than two entries, and one for every so many states or
/// the table is small.
const WIDE_ONE_IN: usize = 8;
const SMALL: usize = 256;

pub(crate) struct SplitRows {
    /// Where each row lies in `wide`, or an empty range.
    wide_rows: Vec<Range<u32>>,
    wide: Vec<f64>,
    narrow: Rows<Entry>,
    pairs: Vec<Pair>,
}

/// A row of two entries at most, filled up with absent ones so that no loop need count them.
#[derive(Clone, Copy)]
pub(crate) struct Pair {
    states: [u16; 2],
    weights: [f64; 2],
    /// Whether the row has more than two entries. If so, the pair holds none of them.
    pub is_long: bool,
}

impl Pair {
    #[inline(always)]
    pub fn entries(&self) -> [(usize, f64); 2] {
        [0, 1].map(|at| (self.states[at].into(), self.weights[at]))
    }
}

impl SplitRows {
    /// `rows` are sorted. What a wide row does not list is `absent`.
    pub fn new(rows: &Rows<Entry>, absent: f64) -> Self {
        let mut wide_rows = Vec::new();
        let mut wide = Vec::new();
        let mut narrow = Rows::default();
        for row in rows.iter() {
            let start = wide.len();
            let is_wide =
                row.len() > 2 && (row.len() * WIDE_ONE_IN >= rows.len() || rows.len() <= SMALL);
            if is_wide {
                wide.resize(start + rows.len(), absent);
                row.iter().for_each(|&(state, weight)| wide[start + state.index()] = weight);
            }
            narrow.push(row.iter().copied().filter(|_| !is_wide));
            wide_rows.push(start as u32..wide.len() as u32);
        }
        let pair = |(own, row): (usize, &[Entry])| {
            let is_long = row.len() > 2;
            let filler = (State::new(own), absent);
            let entries =
                [0, 1].map(|at| row.get(at).copied().filter(|_| !is_long).unwrap_or(filler));
            Pair {
                states: entries.map(|entry| entry.0.packed()),
                weights: entries.map(|entry| entry.1),
                is_long,
            }
        };
        Self { wide_rows, wide, narrow, pairs: rows.iter().enumerate().map(pair).collect() }
    }

    #[inline(always)]
    pub fn pair(&self, row: State) -> &Pair {
        &self.pairs[row.index()]
    }

    /// A weight for every state, or nothing if the row is narrow.
    #[inline(always)]
    pub fn wide(&self, row: State) -> &[f64] {
        let Range { start, end } = self.wide_rows[row.index()];
        &self.wide[start as usize..end as usize]
    }

    /// The row's entries, or nothing if it is wide.
    #[inline(always)]
    pub fn narrow(&self, row: State) -> &[Entry] {
        self.narrow.row(row.index())
    }

    #[inline(always)]
    pub fn get(&self, row: State, column: State) -> Option<f64> {
        self.wide(row).get(column.index()).copied().or_else(|| lookup(self.narrow(row), column))
    }
}
