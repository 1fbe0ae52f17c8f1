//! Top-K and the beam in the sparse kernel: the losers of a column are set aside between two steps.
//!
//! A column is seldom long, so it is ranked by counting for each cell how many are better. That takes
//! quadratic time, but in vectors and without a branch. A long column, or a tie, takes quickselect.

use fearless_simd::{Simd, i32x8, prelude::*};

use super::stepper::Stepper;
use crate::bits::bits;
use crate::dense::tables::matrix::quad;
use crate::score::IMPOSSIBLE;
use crate::search::options::SearchOptions;

/// How many cells are counted for at once, in registers.
const BLOCK: usize = 32;
/// The most live cells that are ranked by counting.
const FEW: usize = u64::BITS as usize;

#[derive(Clone, Debug, Default)]
pub(super) struct Pruner {
    /// The live cells, by their indices in the column.
    cells: Vec<u16>,
    /// How far each is behind the best, as the upper half of its bits, which keeps the order.
    gaps: Vec<i32>,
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
        let room = scores.len() + BLOCK;
        if self.cells.len() < room {
            self.cells.resize(room, 0);
            self.gaps.resize(room, 0);
        }
        let (cells, gaps) = (&mut self.cells[..room], &mut self.gaps[..room]);
        let mut live = 0;
        for (first, scores) in (0..).step_by(FEW).zip(scores.chunks(FEW)) {
            let is_live = live_below(simd, scores, f64::INFINITY);
            if first == 0 && scores.len() < FEW && is_live.count_ones() as usize <= k {
                return;
            }
            for at in bits(is_live) {
                cells[live] = (first + at) as u16;
                gaps[live] = ((best - scores[at]).to_bits() >> 32) as i32 & i32::MAX;
                live += 1;
            }
        }
        if live <= k {
            return;
        }
        gaps[live..][..8].fill(i32::MAX);
        let losers = if live <= FEW { losers_by_counting(simd, gaps, live, k) } else { 0 };
        if losers.count_ones() as usize == live - k {
            return stepper.set_aside(bits(losers).map(|at| cells[at].into()));
        }
        // Of the cells that tie, the later ones stay.
        let order = |&a: &u16, &b: &u16| {
            let by_score = scores[usize::from(a)].partial_cmp(&scores[usize::from(b)]);
            by_score.filter(|order| order.is_ne()).unwrap_or(a.cmp(&b))
        };
        let (losers, ..) = cells[..live].select_nth_unstable_by(live - k, order);
        stepper.set_aside(losers.iter().map(|&cell| cell.into()));
    }
}

#[inline(always)]
fn keep_beam<S: Simd>(simd: S, stepper: &mut Stepper, margin: f64) {
    let least = stepper.best() - margin;
    for first in (0..stepper.columns.padded_newest().len()).step_by(FEW) {
        let scores = &stepper.columns.padded_newest()[first..];
        let losers = live_below(simd, &scores[..scores.len().min(FEW)], least);
        if losers != 0 {
            stepper.set_aside(bits(losers).map(|at| first + at));
        }
    }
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

/// A bit for each of the first `live` gaps that at least `k` of them are less than.
#[inline(always)]
fn losers_by_counting<S: Simd>(simd: S, gaps: &[i32], live: usize, k: usize) -> u64 {
    let mut losers = 0;
    for (index, block) in gaps.as_chunks::<BLOCK>().0[..live.div_ceil(BLOCK)].iter().enumerate() {
        let lanes = block.as_chunks::<8>().0;
        let [zero, one] = [i32x8::splat(simd, 0), i32x8::splat(simd, 1)];
        let mut better = [zero; BLOCK / 8];
        // A length in whole eights is easier for the processor to predict.
        for &gap in gaps.as_chunks::<8>().0[..live.div_ceil(8)].as_flattened() {
            for (count, own) in better.iter_mut().zip(lanes) {
                *count += i32x8::load_array_ref(simd, own).simd_gt(gap).select(one, zero);
            }
        }
        for (at, count) in better.into_iter().enumerate() {
            losers |= count.simd_ge(k as i32).to_bitmask() << (index * BLOCK + 8 * at);
        }
    }
    losers & u64::MAX >> (FEW - live)
}
