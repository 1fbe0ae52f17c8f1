//! Sparse or pruned models: every column is a list of the live states and their scores.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::{Entry, State};
use crate::dense::tables::matrix::{MaxPlus, Sweep};
use crate::dense::viterbi::kernel::{Kernel, above_floor, best_ending, larger, last_best};
use crate::dense::viterbi::prune::prune;
use crate::dense::viterbi::sparse_layout::{BLOCK_GAIN, Layout, NARROW};
use crate::score::{IMPOSSIBLE, Score};
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

pub(crate) const CELL_BYTES: usize = size_of::<u16>() + size_of::<f64>();

#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    columns: Columns,
    /// By slot: the best score of arriving in each state.
    arrivals: Vec<f64>,
    wide: Vec<(u16, f64)>,
    narrow: Vec<(u16, f64)>,
    candidates: Vec<Entry>,
    ranked: Vec<f64>,
}

/// The live states of all positions, end to end. A cell is a place in these lists.
#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    states: Vec<u16>,
    scores: Vec<f64>,
    /// Where each column starts, and last where the newest one ends.
    bounds: Vec<usize>,
}

impl Columns {
    #[inline(always)]
    pub fn span(&self, position: usize) -> Range<usize> {
        self.bounds[position]..self.bounds[position + 1]
    }

    #[inline(always)]
    pub fn state(&self, cell: usize) -> State {
        State::unpack(self.states[cell])
    }

    /// The score of the best path that ends in `cell`.
    #[inline(always)]
    pub fn score(&self, cell: usize) -> f64 {
        self.scores[cell]
    }

    /// Adds the column of those candidates that can be reached. `arrive` is given the states and
    /// scores of the column before.
    #[inline(always)]
    fn push(
        &mut self,
        before: Range<usize>,
        candidates: &[Entry],
        arrive: impl Fn(&[u16], &[f64], State) -> f64,
    ) -> Result<(), SearchFailure> {
        let start = before.end;
        if self.states.len() < start + candidates.len() {
            self.states.resize(start + candidates.len(), 0);
            self.scores.resize(start + candidates.len(), 0.0);
        }
        let (old_states, states) = self.states.split_at_mut(start);
        let (old_scores, scores) = self.scores.split_at_mut(start);
        let (old_states, old_scores) = (&old_states[before.start..], &old_scores[before.start..]);
        let (states, scores) = (&mut states[..candidates.len()], &mut scores[..candidates.len()]);
        let mut live = 0;
        for &(state, emission) in candidates {
            // Every candidate is written, and a dead one overwritten, to save a branch.
            let score = arrive(old_states, old_scores, state) + emission;
            (states[live], scores[live]) = (state.packed(), score);
            live += usize::from(score > IMPOSSIBLE);
        }
        self.bounds.push(start + live);
        if live > 0 { Ok(()) } else { Err(SearchFailure::DeadEnd(self.bounds.len() - 2)) }
    }
}

impl Buffers {
    /// The columns of an input that is not empty, if it has a path that is clear of the floor.
    pub fn columns(
        &mut self,
        level: Level,
        input: &BoundInput,
        options: &SearchOptions,
        layout: &Layout,
    ) -> Option<Columns> {
        dispatch!(level, simd => self.kernel(simd, input, options, layout).run(input.len()).ok())?;
        let Columns { states, scores, bounds } = &mut self.columns;
        let cells = bounds[input.len()];
        // Copying a short trellis is quicker than growing new buffers.
        Some(match cells {
            ..1024 => Columns {
                states: states[..cells].to_vec(),
                scores: scores[..cells].to_vec(),
                bounds: bounds.clone(),
            },
            _ => std::mem::take(&mut self.columns),
        })
    }

    #[inline(always)]
    pub fn kernel<'a, S: Simd>(
        &'a mut self,
        simd: S,
        input: &BoundInput<'a>,
        options: &'a SearchOptions,
        layout: &'a Layout,
    ) -> Sparse<'a, S> {
        let weights = input.weights;
        self.columns.bounds.clear();
        self.columns.bounds.push(0);
        self.arrivals.resize(layout.slots, IMPOSSIBLE);
        self.wide.resize(weights.state_count(), (0, 0.0));
        self.narrow.resize(weights.state_count(), (0, 0.0));
        let pruning = options.prunes(weights.state_count()).then_some(options);
        Sparse { simd, input: *input, pruning, layout, incoming: weights.incoming(), buffers: self }
    }
}

pub(crate) struct Sparse<'a, S> {
    simd: S,
    input: BoundInput<'a>,
    pruning: Option<&'a SearchOptions>,
    layout: &'a Layout,
    incoming: &'a [f64],
    buffers: &'a mut Buffers,
}

impl<S: Simd> Kernel for Sparse<'_, S> {
    #[inline(always)]
    fn begin(&mut self) -> Result<(), SearchFailure> {
        let candidates = self.input.candidates(0, &mut self.buffers.candidates);
        let start = &self.input.weights.start;
        self.buffers.columns.push(0..0, candidates, |_, _, state| above_floor(start[state.index()]))
    }

    #[inline(always)]
    fn step(&mut self, position: usize) -> Result<(), SearchFailure> {
        let (weights, layout) = (self.input.weights, self.layout);
        let Buffers { columns, arrivals, wide, narrow, candidates, ranked } = &mut *self.buffers;
        let mut before = columns.span(position - 1);
        if let Some(options) = self.pruning {
            let states = &mut columns.states[before.clone()];
            let scores = &mut columns.scores[before.clone()];
            before.end = before.start + prune(weights, options, states, scores, ranked);
            columns.bounds[position] = before.end;
        }

        let candidates = self.input.candidates(position, candidates);
        let width = layout.block.width();
        if candidates.len() * BLOCK_GAIN <= width {
            // So few candidates that it is cheaper for each to look back.
            let (incoming, count) = (self.incoming, weights.state_count());
            return columns.push(before, candidates, |states, scores, to| {
                let incoming = &incoming[to.index() * count..][..count];
                offers(states, scores, incoming).fold(IMPOSSIBLE, larger)
            });
        }

        let (wide, narrow, block_row) = (&mut wide[..], &mut narrow[..], &layout.block_row[..]);
        let (mut wide_len, mut narrow_len) = (0, 0);
        let live = columns.states[before.clone()].iter().zip(&columns.scores[before.clone()]);
        for (&state, &score) in live {
            let row = block_row[usize::from(state)];
            (wide[wide_len], narrow[narrow_len]) = ((row, score), (state, score));
            wide_len += usize::from(row != NARROW);
            narrow_len += usize::from(row == NARROW);
        }
        let arrivals = &mut arrivals[..];
        let rows = wide[..wide_len].iter().map(|&(row, score)| (row.into(), score));
        layout.block.combine::<MaxPlus, S>(
            self.simd,
            Sweep::Rightward,
            rows,
            &mut arrivals[..width],
        );
        arrivals[width..].fill(IMPOSSIBLE);
        for &(state, score) in &narrow[..narrow_len] {
            for pair in layout.narrow.row(state.into()) {
                for &(slot, weight) in pair {
                    let arrival = &mut arrivals[usize::from(slot)];
                    *arrival = larger(*arrival, score + weight);
                }
            }
        }
        let slot_of = &layout.slot_of[..];
        columns.push(before, candidates, |_, _, to| arrivals[usize::from(slot_of[to.index()])])
    }

    #[inline(always)]
    fn finish(&self) -> Option<(usize, Score)> {
        let columns = &self.buffers.columns;
        let last = columns.span(self.input.len() - 1);
        let cells = last.map(|cell| (cell, columns.states[cell].into(), columns.scores[cell]));
        best_ending(cells, self.input.end)
    }

    #[inline(always)]
    fn state(&self, _: usize, cell: usize) -> State {
        State::unpack(self.buffers.columns.states[cell])
    }

    #[inline(always)]
    fn predecessor(&self, position: usize, cell: usize) -> usize {
        let (columns, count) = (&self.buffers.columns, self.input.weights.state_count());
        let incoming = &self.incoming[usize::from(columns.states[cell]) * count..][..count];
        let before = columns.span(position - 1);
        let (states, scores) = (&columns.states[before.clone()], &columns.scores[before.clone()]);
        before.start + last_best(offers(states, scores, incoming).enumerate()).0
    }
}

/// The score of reaching one state from each of a column's, given its `incoming` weights.
#[inline(always)]
fn offers(states: &[u16], scores: &[f64], incoming: &[f64]) -> impl Iterator<Item = f64> {
    states.iter().zip(scores).map(|(&from, score)| score + incoming[usize::from(from)])
}
