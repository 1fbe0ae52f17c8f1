//! Runs a kernel over an input, and traces the best path back.
//!
//! The vector kernels treat the floor as impossible and never ignore an allowed set. If a path
//! survives that, no path has fewer floor hits, so it is the answer. If none does, the exact
//! kernel decides.

use fearless_simd::{Level, dispatch};

use super::choice::{Choice, Layouts};
use super::kernel::Kernel;
use super::{butterfly, dense, dense_pruned, exact, four_state, sparse};
use crate::dense::input::bound::{BoundInput, Cells};
use crate::dense::path::Path;
use crate::dense::tables::index::State;
use crate::score::Score;
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

/// The buffers of every kernel.
#[derive(Clone, Debug, Default)]
pub(crate) struct Viterbi {
    butterfly: butterfly::Buffers,
    four_state: four_state::Buffers,
    dense: dense::Buffers,
    dense_pruned: dense_pruned::Buffers,
    sparse: sparse::Buffers,
    exact: exact::Buffers,
}

impl Viterbi {
    #[inline(always)]
    pub fn best_path(
        &mut self,
        level: Level,
        layouts: &Layouts,
        input: &BoundInput,
        options: &SearchOptions,
        path: &mut Path<State>,
    ) -> Result<(), SearchFailure> {
        path.clear();
        if input.len() == 0 {
            return Ok(());
        }
        let above_floor = match layouts.choose(input, options) {
            Some(choice) => self.run_vectors(level, choice, input, options, &mut path.states),
            None => None,
        };
        path.score = match above_floor {
            Some(score) => score,
            None => self.run_exact(input, options, path)?,
        };
        // Each unknown symbol costs a hit.
        path.unknown_symbols = if path.score.hits == 0 { 0 } else { input.unknown_symbols() };
        Ok(())
    }

    /// The best of the paths that touch the floor only where all must, if there are any.
    #[inline(always)]
    pub fn run_vectors(
        &mut self,
        level: Level,
        choice: Choice,
        input: &BoundInput,
        options: &SearchOptions,
        states: &mut Vec<State>,
    ) -> Option<Score> {
        let score = match choice {
            Choice::Butterfly(layout) => {
                drive(self.butterfly.kernel(input, layout), input.len(), states).ok()
            }
            _ => self.run_widest(level, choice, input, options, states),
        };
        Some(Score { hits: input.certain_hits(), ..score? })
    }

    /// Runs a kernel on the widest vectors that the CPU has.
    #[inline(never)]
    fn run_widest(
        &mut self,
        level: Level,
        choice: Choice,
        input: &BoundInput,
        options: &SearchOptions,
        states: &mut Vec<State>,
    ) -> Option<Score> {
        macro_rules! run {
            (|$simd:ident| $kernel:expr) => {
                dispatch!(level, $simd => drive($kernel, input.len(), states).ok())
            };
        }
        match choice {
            Choice::Butterfly(_) => None,
            Choice::FourState(layout) if input.extras.is_none() => {
                run!(|simd| self.four_state.kernel::<_, true>(simd, input, layout))
            }
            Choice::FourState(layout) => {
                run!(|simd| self.four_state.kernel::<_, false>(simd, input, layout))
            }
            Choice::Dense(layout) => run!(|simd| self.dense.kernel(simd, input, layout)),
            Choice::DensePruned(layout) => {
                run!(|simd| self.dense_pruned.kernel(simd, input, options, layout))
            }
            Choice::Sparse(layout) => run!(|simd| self.sparse.kernel(simd, input, options, layout)),
        }
    }

    #[inline(never)]
    pub fn run_exact(
        &mut self,
        input: &BoundInput,
        options: &SearchOptions,
        path: &mut Path<State>,
    ) -> Result<Score, SearchFailure> {
        input.check_memory(options, exact::CELL_BYTES, Cells::Live)?;
        let kernel = self.exact.kernel(input, options, &mut path.ignored_allowed);
        drive(kernel, input.len(), &mut path.states)
    }
}

#[inline(always)]
fn drive(
    mut kernel: impl Kernel,
    len: usize,
    states: &mut Vec<State>,
) -> Result<Score, SearchFailure> {
    let (mut cell, score) = kernel.run(len)?;

    // Whole blocks are filled without a call, in a loop that the CPU can predict.
    states.reserve(len);
    while states.len() < len {
        states.extend_from_slice(&[State::default(); 32]);
    }
    states.truncate(len);
    let states = &mut states[..len];
    for position in (1..len).rev() {
        states[position] = kernel.state(position, cell);
        cell = kernel.predecessor(position, cell);
    }
    states[0] = kernel.state(0, cell);
    Ok(score)
}
