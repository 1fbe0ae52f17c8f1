//! The caller's scores for pairs, kept for a search that passes over the lattice more than once.

use std::cell::Cell;

use super::spans::Spans;
use super::suffixes::PairScore;
use crate::search::options::SearchOptions;

/// A row for the start of the lattice, and then one for each span. A row has a cell for each span that
/// may follow, or one for the end of the lattice.
#[derive(Clone, Debug, Default)]
pub(super) struct Memo {
    starts: Vec<usize>,
    /// NaN until the caller is asked. There are none if they would pass the memory limit.
    weights: Vec<f64>,
}

impl Memo {
    /// `pairs`, asked once for each pair of the indexed `spans`.
    pub fn over<'a, L>(
        &'a mut self,
        spans: &'a Spans<L>,
        options: &SearchOptions,
        pairs: impl PairScore<L>,
    ) -> impl PairScore<L> {
        let ends = [0].into_iter().chain(spans.all.iter().map(|span| span.range().end));
        let mut len = 0;
        self.starts.clear();
        self.starts.extend(ends.map(|end| {
            let start = len;
            len += spans.starting_at(end).len().max(1);
            start
        }));
        self.weights.clear();
        if options.allows_trellis(len as u64 * size_of::<f64>() as u64) {
            self.weights.resize(len, f64::NAN);
        }
        let starts = &self.starts[..];
        let weights = Cell::from_mut(&mut self.weights[..]).as_slice_of_cells();
        move |left: Option<&L>, right: Option<&L>| {
            let row = left.map_or(0, |left| 1 + spans.index_of(left));
            let cell = right.map_or(0, |right| {
                let index = spans.index_of(right);
                index - spans.starting_at(spans.all[index].range().start).start
            });
            let Some(known) = weights.get(starts[row] + cell) else { return pairs(left, right) };
            if known.get().is_nan() {
                known.set(pairs(left, right));
            }
            known.get()
        }
    }
}
