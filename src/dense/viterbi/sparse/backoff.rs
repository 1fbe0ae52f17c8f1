//! The sparse step for a model with back-off transitions.
//!
//! A target's best offer is over a listed pair, or else from the source whose score plus factor is the
//! best. That source serves every target but those that it lists with less than backing off would give,
//! which a smoothed model has none of. Such a target takes the next best source that does not list it.

use crate::dense::tables::backoff::Backoff;
use crate::dense::tables::index::{Entry, State, lookup};
use crate::dense::tables::rows::Rows;
use crate::dense::tables::weights::Weights;
use crate::dense::viterbi::kernel::{above_floor, last_best};
use crate::score::{IMPOSSIBLE, larger};

/// A target with more listed sources has a bit for every state.
const LONG_ROW: usize = 64;

pub(super) struct Layout {
    factors: Backoff,
    /// By target, sorted. A weight at the floor is impossible here.
    sources: Rows<Entry>,
    /// By target: a bit for each source, or nothing if its list is short.
    bits: Rows<u64>,
    /// By source: whether it lists a pair with less than backing off would give.
    has_weak_pairs: Vec<bool>,
}

impl Layout {
    pub fn new(weights: &Weights, factors: &Backoff) -> Self {
        let rows = || weights.states().zip(weights.transitions.iter());
        let pairs = rows().flat_map(|(from, row)| {
            row.iter().map(move |&(to, weight)| (to.index(), (from, above_floor(weight))))
        });
        let sources = Rows::grouped(weights.state_count(), pairs);
        let mut bits = Rows::default();
        for row in sources.iter() {
            if row.len() <= LONG_ROW {
                bits.push([]);
                continue;
            }
            let words = bits.push(std::iter::repeat_n(0, weights.state_count().div_ceil(64)));
            row.iter().for_each(|(from, _)| words[from.index() / 64] |= 1 << (from.index() % 64));
        }
        let has_weak_pairs = rows()
            .map(|(from, row)| row.iter().any(|&(to, weight)| weight < factors.weight(from, to)))
            .collect();
        Self { factors: factors.clone(), sources, bits, has_weak_pairs }
    }

    #[inline(always)]
    fn listed(&self, from: State, to: State) -> Option<f64> {
        let word = self.bits.row(to.index()).get(from.index() / 64);
        word.is_none_or(|word| word >> (from.index() % 64) & 1 == 1)
            .then(|| lookup(self.sources.row(to.index()), from))?
    }

    #[inline(always)]
    pub fn weight(&self, from: State, to: State) -> f64 {
        self.listed(from, to).unwrap_or_else(|| self.factors.weight(from, to))
    }

    /// Makes `live` the live cells of a column, in the order that [`arrival`](Self::arrival) needs.
    pub fn rank(&self, cells: impl Iterator<Item = Entry>, live: &mut Vec<Entry>) {
        let half = |&(state, score): &Entry| score + self.factors.from[state.index()];
        live.clear();
        live.extend(cells.filter(|cell| cell.1 > IMPOSSIBLE));
        let (best, _) = last_best(live.iter().map(half).enumerate());
        match live.get(best) {
            Some(source) if self.has_weak_pairs[source.0.index()] => {
                live.sort_unstable_by(|a, b| half(b).total_cmp(&half(a)))
            }
            Some(_) => live.swap(0, best),
            None => {}
        }
    }

    /// The best offer to `target`. `scores` are those of `live`, by state.
    #[inline(always)]
    pub fn arrival(&self, target: State, live: &[Entry], scores: &[f64]) -> f64 {
        let row = self.sources.row(target.index());
        let listed = if row.len() > LONG_ROW.max(live.len()) {
            let offers =
                live.iter().filter_map(|&(from, score)| Some(score + self.listed(from, target)?));
            offers.fold(IMPOSSIBLE, larger)
        } else {
            row.iter().map(|&(from, weight)| scores[from.index()] + weight).fold(IMPOSSIBLE, larger)
        };
        let may_back_off = |&&(from, _): &&Entry| {
            !self.has_weak_pairs[from.index()] || self.listed(from, target).is_none()
        };
        let unlisted = live
            .iter()
            .find(may_back_off)
            .map(|&(from, score)| score + self.factors.weight(from, target));
        larger(listed, unlisted.unwrap_or(IMPOSSIBLE))
    }
}
