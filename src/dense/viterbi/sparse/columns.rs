//! The sparse kernel's trellis, and looking back through it.
//!
//! It keeps no back-pointers. A traceback, or a ranking of paths, looks up a cell's sources again.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::layout::Layout;
use crate::bits::for_each_where;
use crate::dense::tables::index::{State, lookup};
use crate::dense::viterbi::kernel::best_ending;
use crate::score::{IMPOSSIBLE, Score, larger};

/// The candidates of some positions in a row, end to end, each with the score of the best path to
/// it. A cell is an index into these lists, and is impossible if no path reaches it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    /// `states` and `scores` never shrink, and so may be longer than the columns.
    pub(super) states: Vec<u16>,
    scores: Vec<f64>,
    /// Where each column starts, and last where the newest one ends.
    pub(super) bounds: Vec<u32>,
    /// The position of the oldest column.
    first: usize,
}

impl Columns {
    pub const CELL_BYTES: usize = size_of::<u16>() + size_of::<f64>();

    pub(super) fn first(&self) -> usize {
        self.first
    }

    #[inline(always)]
    pub(super) fn cells(&self) -> usize {
        self.bounds[self.bounds.len() - 1] as usize
    }

    /// The states and scores of the next `len` cells.
    #[inline(always)]
    pub(super) fn room(&mut self, len: usize) -> (&mut [u16], &mut [f64]) {
        let cells = self.cells()..self.cells() + len;
        if self.states.len() < cells.end {
            self.states.resize(cells.end, 0);
            self.scores.resize(cells.end, IMPOSSIBLE);
        }
        (&mut self.states[cells.clone()], &mut self.scores[cells])
    }

    /// The states and scores of the newest column.
    #[inline(always)]
    pub(super) fn newest(&mut self) -> (&[u16], &mut [f64]) {
        let cells = self.bounds[self.bounds.len() - 2] as usize..self.cells();
        (&self.states[cells.clone()], &mut self.scores[cells])
    }

    /// The scores of the newest column, with impossible ones up to a multiple of four.
    #[inline(always)]
    pub(super) fn padded_newest(&mut self) -> &[f64] {
        self.room(4).1.fill(IMPOSSIBLE);
        let start = self.bounds[self.bounds.len() - 2] as usize;
        &self.scores[start..][..(self.cells() - start).next_multiple_of(4)]
    }

    #[inline(always)]
    pub(super) fn end_column(&mut self, len: usize) {
        self.bounds.push((self.cells() + len) as u32);
    }

    #[inline(always)]
    pub fn span(&self, position: usize) -> Range<usize> {
        let bounds = &self.bounds[position - self.first..][..2];
        bounds[0] as usize..bounds[1] as usize
    }

    #[inline(always)]
    pub fn state(&self, cell: usize) -> State {
        State::unpack(self.states[cell])
    }

    #[inline(always)]
    pub fn score(&self, cell: usize) -> f64 {
        self.scores[cell]
    }

    #[inline(always)]
    pub(super) fn find(&self, position: usize, state: u16) -> Option<usize> {
        let span = self.span(position);
        Some(span.start + self.states[span].binary_search(&state).ok()?)
    }

    /// The last cell of the best path that ends at `position`, and its score.
    pub fn best_ending(&self, position: usize, end: &[f64]) -> Option<(usize, Score)> {
        best_ending(
            self.span(position).map(|cell| (cell, self.states[cell].into(), self.scores[cell])),
            end,
        )
    }

    /// Calls `each(cell, its score, weight)`, in order, for at least the cells at `position` that
    /// have a transition to `target`. Any other cell has an impossible score or weight.
    #[inline(always)]
    pub fn for_each_source(
        &self,
        layout: &Layout,
        position: usize,
        target: State,
        mut each: impl FnMut(usize, f64, f64),
    ) {
        let span = self.span(position);
        let row = layout.wide_row(target);
        let cells =
            span.clone().zip(self.states[span.clone()].iter().zip(&self.scores[span.clone()]));
        if !row.is_empty() {
            return cells
                .for_each(|(cell, (&state, &score))| each(cell, score, row[usize::from(state)]));
        }
        if let Some(backoff) = &layout.backoff {
            let live = cells.filter(|(_, (_, score))| **score > IMPOSSIBLE);
            return live.for_each(|(cell, (&state, &score))| {
                each(cell, score, backoff.weight(State::unpack(state), target))
            });
        }
        let sources = layout.incoming.narrow(target);
        if sources.len() > span.len().max(2) {
            let weight = |state| lookup(sources, State::unpack(state)).unwrap_or(IMPOSSIBLE);
            return cells.for_each(|(cell, (&state, &score))| each(cell, score, weight(state)));
        }
        for &(source, weight) in sources {
            if let Some(cell) = self.find(position, source.packed()) {
                each(cell, self.scores[cell], weight);
            }
        }
    }

    /// Calls `each(cell, weight)` for just the sources that offer a path to `target`. It is quicker
    /// than [`Self::for_each_source`] if `each` does much.
    #[inline(always)]
    pub fn for_each_live_source(
        &self,
        layout: &Layout,
        position: usize,
        target: State,
        mut each: impl FnMut(usize, f64),
    ) {
        let span = self.span(position);
        let row = layout.wide_row(target);
        if row.is_empty() {
            return self.for_each_source(
                layout,
                position,
                target,
                #[inline(always)]
                |cell, score, weight| {
                    if score + weight > IMPOSSIBLE {
                        each(cell, weight);
                    }
                },
            );
        }
        let states = &self.states[span.clone()];
        let scores = &self.scores[span.clone()];
        let weight = |state: u16| row[usize::from(state)];
        for_each_where(
            states.len(),
            |at| scores[at] + weight(states[at]) > IMPOSSIBLE,
            |at| each(span.start + at, weight(states[at])),
        );
    }

    /// The cell at `position` on the best path into `target`, ranked with `emission` added.
    #[inline(always)]
    pub(super) fn best_source(
        &self,
        layout: &Layout,
        position: usize,
        target: State,
        emission: f64,
    ) -> usize {
        let mut best_cell = 0;
        let mut best = IMPOSSIBLE;
        self.for_each_source(layout, position, target, |cell, score, weight| {
            let offer = score + weight + emission;
            best_cell = select_unpredictable(offer >= best, cell, best_cell);
            best = larger(best, offer);
        });
        best_cell
    }

    /// Forgets every column, and keeps the buffers.
    #[inline]
    pub(super) fn clear(&mut self) {
        self.bounds.clear();
        self.bounds.push(0);
        self.first = 0;
    }

    /// A copy without the spare room.
    pub(super) fn trimmed(&self) -> Self {
        Self {
            states: self.states[..self.cells()].to_vec(),
            scores: self.scores[..self.cells()].to_vec(),
            bounds: self.bounds.clone(),
            first: self.first,
        }
    }

    /// Forgets the columns before `position`.
    pub(super) fn drop_before(&mut self, position: usize) {
        let cells = self.span(position).start;
        let end = self.cells();
        self.states.copy_within(cells..end, 0);
        self.scores.copy_within(cells..end, 0);
        self.bounds.drain(..position - self.first);
        self.bounds.iter_mut().for_each(|bound| *bound -= cells as u32);
        self.first = position;
    }
}
