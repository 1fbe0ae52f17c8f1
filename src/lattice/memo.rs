//! The caller's scores for pairs, kept for a search that passes over the lattice more than once.

use std::cell::Cell;

use super::spans::Spans;
use crate::search::options::SearchOptions;

#[derive(Clone, Debug, Default)]
pub(super) struct Buffers {
    starts: Vec<usize>,
    weights: Vec<f64>,
}

/// A row for the start of the lattice, and then one for each span. A row has a cell for each span that
/// may follow, or one for the end of the lattice.
#[derive(Clone, Copy)]
pub(super) struct Memo<'a> {
    starts: &'a [usize],
    /// NaN until the caller is asked.
    weights: &'a [Cell<f64>],
}

impl Buffers {
    /// `None` if the pairs would pass the memory limit.
    pub fn memo<L>(&mut self, spans: &Spans<L>, options: &SearchOptions) -> Option<Memo<'_>> {
        let ends = [0].into_iter().chain(spans.all.iter().map(|span| span.range().end));
        let mut len = 0;
        self.starts.clear();
        self.starts.extend(ends.map(|end| {
            let start = len;
            len += spans.starting_at(end).len().max(1);
            start
        }));
        options.allows_trellis(len as u64 * size_of::<f64>() as u64).then(|| {
            self.weights.clear();
            self.weights.resize(len, f64::NAN);
            Memo {
                starts: &self.starts,
                weights: Cell::from_mut(&mut self.weights[..]).as_slice_of_cells(),
            }
        })
    }
}

impl Memo<'_> {
    /// The score in a row's cell, from `ask` if it is not known yet.
    pub fn get(self, row: usize, cell: usize, ask: impl FnOnce() -> f64) -> f64 {
        let known = &self.weights[self.starts[row] + cell];
        if known.get().is_nan() {
            known.set(ask());
        }
        known.get()
    }
}
