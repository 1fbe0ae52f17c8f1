//! Viterbi: one driver and one traceback, over a step kernel chosen from the model's shape.
//!
//! The vector kernels treat the floor as impossible and never ignore an allowed set. If a path
//! survives that, no path has fewer floor hits, so it is the answer. If none does, the exact
//! kernel decides.

use fearless_simd::{Level, dispatch};

use super::kernel::Kernel;
use super::{butterfly, dense, dense_pruned, exact, four_state, sparse};
use crate::dense::input::bound::BoundInput;
use crate::dense::path::Path;
use crate::dense::tables::index::State;
use crate::score::Score;
use crate::search::failure::SearchFailure;
use crate::search::options::{Floor, SearchOptions};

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

#[derive(Clone, Copy, Debug)]
pub(crate) enum Choice<'m> {
    Butterfly(&'m butterfly::Layout),
    FourState,
    Dense,
    DensePruned,
    Sparse,
    Exact,
}

impl<'m> Choice<'m> {
    #[inline(always)]
    pub fn suited_to(input: &BoundInput<'m>, options: &SearchOptions) -> Self {
        let hmm = input.hmm;
        let states = hmm.state_count();
        let prunes = options.prunes(states);
        let widest = options.top_k.map_or(states, |k| k.min(states));
        if options.floor == Floor::Absorb {
            Choice::Exact
        } else if !prunes && states <= four_state::STATES && four_state::fits(input, options) {
            let butterfly = butterfly::Layout::of(hmm).filter(|_| input.extras.is_none());
            butterfly.map_or(Choice::FourState, Choice::Butterfly)
        } else if !hmm.suits_matrices() {
            Choice::Exact
        } else if !prunes && input.fills_columns() && dense::fits(input, options) {
            Choice::Dense
        } else if prunes
            && input.fills_columns()
            && !hmm.has_dead_ends
            && input.check_memory(options, dense_pruned::CELL_BYTES, widest).is_ok()
        {
            Choice::DensePruned
        } else if input.check_memory(options, sparse::CELL_BYTES, widest).is_ok() {
            Choice::Sparse
        } else {
            Choice::Exact
        }
    }
}

impl Viterbi {
    /// Finds the best path. What unknown symbols add to it is left to [`BoundInput::account_for`].
    #[inline(always)]
    pub fn run(
        &mut self,
        level: Level,
        choice: Choice,
        input: &BoundInput,
        options: &SearchOptions,
        path: &mut Path<State>,
    ) -> Result<(), SearchFailure> {
        path.clear();
        if input.len() == 0 {
            return Ok(());
        }
        let above_floor = match choice {
            Choice::Butterfly(layout) => {
                drive(self.butterfly.kernel(input, layout), input.len(), &mut path.states).ok()
            }
            _ => self.run_widest(level, choice, input, options, &mut path.states),
        };
        path.score = match above_floor {
            Some(score) => score,
            None => self.run_exact(input, options, path)?,
        };
        Ok(())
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
            Choice::FourState if input.extras.is_none() => {
                run!(|simd| self.four_state.kernel::<_, true>(simd, input))
            }
            Choice::FourState => run!(|simd| self.four_state.kernel::<_, false>(simd, input)),
            Choice::Dense => run!(|simd| self.dense.kernel(simd, input)),
            Choice::DensePruned => run!(|simd| self.dense_pruned.kernel(simd, input, options)),
            Choice::Sparse => run!(|simd| self.sparse.kernel(simd, input, options)),
            Choice::Butterfly(_) | Choice::Exact => None,
        }
    }

    #[inline(never)]
    fn run_exact(
        &mut self,
        input: &BoundInput,
        options: &SearchOptions,
        path: &mut Path<State>,
    ) -> Result<Score, SearchFailure> {
        input.check_memory(options, exact::CELL_BYTES, input.hmm.state_count())?;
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
    kernel.begin()?;
    for position in 1..len {
        kernel.step(position)?;
    }
    let (mut cell, score) = kernel.finish().ok_or(SearchFailure::Unfinished(len - 1))?;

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

impl BoundInput<'_> {
    /// Completes a path from [`Viterbi::run`]. If it has no floor hits, either a vector kernel
    /// found it and left out those that no path can avoid, or there are none.
    pub(crate) fn account_for(&self, path: &mut Path<State>) {
        if path.score.hits == 0 {
            path.score.hits = self.certain_hits();
        }
        // Each unknown symbol costs a hit.
        path.unknown_symbols = if path.score.hits == 0 { 0 } else { self.unknown_symbols() };
    }
}
