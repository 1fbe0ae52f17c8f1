//! Beam search on a dense model, under top-K or a beam.
//!
//! The step is that of `dense`, over just the matrix rows of the states that survived pruning: K
//! rows, not one for each state. Only the survivors are kept, and the traceback redoes its arg-max
//! among them. The last column is not pruned, since end weights may still change its order.

use fearless_simd::Simd;

use super::dense::Layout;
use super::kernel::{Kernel, best_ending, tie_weight};
use super::survivors::Survivors;
use crate::dense::input::bound::{BoundInput, EmissionBuffer};
use crate::dense::tables::index::State;
use crate::dense::tables::matrix::{MaxPlus, Sweep};
use crate::score::{IMPOSSIBLE, Score};
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    column: Vec<f64>,
    survivors: Survivors,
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
        self.column.resize(layout.transitions.width(), IMPOSSIBLE);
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
        let Buffers { column, survivors, .. } = &mut *self.buffers;
        survivors.push(self.simd, self.options, column, State::new);
        let rows = survivors.row(position - 1).iter().map(|&(state, score)| (state.index(), score));
        self.layout.transitions.combine::<MaxPlus, S>(self.simd, Sweep::Rightward, rows, column);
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
        let emission = tie_weight(self.input, self.options, position, State::new(cell));
        let weight = |from: State| self.layout.transitions.get(from.index(), cell);
        self.buffers.survivors.best_source(position - 1, emission, weight)
    }
}
