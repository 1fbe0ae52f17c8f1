//! The best path: find each span's best suffix, and then follow those from the start.
//!
//! Without scores for pairs, what follows a span depends only on where it ends. One best suffix for
//! each position is then enough, as in jieba's route through its graph of words.

use std::hint::select_unpredictable;

use super::spans::Spans;
use super::suffixes::{Arithmetic, Edges, PairScore, Suffixes, end_of, prune};
use crate::score::{IMPOSSIBLE, Score};
use crate::search::options::SearchOptions;

/// The best suffix from a position: its total, and its first span with where that ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    total: f64,
    span: u32,
    end: u32,
}

/// The best path by plain sums, for sorted spans whose pairs have no scores. It needs no index, and
/// does not branch on the scores. Pruning would always keep this path.
#[inline]
pub(super) fn without_pairs<L>(
    spans: &Spans<L>,
    steps: &mut Vec<Step>,
    chosen: &mut Vec<u32>,
) -> f64 {
    steps.clear();
    steps.resize(spans.len + 1, Step { total: IMPOSSIBLE, span: 0, end: 0 });
    steps[spans.len].total = 0.0;
    for (at, span) in spans.all.iter().enumerate().rev() {
        let range = span.range();
        let total = span.score() + steps[range.end].total;
        let offer = Step { total, span: at as u32, end: range.end as u32 };
        let best = &mut steps[range.start];
        let wins = (total > best.total) | (total == best.total) & (offer.end > best.end);
        *best = select_unpredictable(wins, offer, *best);
    }
    chosen.clear();
    let mut position = if steps[0].total > IMPOSSIBLE { 0 } else { spans.len };
    while position < spans.len {
        chosen.push(steps[position].span);
        position = steps[position].end as usize;
    }
    steps[0].total
}

/// The best suffixes in one arithmetic, and the space that pruning them takes.
#[derive(Clone, Debug, Default)]
pub(super) struct BestSuffixes<T> {
    pub suffixes: Suffixes<T>,
    ranks: Vec<(Score, (usize, usize))>,
}

impl<T: Copy> BestSuffixes<T> {
    /// Returns the total of the best path.
    #[inline(always)]
    pub fn fill<L, A: Arithmetic<Total = T>>(
        &mut self,
        arithmetic: A,
        edges: &Edges<L, impl PairScore<L>>,
        options: &SearchOptions,
    ) -> T {
        self.suffixes.fill(arithmetic, edges, |first, totals| {
            if !edges.has_pairs() && options.prunes(totals.len()) {
                prune::<L, A>(options, &edges.spans.all[first..], totals, &mut self.ranks);
            }
        })
    }

    /// Reads the best path, which must exist.
    pub fn trace<L, A: Arithmetic<Total = T>>(
        &self,
        arithmetic: A,
        edges: &Edges<L, impl PairScore<L>>,
        chosen: &mut Vec<u32>,
    ) {
        let all = &edges.spans.all;
        let mut left = None;
        chosen.clear();
        while end_of(left) < edges.spans.len {
            let mut at = 0;
            let mut best = (Score::IMPOSSIBLE, 0);
            for (next, total) in edges.suffixes_after(arithmetic, left, &self.suffixes.by_span) {
                let key = (A::rank(total), all[next].range().end);
                (at, best) = select_unpredictable(key >= best, (next, key), (at, best));
            }
            if best.1 == 0 {
                return;
            }
            chosen.push(at as u32);
            left = Some(&all[at]);
        }
    }
}
