//! Top-K and the beam over a column of scores, and the survivors that the traceback needs.
//!
//! Selection has two stages. Vector code finds a bound that no survivor is below, and lists the
//! states that reach it, which are seldom many more than K. Only that short list is ranked exactly.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, f64x4, prelude::*};

use crate::bits::bits;
use crate::dense::tables::index::{Entry, State, sort_by_state};
use crate::dense::tables::matrix::quad;
use crate::score::{IMPOSSIBLE, larger};
use crate::search::options::SearchOptions;

/// Up to this many states are ranked by counting, which has no branch to mispredict.
const FEW: usize = 16;
/// Up to this length, the Kth best of a column is found exactly.
const SHORT: usize = 64;

/// The states that pruning kept at each position, with their scores.
#[derive(Clone, Debug, Default)]
pub(super) struct Survivors {
    /// Every position's survivors, end to end.
    /// The list never shrinks, so that a column is added without a check for room on each cell.
    cells: Vec<Entry>,
    /// Where each position's cells start, and last where the newest one's end.
    bounds: Vec<usize>,
    ranked: Vec<f64>,
}

impl Survivors {
    pub const CELL_BYTES: usize = size_of::<Entry>();

    #[inline(always)]
    pub fn clear(&mut self) {
        self.bounds.clear();
        self.bounds.push(0);
    }

    #[inline(always)]
    pub fn row(&self, position: usize) -> &[Entry] {
        &self.cells[self.bounds[position]..self.bounds[position + 1]]
    }

    /// The survivor at `position` with the best offer, which is its score plus `weight(state)`,
    /// plus `emission`. The survivors are in no order: of two that tie, the later state wins.
    #[inline(always)]
    pub fn best_source(
        &self,
        position: usize,
        emission: f64,
        weight: impl Fn(State) -> f64,
    ) -> usize {
        let mut best_state = 0;
        let mut best = IMPOSSIBLE;
        for &(state, score) in self.row(position) {
            let offer = score + weight(state) + emission;
            let wins = (offer > best) | (offer == best) & (state.index() > best_state);
            (best_state, best) =
                (select_unpredictable(wins, state.index(), best_state), larger(best, offer));
        }
        best_state
    }

    /// Adds the survivors of `column`, whose length is a multiple of four. States that have no
    /// successor must be impossible in it.
    #[inline(always)]
    pub fn push<S: Simd>(
        &mut self,
        simd: S,
        options: &SearchOptions,
        column: &[f64],
        state_at: impl Fn(usize) -> State,
    ) {
        let bound = bound(simd, options, column);
        let start = self.bounds[self.bounds.len() - 1];
        if self.cells.len() < start + column.len() {
            self.cells.resize(start + column.len(), Entry::default());
        }
        let cells = &mut self.cells[start..start + column.len()];
        let mut len = 0;
        for (first, block) in (0..).step_by(64).zip(column.chunks(64)) {
            // A bit for each state that reaches the bound.
            let mut passing = 0;
            for at in 0..block.len() / 4 {
                passing |= quad(simd, block, at).simd_ge(bound).to_bitmask() << (4 * at);
            }
            for at in bits(passing) {
                cells[len] = (state_at(first + at), block[at]);
                len += 1;
            }
        }
        if options.top_k.is_some_and(|k| k < len) && !cells[..len].is_sorted_by_key(|cell| cell.0) {
            sort_by_state(&mut cells[..len]);
        }
        match options.top_k {
            Some(k) if k < len && len <= FEW => {
                len = keep_best_by_counting(simd, &mut cells[..len], k)
            }
            Some(k) if k < len => len = keep_best(&mut cells[..len], k, &mut self.ranked),
            _ => {}
        }
        self.bounds.push(start + len);
    }
}

/// The score that the beam asks for or, if that is higher, a cheap lower bound on the Kth best.
///
/// The column is split into at least K groups, one for each lane of `parts` vectors. Each group has
/// a best score, and the worst of those is reached by K states or more, so no state below it is
/// among the K best.
#[inline(always)]
fn bound<S: Simd>(simd: S, options: &SearchOptions, column: &[f64]) -> f64 {
    let quads = column.as_chunks::<4>().0;
    let best_of = |first: usize, step: usize| {
        let mut best = f64x4::splat(simd, IMPOSSIBLE);
        let mut at = first;
        while at < quads.len() {
            (best, at) = (best.max(f64x4::load_array_ref(simd, &quads[at])), at + step);
        }
        best
    };
    let mut bound = f64::MIN;
    if options.top_k == Some(1) {
        return bound.max(best_of(0, 1).reduce_max());
    } else if let Some(k @ 1..=8) = options.top_k.filter(|_| column.len() <= SHORT) {
        bound = bound.max(if k <= 4 {
            kth_best::<S, 4>(simd, quads, k)
        } else {
            kth_best::<S, 8>(simd, quads, k)
        });
    } else if let Some(parts) =
        options.top_k.map(|k| k.div_ceil(4)).filter(|&parts| parts <= quads.len())
    {
        let mut worst_best = best_of(0, parts);
        for part in 1..parts {
            worst_best = worst_best.min(best_of(part, parts));
        }
        bound = bound.max(worst_best.reduce_min());
    }
    match options.beam {
        Some(margin) => bound.max(best_of(0, 1).reduce_max() - margin),
        None => bound,
    }
}

/// The `k`th best score, for `k` up to `N`. Each lane keeps its own `N` best in order, and then
/// merges in those of the other lanes.
#[inline(always)]
fn kth_best<S: Simd, const N: usize>(simd: S, quads: &[[f64; 4]], k: usize) -> f64 {
    #[inline(always)]
    fn insert<S: Simd>(best: &mut [f64x4<S>], mut scores: f64x4<S>) {
        for held in best {
            (*held, scores) = (held.max(scores), held.min(scores));
        }
    }
    let mut best = [f64x4::splat(simd, IMPOSSIBLE); N];
    for quad in quads {
        insert(&mut best, f64x4::load_array_ref(simd, quad));
    }
    for partners in [[2, 3, 0, 1], [1, 0, 3, 2]] {
        let own = best;
        for rank in 0..N {
            let others = [
                own[rank][partners[0]],
                own[rank][partners[1]],
                own[rank][partners[2]],
                own[rank][partners[3]],
            ];
            insert(&mut best[rank..], f64x4::load_array_ref(simd, &others));
        }
    }
    best[k - 1][0]
}

/// Moves the `k` best cells to the front, in order. Of those that tie, the later ones stay.
#[inline(always)]
fn keep_best_by_counting<S: Simd>(simd: S, cells: &mut [Entry], k: usize) -> usize {
    let mut scores = [IMPOSSIBLE; FEW];
    scores.iter_mut().zip(&*cells).for_each(|(score, cell)| *score = cell.1);
    let mut staying = 0u32;
    let quads = if cells.len() <= 8 { 2 } else { 4 };
    for (at, cell) in cells.iter().enumerate() {
        let mut better = 0;
        let mut as_good = 0;
        for quad_at in 0..quads {
            let others = quad(simd, &scores, quad_at);
            better |= others.simd_gt(cell.1).to_bitmask() << (4 * quad_at);
            as_good |= others.simd_ge(cell.1).to_bitmask() << (4 * quad_at);
        }
        staying |= u32::from(((better | as_good & !1 << at).count_ones() as usize) < k) << at;
    }
    for kept in 0..k {
        cells[kept] = cells[staying.trailing_zeros() as usize];
        staying &= staying - 1;
    }
    k
}

/// [`keep_best_by_counting`] for any number of cells, by quickselect. `ranked` is scratch space.
#[inline(never)]
fn keep_best(cells: &mut [Entry], k: usize, ranked: &mut Vec<f64>) -> usize {
    ranked.clear();
    ranked.extend(cells.iter().map(|cell| cell.1));
    let (dropped, &mut cutoff, _) = ranked.select_nth_unstable_by(cells.len() - k, f64::total_cmp);
    let mut ties_to_drop = dropped.iter().filter(|&&score| score == cutoff).count();
    let mut kept = 0;
    for at in 0..cells.len() {
        let cell = cells[at];
        let is_dropped_tie = (cell.1 == cutoff) & (ties_to_drop > 0);
        ties_to_drop -= usize::from(is_dropped_tie);
        cells[kept] = cell;
        kept += usize::from((cell.1 >= cutoff) & !is_dropped_tie);
    }
    kept
}
