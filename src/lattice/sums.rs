//! What follows from the sums over all paths: posteriors and samples.
//!
//! Given those sums, each span's share of what can follow its left neighbour is the probability
//! that a path takes it next.

use std::cell::Cell;

use super::spans::{Span, Spans};
use super::suffixes::{Edges, PairScore, Suffixes, Sum, end_of};
use crate::score::Score;
use crate::search::options::SearchOptions;

#[derive(Clone, Debug, Default)]
pub(super) struct Sums {
    pub suffixes: Suffixes<Score>,
    /// By span.
    pub posteriors: Vec<f64>,
    /// Without pairs: the probability of a boundary at each position.
    boundaries: Vec<f64>,
}

impl Sums {
    /// Computes the posteriors, by propagating each span's probability to its successors.
    pub fn fill_posteriors<L>(&mut self, sum: Sum, edges: &Edges<L, impl PairScore<L>>) {
        let Self { suffixes: Suffixes { by_span, by_position }, posteriors, boundaries } = self;
        let all = &edges.spans.all;
        posteriors.clear();
        posteriors.resize(all.len(), 0.0);
        if edges.has_pairs() {
            for at in [None].into_iter().chain((0..all.len()).map(Some)) {
                let left = at.map(|at| &all[at]);
                let mass = at.map_or(1.0, |at| posteriors[at]);
                if mass > 0.0 {
                    shares(sum, edges, left, by_span)
                        .for_each(|(next, share)| posteriors[next] += mass * share);
                }
            }
            return;
        }
        boundaries.clear();
        boundaries.resize(edges.spans.len + 1, 0.0);
        boundaries[0] = 1.0;
        for ((span, suffix), posterior) in all.iter().zip(by_span.iter()).zip(posteriors) {
            let range = span.range();
            if suffix.is_possible() {
                *posterior = boundaries[range.start] * suffix.share_of(by_position[range.start]);
                boundaries[range.end] += *posterior;
            }
        }
    }

    /// Draws a path, of which there must be one.
    pub fn sample<L>(
        &self,
        sum: Sum,
        edges: &Edges<L, impl PairScore<L>>,
        mut seed: u64,
        chosen: &mut Vec<u32>,
    ) {
        let mut left = None;
        chosen.clear();
        while end_of(left) < edges.spans.len {
            let mut point = next_uniform(&mut seed);
            let mut picked = None;
            for (at, share) in shares(sum, edges, left, &self.suffixes.by_span) {
                (picked, point) = (Some(at), point - share);
                if point < 0.0 {
                    break;
                }
            }
            let Some(at) = picked else { return };
            chosen.push(at as u32);
            left = Some(&edges.spans.all[at]);
        }
    }
}

/// The spans that a path may take after `left`, each with its probability.
fn shares<L>(
    sum: Sum,
    edges: &Edges<L, impl PairScore<L>>,
    left: Option<&Span<L>>,
    suffixes: &[Score],
) -> impl Iterator<Item = (usize, f64)> {
    let total = edges.onward(sum, left, suffixes);
    edges
        .suffixes_after(sum, left, suffixes)
        .filter(|(_, suffix)| suffix.is_possible())
        .map(move |(at, suffix)| (at, suffix.share_of(total)))
        .filter(|&(_, share)| share > 0.0)
}

/// Steele, Lea and Flood's SplitMix64, since the core build has no crate for random numbers.
fn next_uniform(state: &mut u64) -> f64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ *state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((mixed ^ mixed >> 31) >> 11) as f64 / (1_u64 << 53) as f64
}

/// A cache of the caller's pair scores, for a search that makes several passes.
///
/// It has a row for the start of the lattice, and then one for each span. A row has a cell for each span that
/// may follow, or one for the end of the lattice.
#[derive(Clone, Debug, Default)]
pub(super) struct PairCache {
    starts: Vec<usize>,
    /// NaN until the caller is asked. There are none if they would pass the memory limit.
    weights: Vec<f64>,
}

impl PairCache {
    /// `pairs`, asked once for each pair of the indexed `spans`.
    pub fn over<'a, L>(
        &'a mut self,
        spans: &'a Spans<L>,
        options: &SearchOptions,
        pairs: impl PairScore<L>,
    ) -> impl PairScore<L> {
        let ends = [0].into_iter().chain(spans.all.iter().map(|span| span.range().end));
        let mut len = 0;
        self.starts.clear();
        self.starts.extend(ends.map(|end| {
            let start = len;
            len += spans.starting_at(end).len().max(1);
            start
        }));
        self.weights.clear();
        if options.allows_trellis(len as u64 * size_of::<f64>() as u64) {
            self.weights.resize(len, f64::NAN);
        }
        let starts = &self.starts[..];
        let weights = Cell::from_mut(&mut self.weights[..]).as_slice_of_cells();
        move |left: Option<&L>, right: Option<&L>| {
            let row = left.map_or(0, |left| 1 + spans.index_of(left));
            let cell = right.map_or(0, |right| {
                let index = spans.index_of(right);
                index - spans.starting_at(spans.all[index].range().start).start
            });
            let Some(known) = weights.get(starts[row] + cell) else { return pairs(left, right) };
            if known.get().is_nan() {
                known.set(pairs(left, right));
            }
            known.get()
        }
    }
}
