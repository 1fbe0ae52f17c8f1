//! Sparse models under top-K or a beam. Each step scores its position's candidates from the
//! survivors of the one before, and only the survivors are kept for the traceback.

use fearless_simd::Simd;

use super::kernel::{Kernel, above_floor, best_ending, larger, tie_weight};
use super::survivors::Survivors;
use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::{Entry, State};
use crate::dense::tables::split_rows::SplitRows;
use crate::dense::tables::weights::{MovesBy, Weights};
use crate::score::{IMPOSSIBLE, Score};
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

pub(crate) struct Layout {
    outgoing: SplitRows,
    /// By state: 0, or impossible if it has no successor and so must not take a survivor's place.
    going_on: Vec<f64>,
}

impl Layout {
    pub fn new(weights: &Weights) -> Self {
        let outgoing =
            SplitRows::new(&weights.move_rows(MovesBy::Source, |weight| weight), IMPOSSIBLE);
        let going_on = |state| if weights.has_successor(state) { 0.0 } else { IMPOSSIBLE };
        Self { outgoing, going_on: weights.states().map(going_on).collect() }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    /// A score for each candidate. It has room for every state.
    column: Vec<f64>,
    /// By state: the best offer from a narrow row. It is all impossible between steps.
    arrivals: Vec<f64>,
    survivors: Survivors,
    candidates: Vec<Entry>,
    ending: Option<(usize, Score)>,
}

impl Buffers {
    #[inline(always)]
    pub fn kernel<'a, S: Simd>(
        &'a mut self,
        simd: S,
        input: &'a BoundInput<'a>,
        options: &'a SearchOptions,
        layout: &'a Layout,
    ) -> SparsePruned<'a, S> {
        self.arrivals.resize(input.weights.state_count(), IMPOSSIBLE);
        self.column.resize(input.weights.state_count() + 4, IMPOSSIBLE);
        self.survivors.clear();
        SparsePruned { simd, input, options, layout, buffers: self }
    }
}

pub(crate) struct SparsePruned<'a, S> {
    simd: S,
    input: &'a BoundInput<'a>,
    options: &'a SearchOptions,
    layout: &'a Layout,
    buffers: &'a mut Buffers,
}

impl<S: Simd> Kernel for SparsePruned<'_, S> {
    #[inline(always)]
    fn begin(&mut self) -> Result<(), SearchFailure> {
        self.step(0)
    }

    #[inline(always)]
    fn step(&mut self, position: usize) -> Result<(), SearchFailure> {
        let (input, Buffers { column, arrivals, survivors, candidates, ending }) =
            (self.input, &mut *self.buffers);
        let candidates = input.candidates(position, candidates);
        let scores = &mut column[..candidates.len()];
        match position.checked_sub(1) {
            Some(before) => {
                arrive(&self.layout.outgoing, survivors.row(before), candidates, arrivals, scores)
            }
            None => {
                let starts = candidates
                    .iter()
                    .map(|entry| above_floor(input.weights.start[entry.0.index()]));
                scores.iter_mut().zip(starts).for_each(|(score, start)| *score = start);
            }
        }
        if position + 1 == input.len() {
            let cells = scores.iter().zip(candidates).map(|(score, &(state, emission))| {
                (state.index(), state.index(), score + emission)
            });
            *ending = best_ending(cells, input.end);
            return Ok(());
        }
        for (score, &(state, emission)) in scores.iter_mut().zip(candidates) {
            *score += emission + self.layout.going_on[state.index()];
        }
        column[candidates.len()..][..4].fill(IMPOSSIBLE);
        survivors.push(
            self.simd,
            self.options,
            &column[..candidates.len().next_multiple_of(4)],
            |at| candidates[at].0,
        );
        if survivors.row(position).is_empty() {
            Err(SearchFailure::DeadEnd(position))
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    fn finish(&self) -> Option<(usize, Score)> {
        self.buffers.ending
    }

    #[inline(always)]
    fn state(&self, _: usize, cell: usize) -> State {
        State::new(cell)
    }

    #[inline(always)]
    fn predecessor(&self, position: usize, cell: usize) -> usize {
        let emission = tie_weight(self.input, self.options, position, State::new(cell));
        let weight = |from| self.layout.outgoing.get(from, State::new(cell)).unwrap_or(IMPOSSIBLE);
        self.buffers.survivors.best_source(position - 1, emission, weight)
    }
}

/// Sets `scores` to the best offer that any of `sources` makes to each of the candidates.
#[inline(never)]
fn arrive(
    outgoing: &SplitRows,
    sources: &[Entry],
    candidates: &[Entry],
    arrivals: &mut [f64],
    scores: &mut [f64],
) {
    for &(source, score) in sources {
        for &(to, weight) in outgoing.narrow(source) {
            arrivals[to.index()] = larger(arrivals[to.index()], score + weight);
        }
    }
    scores.iter_mut().zip(candidates).for_each(|(score, entry)| *score = arrivals[entry.0.index()]);
    for &(source, score) in sources {
        match outgoing.wide(source) {
            [] => outgoing
                .narrow(source)
                .iter()
                .for_each(|entry| arrivals[entry.0.index()] = IMPOSSIBLE),
            row => {
                for (best, entry) in scores.iter_mut().zip(candidates) {
                    *best = larger(score + row[entry.0.index()], *best);
                }
            }
        }
    }
}
