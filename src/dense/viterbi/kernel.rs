//! What every step kernel is, and the arithmetic that they share.
//!
//! Functions that take a `Simd` token are `inline(always)`, so that they are compiled into the
//! caller that enabled the instruction set.

use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::State;
use crate::score::{IMPOSSIBLE, MIN_FLOAT, Score, larger};
use crate::search::failure::SearchFailure;
use crate::search::options::{Floor, SearchOptions};

/// How Viterbi gets from one column to the next, and back. A `cell` is whatever number the
/// kernel knows a live state by.
pub(crate) trait Kernel {
    /// Makes the first column.
    fn begin(&mut self) -> Result<(), SearchFailure>;

    /// Makes the column at `position` from the one before. Only the exact kernel's failures are
    /// reported, so another may notice a dead end late.
    fn step(&mut self, position: usize) -> Result<(), SearchFailure>;

    /// The last cell of the best path, and its score.
    fn finish(&self) -> Option<(usize, Score)>;

    fn state(&self, position: usize, cell: usize) -> State;

    /// The cell at `position - 1` on the best path to this one.
    fn predecessor(&self, position: usize, cell: usize) -> usize;
}

/// A log weight as the vector kernels see it.
#[inline(always)]
pub(crate) fn above_floor(weight: f64) -> f64 {
    if weight > MIN_FLOAT { weight } else { IMPOSSIBLE }
}

/// What is added to the offers into `state` before they are compared. jieba adds the emission
/// first, and its rounding can make a tie.
#[inline(always)]
pub(crate) fn tie_weight(
    input: &BoundInput,
    options: &SearchOptions,
    position: usize,
    state: State,
) -> f64 {
    if options.floor == Floor::Absorb { input.emission(position, state) } else { 0.0 }
}

/// The last cell of the best path and its score, from the last column's `(cell, state, score)`s in
/// state order.
#[inline(always)]
pub(crate) fn best_ending(
    column: impl Iterator<Item = (usize, usize, f64)>,
    end: &[f64],
) -> Option<(usize, Score)> {
    let (cell, finite) =
        last_best(column.map(|(cell, state, score)| (cell, score + above_floor(end[state]))));
    (finite > IMPOSSIBLE).then_some((cell, Score { hits: 0, finite }))
}

/// The last of the offers with the highest score, without a branch on the scores.
#[inline(always)]
pub(crate) fn last_best(offers: impl Iterator<Item = (usize, f64)>) -> (usize, f64) {
    let mut best_cell = 0;
    let mut best = IMPOSSIBLE;
    for (cell, score) in offers {
        best_cell = std::hint::select_unpredictable(score >= best, cell, best_cell);
        best = larger(best, score);
    }
    (best_cell, best)
}
