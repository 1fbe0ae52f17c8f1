//! Dense models under top-K or a beam. Each step computes one full column from the survivors of
//! the one before, and only the survivors are kept for the traceback.

use fearless_simd::{Simd, f64x4, prelude::*};

use crate::dense::input::bound::BoundInput;
use crate::dense::input::bound::EmissionBuffer;
use crate::dense::tables::index::State;
use crate::dense::tables::matrix::{MaxPlus, Sweep, quad};
use crate::dense::tables::rows::Rows;
use crate::dense::viterbi::dense::Layout;
use crate::dense::viterbi::kernel::{Kernel, best_ending, last_best};
use crate::dense::viterbi::prune::prune;
use crate::score::{IMPOSSIBLE, Score};
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

pub(crate) const CELL_BYTES: usize = size_of::<(u16, f64)>();

#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    column: Vec<f64>,
    survivors: Rows<(u16, f64)>,
    states: Vec<u16>,
    scores: Vec<f64>,
    ranked: Vec<f64>,
    scratch: EmissionBuffer,
}

impl Buffers {
    /// Every state of the model must have a successor.
    #[inline(always)]
    pub fn kernel<'a, S: Simd>(
        &'a mut self,
        simd: S,
        input: &'a BoundInput<'a>,
        options: &'a SearchOptions,
        layout: &'a Layout,
    ) -> DensePruned<'a, S> {
        self.column.resize(layout.moves.width(), IMPOSSIBLE);
        self.survivors.clear();
        DensePruned { simd, input, options, layout, buffers: self }
    }
}

pub(crate) struct DensePruned<'a, S> {
    simd: S,
    input: &'a BoundInput<'a>,
    options: &'a SearchOptions,
    layout: &'a Layout,
    buffers: &'a mut Buffers,
}

impl<S: Simd> DensePruned<'_, S> {
    /// A cheap lower bound on the score that a state needs to survive, which spares ranking the
    /// whole column.
    ///
    /// The column is dealt into at least K groups, one for each lane of `parts` vectors. Each group
    /// has a best score, and the worst of those is reached by K states or more, so no state below
    /// it is among the K best.
    #[inline(always)]
    fn bound(&self) -> f64 {
        let (simd, column) = (self.simd, &self.buffers.column[..]);
        let quads = column.len() / 4;
        let parts = self.options.top_k.map_or(usize::MAX, |k| k.div_ceil(4));
        let mut best = f64x4::splat(simd, IMPOSSIBLE);
        let mut worst_best =
            f64x4::splat(simd, if parts <= quads { f64::INFINITY } else { IMPOSSIBLE });
        for part in 0..parts.min(quads) {
            let mut part_best = f64x4::splat(simd, IMPOSSIBLE);
            for at in (part..quads).step_by(parts) {
                part_best = part_best.max(quad(simd, column, at));
            }
            (best, worst_best) = (best.max(part_best), worst_best.min(part_best));
        }
        let within_beam = best.reduce_max() - self.options.beam.unwrap_or(f64::INFINITY);
        worst_best.reduce_min().max(within_beam).max(f64::MIN)
    }

    #[inline(always)]
    fn keep_survivors(&mut self) {
        let bound = self.bound();
        let Buffers { column, survivors, states, scores, ranked, .. } = &mut *self.buffers;
        states.clear();
        scores.clear();
        // A bit for each state that reaches the bound, 64 states at a time.
        for (block, column) in column.chunks(64).enumerate() {
            let mut passing = 0;
            for at in 0..column.len() / 4 {
                passing |= quad(self.simd, column, at).simd_ge(bound).to_bitmask() << (4 * at);
            }
            while passing != 0 {
                let at = passing.trailing_zeros() as usize;
                states.push((block * 64 + at) as u16);
                scores.push(column[at]);
                passing &= passing - 1;
            }
        }
        let kept = prune(self.input.weights, self.options, states, scores, ranked);
        survivors.push(states.iter().copied().zip(scores.iter().copied()).take(kept));
    }

    #[inline(always)]
    fn emit(&mut self, position: usize) -> Result<(), SearchFailure> {
        let Buffers { column, scratch, .. } = &mut *self.buffers;
        self.layout.emit(self.simd, self.input, position, scratch, column)
    }
}

impl<S: Simd> Kernel for DensePruned<'_, S> {
    #[inline(always)]
    fn begin(&mut self) -> Result<(), SearchFailure> {
        self.buffers.column.copy_from_slice(&self.layout.start);
        self.emit(0)
    }

    #[inline(always)]
    fn step(&mut self, position: usize) -> Result<(), SearchFailure> {
        self.keep_survivors();
        let Buffers { column, survivors, .. } = &mut *self.buffers;
        let rows = survivors.row(position - 1).iter().map(|&(state, score)| (state.into(), score));
        self.layout.moves.combine::<MaxPlus, S>(self.simd, Sweep::Rightward, rows, column);
        self.emit(position)
    }

    #[inline(always)]
    fn finish(&self) -> Option<(usize, Score)> {
        let column = self.buffers.column[..self.input.weights.state_count()].iter().enumerate();
        best_ending(column.map(|(state, &score)| (state, state, score)), self.input.end)
    }

    #[inline(always)]
    fn state(&self, _: usize, cell: usize) -> State {
        State::new(cell)
    }

    #[inline(always)]
    fn predecessor(&self, position: usize, cell: usize) -> usize {
        let before = self
            .buffers
            .survivors
            .row(position - 1)
            .iter()
            .map(|&(from, score)| (usize::from(from), score));
        last_best(before.map(|(from, score)| (from, score + self.layout.moves.get(from, cell)))).0
    }
}
