//! Viterbi: one driver and one traceback, over a step kernel chosen from the model's shape.
//!
//! The vector kernels treat the floor as impossible and never ignore an allowed set. If a path
//! survives that, no path has fewer floor hits, so it is the answer. If none does, the exact
//! kernel decides.

use fearless_simd::{Level, dispatch};

use super::evidence::Evidence;
use super::index::State;
use super::kernel::{Kernel, exact, full, listed, tiny};
use super::options::{Floor, Options};
use super::path::Path;
use super::stop::Stop;
use crate::score::Score;

/// The buffers of every kernel.
#[derive(Clone, Debug, Default)]
pub(super) struct Viterbi {
    tiny: tiny::Buffers,
    full: full::Buffers,
    listed: listed::Buffers,
    exact: exact::Buffers,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Choice {
    Tiny,
    Full,
    Listed,
    Exact,
}

impl Choice {
    #[inline]
    pub fn suited_to(evidence: &Evidence, options: &Options) -> Choice {
        let hmm = evidence.hmm;
        let states = hmm.state_count();
        let prunes = options.prunes(states);
        let widest = options.top_k.map_or(states, |k| k.min(states));
        if options.floor == Floor::Absorb {
            Choice::Exact
        } else if !prunes && states <= tiny::STATES && tiny::fits(evidence, options) {
            Choice::Tiny
        } else if !hmm.suits_matrices() {
            Choice::Exact
        } else if !prunes && evidence.fills_columns() && full::fits(evidence, options) {
            Choice::Full
        } else if evidence.fit(options, listed::CELL_BYTES, widest).is_ok() {
            Choice::Listed
        } else {
            Choice::Exact
        }
    }
}

impl Viterbi {
    /// Finds the best path, and leaves its count of unknown symbols to the caller.
    #[inline]
    pub fn run(
        &mut self,
        level: Level,
        choice: Choice,
        evidence: &Evidence,
        options: &Options,
        path: &mut Path<State>,
    ) -> Result<(), Stop> {
        path.clear();
        let len = evidence.len();
        if len == 0 {
            return Ok(());
        }
        let states = &mut path.states;
        let above_floor = match choice {
            Choice::Tiny => dispatch!(level, simd => {
                drive(self.tiny.kernel(simd, evidence), len, states).ok()
            }),
            Choice::Full => dispatch!(level, simd => {
                drive(self.full.kernel(simd, evidence), len, states).ok()
            }),
            Choice::Listed => dispatch!(level, simd => {
                drive(self.listed.kernel(simd, evidence, options), len, states).ok()
            }),
            Choice::Exact => None,
        };
        path.score = match above_floor {
            Some(score) => Score { hits: evidence.certain_hits(), ..score },
            None => self.run_exact(evidence, options, path)?,
        };
        Ok(())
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

    states.resize(len, State::default());
    for position in (1..len).rev() {
        states[position] = kernel.state(position, cell);
        cell = kernel.predecessor(position, cell);
    }
    states[0] = kernel.state(0, cell);
    Ok(score)
}
