//! Viterbi: one driver and one traceback, over a step kernel chosen from the model's shape.
//!
//! The vector kernels treat the floor as impossible and never ignore an allowed set. If a path
//! survives that, no path has fewer floor hits, so it is the answer. If none does, the exact
//! kernel decides.

use fearless_simd::{Level, dispatch};

use super::kernel::Kernel;
use super::{butterfly, dense, dense_pruned, exact, four_state, sparse};
use crate::dense::input::bound::Evidence;
use crate::dense::path::Path;
use crate::dense::tables::index::State;
use crate::score::Score;
use crate::search::failure::Stop;
use crate::search::options::{Floor, Options};

/// The buffers of every kernel.
#[derive(Clone, Debug, Default)]
pub(crate) struct Viterbi {
    butterfly: butterfly::Buffers,
    tiny: four_state::Buffers,
    full: dense::Buffers,
    shortlist: dense_pruned::Buffers,
    listed: sparse::Buffers,
    exact: exact::Buffers,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Choice<'m> {
    Butterfly(&'m butterfly::Layout),
    Tiny,
    Full,
    Shortlist,
    Listed,
    Exact,
}

impl<'m> Choice<'m> {
    #[inline(always)]
    pub fn suited_to(evidence: &Evidence<'m>, options: &Options) -> Self {
        let hmm = evidence.hmm;
        let states = hmm.state_count();
        let prunes = options.prunes(states);
        let widest = options.top_k.map_or(states, |k| k.min(states));
        if options.floor == Floor::Absorb {
            Choice::Exact
        } else if !prunes && states <= four_state::STATES && four_state::fits(evidence, options) {
            let butterfly = butterfly::Layout::of(hmm).filter(|_| evidence.extras.is_none());
            butterfly.map_or(Choice::Tiny, Choice::Butterfly)
        } else if !hmm.suits_matrices() {
            Choice::Exact
        } else if !prunes && evidence.fills_columns() && dense::fits(evidence, options) {
            Choice::Full
        } else if prunes
            && evidence.fills_columns()
            && !hmm.has_dead_ends
            && evidence.fit(options, dense_pruned::CELL_BYTES, widest).is_ok()
        {
            Choice::Shortlist
        } else if evidence.fit(options, sparse::CELL_BYTES, widest).is_ok() {
            Choice::Listed
        } else {
            Choice::Exact
        }
    }
}

impl Viterbi {
    /// Finds the best path. What unknown symbols add to it is left to [`Evidence::account_for`].
    #[inline(always)]
    pub fn run(
        &mut self,
        level: Level,
        choice: Choice,
        evidence: &Evidence,
        options: &Options,
        path: &mut Path<State>,
    ) -> Result<(), Stop> {
        path.clear();
        if evidence.len() == 0 {
            return Ok(());
        }
        let above_floor = match choice {
            Choice::Butterfly(layout) => {
                drive(self.butterfly.kernel(evidence, layout), evidence.len(), &mut path.states)
                    .ok()
            }
            _ => self.run_widest(level, choice, evidence, options, &mut path.states),
        };
        path.score = match above_floor {
            Some(score) => score,
            None => self.run_exact(evidence, options, path)?,
        };
        Ok(())
    }

    /// Runs a kernel on the widest vectors that the CPU has.
    #[inline(never)]
    fn run_widest(
        &mut self,
        level: Level,
        choice: Choice,
        evidence: &Evidence,
        options: &Options,
        states: &mut Vec<State>,
    ) -> Option<Score> {
        macro_rules! run {
            (|$simd:ident| $kernel:expr) => {
                dispatch!(level, $simd => drive($kernel, evidence.len(), states).ok())
            };
        }
        match choice {
            Choice::Tiny if evidence.extras.is_none() => {
                run!(|simd| self.tiny.kernel::<_, true>(simd, evidence))
            }
            Choice::Tiny => run!(|simd| self.tiny.kernel::<_, false>(simd, evidence)),
            Choice::Full => run!(|simd| self.full.kernel(simd, evidence)),
            Choice::Shortlist => run!(|simd| self.shortlist.kernel(simd, evidence, options)),
            Choice::Listed => run!(|simd| self.listed.kernel(simd, evidence, options)),
            Choice::Butterfly(_) | Choice::Exact => None,
        }
    }

    #[inline(never)]
    fn run_exact(
        &mut self,
        evidence: &Evidence,
        options: &Options,
        path: &mut Path<State>,
    ) -> Result<Score, Stop> {
        evidence.fit(options, exact::CELL_BYTES, evidence.hmm.state_count())?;
        let kernel = self.exact.kernel(evidence, options, &mut path.ignored_allowed);
        drive(kernel, evidence.len(), &mut path.states)
    }
}

#[inline(always)]
fn drive(mut kernel: impl Kernel, len: usize, states: &mut Vec<State>) -> Result<Score, Stop> {
    kernel.begin()?;
    for position in 1..len {
        kernel.step(position)?;
    }
    let (mut cell, score) = kernel.finish().ok_or(Stop::Unfinished(len - 1))?;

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

impl Evidence<'_> {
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
