//! The steps of the shortlist kernel. Only the survivors are kept, and the traceback redoes its arg-max
//! among them.

use fearless_simd::Simd;

use super::layout::{Layout, MOST_SURVIVORS, STATES, Shortlist};
use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::State;
use crate::dense::tables::prefetch::AHEAD;
use crate::dense::viterbi::kernel::{Kernel, above_floor, tie_weight};
use crate::dense::viterbi::survivors::Survivors;
use crate::score::{IMPOSSIBLE, Score};
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

pub(crate) fn suits(input: &BoundInput, options: &SearchOptions) -> bool {
    input.weights.state_count() <= STATES
        && input.extras.is_none()
        && options.beam.is_none()
        && options.top_k.is_some_and(|k| k <= MOST_SURVIVORS)
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    survivors: Survivors,
    list: Option<Box<Shortlist>>,
}

impl Buffers {
    #[inline(always)]
    pub fn kernel<'a, S: Simd>(
        &'a mut self,
        simd: S,
        input: &'a BoundInput<'a>,
        options: &'a SearchOptions,
        layout: &'a Layout,
    ) -> Steps<'a, S> {
        self.survivors.clear();
        Steps {
            simd,
            input,
            options,
            layout,
            survivors: &mut self.survivors,
            list: self.list.get_or_insert_default(),
        }
    }
}

pub(crate) struct Steps<'a, S> {
    simd: S,
    input: &'a BoundInput<'a>,
    options: &'a SearchOptions,
    layout: &'a Layout,
    survivors: &'a mut Survivors,
    list: &'a mut Shortlist,
}

impl<'a, S: Simd> Steps<'a, S> {
    /// By state: what is added to the scores at `position` before they are pruned.
    #[inline(always)]
    fn extra(&self, position: usize) -> &'a [f64; STATES] {
        if position + 1 == self.input.len() { &[0.0; STATES] } else { &self.layout.going_on }
    }

    /// Keeps the survivors among the first `len` of the list. The last position has one: the best ending.
    #[inline(always)]
    fn keep(&mut self, position: usize, len: usize) -> Result<(), SearchFailure> {
        let Shortlist { states, scores, .. } = &mut *self.list;
        let state_at = |at: usize| State::unpack(states[at].into());
        let scores = &mut scores[..len];
        let mut options = *self.options;
        if position + 1 == self.input.len() {
            // The padding may name a state of another model.
            for (at, score) in scores.iter_mut().enumerate() {
                *score += self
                    .input
                    .end
                    .get(state_at(at).index())
                    .map_or(IMPOSSIBLE, |&end| above_floor(end));
            }
            options = options.top_k(1);
        }
        self.survivors.push(self.simd, &options, scores, state_at);
        if self.survivors.row(position).is_empty() {
            Err(SearchFailure::DeadEnd(position))
        } else {
            Ok(())
        }
    }
}

impl<S: Simd> Kernel for Steps<'_, S> {
    #[inline(always)]
    fn begin(&mut self) -> Result<(), SearchFailure> {
        let weights = self.input.weights;
        let candidates = weights.candidates().of(self.input.symbols[0]);
        let extra = self.extra(0);
        for (at, &(state, emission)) in candidates.iter().enumerate() {
            self.list.states[at] = state.index() as u8;
            self.list.scores[at] =
                above_floor(weights.start[state.index()]) + emission + extra[state.index()];
        }
        self.list.scores[candidates.len()..][..4].fill(IMPOSSIBLE);
        self.keep(0, candidates.len().next_multiple_of(4))
    }

    #[inline(always)]
    fn step(&mut self, position: usize) -> Result<(), SearchFailure> {
        let input = self.input;
        let kept = self.survivors.row(position - 1);
        let mut sources = [kept[0]; MOST_SURVIVORS];
        for (at, source) in sources.iter_mut().enumerate() {
            *source = kept[at.min(kept.len() - 1)];
        }
        if position % AHEAD == 1 {
            self.layout.prefetch(
                (position..input.len().min(position + AHEAD)).map(|at| input.table_row(at)),
            );
        }
        let len =
            self.layout.list(&sources, input.table_row(position), self.extra(position), self.list);
        self.keep(position, len)
    }

    #[inline(always)]
    fn finish(&self) -> Option<(usize, Score)> {
        let &(state, finite) = self.survivors.row(self.input.len() - 1).first()?;
        Some((state.index(), Score { hits: 0, finite }))
    }

    #[inline(always)]
    fn state(&self, _: usize, cell: usize) -> State {
        State::new(cell)
    }

    #[inline(always)]
    fn predecessor(&self, position: usize, cell: usize) -> usize {
        let emission = tie_weight(self.input, self.options, position, State::new(cell));
        self.survivors.best_source(
            position - 1,
            emission,
            #[inline(always)]
            |from| self.layout.weight(from, cell),
        )
    }
}
