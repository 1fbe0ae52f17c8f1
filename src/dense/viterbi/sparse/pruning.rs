//! Top-K and the beam in the sparse kernel: the losers of a column are set aside between two steps.
//!
//! A column is seldom long, so it is ranked by counting for each cell how many are better. That takes
//! quadratic time, but in vectors and without a branch. A long column, or a tie, takes quickselect.

use fearless_simd::{Simd, f64x4, i16x16, prelude::*};

use super::stepper::Stepper;
use crate::bits::bits;
use crate::dense::tables::matrix::quad;
use crate::score::IMPOSSIBLE;
use crate::search::options::SearchOptions;

/// The most cells that are ranked by counting.
const FEW: usize = u64::BITS as usize;

#[derive(Clone, Debug, Default)]
pub(super) struct Pruner {
    /// The live cells, by their indices in the column.
    cells: Vec<u16>,
}

impl Pruner {
    /// Makes the losers of the newest column impossible. It must have no live state without a successor.
    #[inline(always)]
    pub fn prune<S: Simd>(&mut self, simd: S, stepper: &mut Stepper, options: &SearchOptions) {
        if let Some(margin) = options.beam {
            keep_beam(simd, stepper, margin);
        }
        if let Some(k) = options.top_k {
            self.keep_best(simd, stepper, k);
        }
    }

    #[inline(always)]
    fn keep_best<S: Simd>(&mut self, simd: S, stepper: &mut Stepper, k: usize) {
        let best = stepper.best();
        let scores = stepper.columns.padded_newest();
        if scores.len() <= FEW {
            let mut gaps = [i16::MAX; FEW];
            let mut is_live = 0;
            for at in 0..scores.len() / 4 {
                let scores = quad(simd, scores, at);
                is_live |= scores.simd_gt(IMPOSSIBLE).to_bitmask() << (4 * at);
                gaps.as_chunks_mut().0[at] = coarse(f64x4::splat(simd, best) - scores);
            }
            let live = is_live.count_ones() as usize;
            if live <= k {
                return;
            }
            let losers = is_live & losers_by_counting(simd, &gaps, scores.len(), k);
            if losers.count_ones() as usize == live - k {
                return stepper.discard(bits(losers));
            }
        }
        self.keep_best_by_selection(stepper, k);
    }

    #[inline(never)]
    fn keep_best_by_selection(&mut self, stepper: &mut Stepper, k: usize) {
        let scores = stepper.columns.padded_newest();
        let cells = &mut self.cells;
        cells.clear();
        cells.extend(
            (0..scores.len()).filter(|&cell| scores[cell] > IMPOSSIBLE).map(|cell| cell as u16),
        );
        let live = cells.len();
        if live <= k {
            return;
        }
        // Of the cells that tie, the later ones stay.
        let order = |&a: &u16, &b: &u16| {
            let by_score = scores[usize::from(a)].partial_cmp(&scores[usize::from(b)]);
            by_score.filter(|order| order.is_ne()).unwrap_or(a.cmp(&b))
        };
        let (losers, ..) = cells.select_nth_unstable_by(live - k, order);
        stepper.discard(losers.iter().map(|&cell| cell.into()));
    }
}

#[inline(always)]
fn keep_beam<S: Simd>(simd: S, stepper: &mut Stepper, margin: f64) {
    let least = stepper.best() - margin;
    for first in (0..stepper.columns.padded_newest().len()).step_by(FEW) {
        let scores = &stepper.columns.padded_newest()[first..];
        let losers = live_below(simd, &scores[..scores.len().min(FEW)], least);
        if losers != 0 {
            stepper.discard(bits(losers).map(|at| first + at));
        }
    }
}

/// How far scores are behind the best, in 256ths up to 127. That keeps their order, but for some ties.
#[inline(always)]
fn coarse<S: Simd>(gaps: f64x4<S>) -> [i16; 4] {
    // The last bit of a number of this size is worth a 256th.
    const SHIFT: f64 = (1u64 << 44) as f64;
    let [a, b, c, d] = (gaps.min(127.0) + SHIFT).to_bits().to_array();
    [a as i16, b as i16, c as i16, d as i16]
}

/// A bit for each score that is possible and below `bound`. There are at most 64, in whole fours.
#[inline(always)]
fn live_below<S: Simd>(simd: S, scores: &[f64], bound: f64) -> u64 {
    let mut word = 0;
    for at in 0..scores.len() / 4 {
        let scores = quad(simd, scores, at);
        word |= (scores.simd_lt(bound) & scores.simd_gt(IMPOSSIBLE)).to_bitmask() << (4 * at);
    }
    word
}

/// A bit for each gap that at least `k` of the first `len` are less than.
#[inline(always)]
fn losers_by_counting<S: Simd>(simd: S, gaps: &[i16; FEW], len: usize, k: usize) -> u64 {
    let [zero, one] = [i16x16::splat(simd, 0), i16x16::splat(simd, 1)];
    let mut better = [zero; FEW / 16];
    for &gap in gaps.as_chunks::<8>().0[..len.div_ceil(8)].as_flattened() {
        for (count, own) in better.iter_mut().zip(gaps.as_chunks().0) {
            *count += i16x16::load_array_ref(simd, own).simd_gt(gap).select(one, zero);
        }
    }
    let mut losers = 0;
    for (at, count) in better.into_iter().enumerate() {
        losers |= count.simd_ge(k as i16).to_bitmask() << (16 * at);
    }
    losers
}
