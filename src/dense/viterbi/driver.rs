//! Runs a kernel over an input, and traces the best path back.
//!
//! The vector kernels treat the floor as impossible and never ignore an allowed set. If a path
//! survives that, no path has fewer floor hits, so it is the answer. If none does, the sparse
//! kernel bridges the positions that need the floor, or else the exact kernel decides.

use fearless_simd::Level;

use super::choice::{Choice, Layouts};
use super::kernel::Kernel;
use super::sparse::{self, Stop};
use super::{butterfly, dense, dense_pruned, exact, four_state, shortlist};
use crate::dense::input::bound::{BoundInput, Cells};
use crate::dense::path::Path;
use crate::dense::tables::index::State;
use crate::dense::tables::matrix::dispatch;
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
    shortlist: shortlist::Buffers,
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
        let choice = layouts.choose(input, options);
        let score = choice.map_or(Err(Stop::GaveUp), |choice| {
            self.run_vectors(level, choice, input, options, path)
        });
        path.score = match score {
            Ok(score) => score,
            Err(Stop::NoPath(failure)) => return Err(failure),
            Err(_) => self.run_with_the_floor(level, layouts, choice, input, options, path)?,
        };
        // Each unknown symbol costs a hit.
        path.unknown_symbols = if path.score.hits == 0 { 0 } else { input.unknown_symbols() };
        Ok(())
    }

    /// The states of [`best_path`](Self::best_path), by the butterfly kernel or else the exact one. A
    /// program with only a B/M/E/S model then links no others, which take half a megabyte.
    pub fn best_path_by_butterfly(
        &mut self,
        layouts: &Layouts,
        input: &BoundInput,
        options: &SearchOptions,
        path: &mut Path<State>,
    ) -> Result<(), SearchFailure> {
        let suits = options.floor == Floor::Count
            && input.extras.is_none()
            && !options.prunes(four_state::STATES)
            && options.allows_trellis((input.len() * four_state::POSITION_BYTES) as u64);
        if let Some(layout) = layouts.butterfly(input.weights).filter(|_| suits) {
            let kernel = self.butterfly.kernel::<false>(input, layout);
            if drive(kernel, input.len(), &mut path.states).is_ok() {
                return Ok(());
            }
        }
        path.clear();
        self.run_exact(input, options, path).map(drop)
    }

    /// Runs the chosen kernel. It finds the best path if that touches the floor only where every
    /// path must. The sparse kernel also finds most paths that touch it elsewhere.
    #[inline(always)]
    pub fn run_vectors(
        &mut self,
        level: Level,
        choice: Choice,
        input: &BoundInput,
        options: &SearchOptions,
        path: &mut Path<State>,
    ) -> Result<Score, Stop> {
        let len = input.len();
        let states = &mut path.states;
        let score = match choice {
            Choice::Sparse(layout) => {
                return self.sparse.best_path(level, layout, input, options, path);
            }
            Choice::Butterfly(layout) if options.floor == Floor::Count => {
                drive(self.butterfly.kernel::<false>(input, layout), len, states).ok()
            }
            _ => self.run_widest(level, choice, input, options, states),
        };
        let score = Score { hits: input.certain_hits(), ..score.ok_or(Stop::GaveUp)? };
        let has_absorbed = options.floor == Floor::Absorb && score.hits > 0;
        Ok(if has_absorbed { input.score_of(&path.states) } else { score })
    }

    /// Takes over from the kernel that has `failed`, which is `None` if no vector kernel suited.
    #[inline(never)]
    fn run_with_the_floor(
        &mut self,
        level: Level,
        layouts: &Layouts,
        failed: Option<Choice>,
        input: &BoundInput,
        options: &SearchOptions,
        path: &mut Path<State>,
    ) -> Result<Score, SearchFailure> {
        if failed.is_some_and(|failed| !matches!(failed, Choice::Sparse(_)))
            && let Some(Choice::Sparse(layout)) = layouts.choose_sparse(input, options)
        {
            match self.sparse.best_path(level, layout, input, options, path) {
                Ok(score) => return Ok(score),
                Err(Stop::NoPath(failure)) => return Err(failure),
                Err(_) => {}
            }
        }
        path.clear();
        self.run_exact(input, options, path)
    }

    /// Runs a kernel on the widest vectors that the CPU has. The butterfly comes here only under
    /// pruning or the absorbing floor, and the sparse kernel never: `run_vectors` runs those itself.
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
            Choice::Butterfly(layout) => {
                drive(self.butterfly.kernel::<true>(input, layout), input.len(), states).ok()
            }
            Choice::ButterflyPruned(layout) if options.floor == Floor::Count => {
                let kernel = self.butterfly.kernel::<false>(input, layout).pruned(options);
                drive(kernel, input.len(), states).ok()
            }
            Choice::ButterflyPruned(layout) => {
                let kernel = self.butterfly.kernel::<true>(input, layout).pruned(options);
                drive(kernel, input.len(), states).ok()
            }
            Choice::FourState(layout) if input.extras.is_none() => {
                run!(|simd| self.four_state.kernel::<_, true>(simd, input, layout))
            }
            Choice::FourState(layout) => {
                run!(|simd| self.four_state.kernel::<_, false>(simd, input, layout))
            }
            Choice::Dense(layout) => self.run_dense(level, layout, input, None, options, states),
            Choice::DensePruned(layout) => {
                run!(|simd| self.dense_pruned.kernel(simd, input, options, layout))
            }
            Choice::Shortlist(layout) => {
                run!(|simd| self.shortlist.kernel(simd, input, options, layout))
            }
            Choice::Sparse(_) => None,
        }
    }

    /// Runs the dense kernel on `input`, or on `rows` of padded emissions if there are any.
    #[inline(never)]
    pub fn run_dense(
        &mut self,
        level: Level,
        layout: &dense::Layout,
        input: &BoundInput,
        rows: Option<&[f64]>,
        options: &SearchOptions,
        states: &mut Vec<State>,
    ) -> Option<Score> {
        let len = rows.map_or(input.len(), |rows| rows.len() / layout.transitions.width());
        dispatch!(level, simd => {
            drive(self.dense.kernel(simd, input, rows, options, layout), len, states).ok()
        })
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

/// Steps `kernel` over `len` positions, at least one, and traces its best path back into `states`.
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

    // This is `resize`, but whole blocks need no call to `memset`, and their loop is predictable.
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
