//! Beam search on a sparse model, under top-K or a beam.
//!
//! Few states survive pruning, so each survivor pushes offers along its own transitions, where the
//! unpruned kernel has each candidate pull from its sources. A step gathers the best offer to each
//! candidate, adds its emission, and prunes. Only the survivors are kept, and the traceback redoes
//! its arg-max among them. With a small model and a small K, `shortlist` takes the step.

use fearless_simd::Simd;

use super::kernel::{Kernel, above_floor, best_ending, tie_weight};
use super::shortlist::{self, MOST_SURVIVORS, Shortlist};

use super::survivors::Survivors;
use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::{Entry, State, locate};
use crate::dense::tables::prefetch::AHEAD;
use crate::dense::tables::sift::sift;
use crate::dense::tables::split_rows::SplitRows;
use crate::dense::tables::weights::{TransitionsBy, Weights};
use crate::score::{IMPOSSIBLE, Score, larger};
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

pub(crate) struct Layout {
    outgoing: SplitRows,
    /// By state: what is added before pruning. It is 0, or impossible for a state with no successor,
    /// which must not crowd out one that can go on.
    going_on: Vec<f64>,
    shortlist: Option<shortlist::Layout>,
}

impl Layout {
    pub fn new(weights: &Weights) -> Self {
        let outgoing = SplitRows::new(
            &weights.transition_rows(TransitionsBy::Source, |weight| weight),
            IMPOSSIBLE,
        );
        let going_on = |state| if weights.has_successor(state) { 0.0 } else { IMPOSSIBLE };
        let mut going_on: Vec<_> = weights.states().map(going_on).collect();
        going_on.resize(going_on.len().max(shortlist::STATES), 0.0);
        Self { shortlist: shortlist::Layout::new(weights, &outgoing), outgoing, going_on }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    /// A score for each candidate, with room for every state.
    column: Vec<f64>,
    /// By state: the best offer from a source with two transitions at most. All are impossible between steps.
    arrivals: Vec<f64>,
    survivors: Survivors,
    candidates: Vec<Entry>,
    shortlist: Option<Box<Shortlist>>,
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
        let is_plain = position > 0 && self.options.beam.is_none() && self.input.extras.is_none();
        match self.layout.shortlist.as_ref().zip(self.options.top_k).filter(|_| is_plain) {
            Some((layout, 1..=4)) => self.step_by_shortlist::<4>(layout, position),
            Some((layout, 5..=MOST_SURVIVORS)) => {
                self.step_by_shortlist::<MOST_SURVIVORS>(layout, position)
            }
            _ => self.step_over_all(position),
        }
        let is_dead =
            position + 1 < self.input.len() && self.buffers.survivors.row(position).is_empty();
        if is_dead { Err(SearchFailure::DeadEnd(position)) } else { Ok(()) }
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
        let survivors = &self.buffers.survivors;
        let outgoing = &self.layout.outgoing;
        match &self.layout.shortlist {
            Some(layout) => survivors.best_source(
                position - 1,
                emission,
                #[inline(always)]
                |from| layout.weight(from, cell),
            ),
            None => survivors.best_source(position - 1, emission, |from| {
                outgoing.get(from, State::new(cell)).unwrap_or(IMPOSSIBLE)
            }),
        }
    }
}

impl<S: Simd> SparsePruned<'_, S> {
    #[inline(always)]
    fn step_over_all(&mut self, position: usize) {
        let input = self.input;
        let Buffers { column, arrivals, survivors, candidates, ending, .. } = &mut *self.buffers;
        if position > 0 {
            input.prefetch_candidates(position - 1);
        }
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
            return;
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
    }

    #[inline(always)]
    fn step_by_shortlist<const N: usize>(&mut self, layout: &shortlist::Layout, position: usize) {
        let input = self.input;
        let Buffers { survivors, shortlist: list, ending, .. } = &mut *self.buffers;
        let (kept, mut sources) =
            (survivors.row(position - 1), [(State::default(), IMPOSSIBLE); N]);
        for (at, source) in sources.iter_mut().enumerate() {
            *source = kept[at.min(kept.len() - 1)];
        }
        if position % AHEAD == 1 {
            layout.prefetch(
                (position..input.len().min(position + AHEAD)).map(|at| input.table_row(at)),
            );
        }
        let list = list.get_or_insert_default();
        let is_last = position + 1 == input.len();
        let extra = if is_last { &[0.0; shortlist::STATES] } else { &self.layout.going_on[..] };
        let len = layout.list(&sources, input.table_row(position), extra, list);
        let Shortlist { states, scores, .. } = &mut **list;
        let state_at = |at: usize| State::unpack(states[at].into());
        let scores = &mut scores[..len];
        let mut options = *self.options;
        if is_last {
            // The padding may name a state of another model.
            for (at, score) in scores.iter_mut().enumerate() {
                *score +=
                    input.end.get(state_at(at).index()).map_or(IMPOSSIBLE, |&end| above_floor(end));
            }
            options = options.top_k(1);
        }
        survivors.push(self.simd, &options, scores, state_at);
        if is_last {
            *ending = survivors
                .row(position)
                .first()
                .map(|&(state, finite)| (state.index(), Score { hits: 0, finite }));
        }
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
        for (to, weight) in outgoing.pair(source).entries() {
            arrivals[to] = larger(arrivals[to], score + weight);
        }
    }
    scores.iter_mut().zip(candidates).for_each(|(score, entry)| *score = arrivals[entry.0.index()]);
    let clear_pair = |at: usize| {
        let pair = outgoing.pair(sources[at].0);
        pair.entries().iter().for_each(|&(to, _)| arrivals[to] = IMPOSSIBLE);
        pair.is_long
    };
    sift(sources.len(), clear_pair, |at| {
        let (source, score) = sources[at];
        match outgoing.wide(source) {
            [] => offer_list(outgoing.narrow(source), score, candidates, scores),
            row => {
                for (best, entry) in scores.iter_mut().zip(candidates) {
                    *best = larger(score + row[entry.0.index()], *best);
                }
            }
        }
    });
}

#[inline(never)]
fn offer_list(transitions: &[Entry], score: f64, candidates: &[Entry], scores: &mut [f64]) {
    for &(to, weight) in transitions {
        if let Ok(at) = locate(candidates, to) {
            scores[at] = larger(score + weight, scores[at]);
        }
    }
}
