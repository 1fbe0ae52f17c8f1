//! The nodes of the exact trellis, and the transitions between two of its columns, both listed and
//! backed off.

use std::cmp::Reverse;

use crate::dense::tables::backoff::{ExclusiveTotals, Join};
use crate::dense::tables::index::State;
use crate::dense::tables::rows::ListedPairs;
use crate::dense::tables::weights::Weights;
use crate::score::{IMPOSSIBLE, Score, ScoreSum};
use crate::search::options::Floor;

/// A path's score under both floors at once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DualScore {
    pub score: Score,
    pub absorbed: f64,
}

impl DualScore {
    pub const EMPTY_PATH: DualScore = DualScore { score: Score::CERTAIN, absorbed: 0.0 };
    pub const NO_PATH: DualScore = DualScore { score: Score::IMPOSSIBLE, absorbed: IMPOSSIBLE };

    /// Adds a possible weight.
    #[inline]
    pub fn plus(self, weight: f64) -> DualScore {
        DualScore { score: self.score.plus(weight), absorbed: self.absorbed + weight }
    }

    /// The sort key of a path that is about to emit with weight `emission`. jieba adds it before
    /// it compares, and once it is the floor, that decides the ties.
    #[inline]
    pub fn rank(self, floor: Floor, emission: f64) -> Score {
        match floor {
            Floor::Count => self.score,
            Floor::Absorb => Score { hits: 0, finite: self.absorbed + emission },
        }
    }
}

/// A live state at one position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub state: State,
    /// The best predecessor's index in the previous column.
    pub back: u16,
    /// Whether it was pruned before the next step.
    pub pruned: bool,
    pub emission: f64,
    /// The best path that ends here.
    pub best: DualScore,
}

/// No method takes a transition from a source that was pruned.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edges {
    listed: ListedPairs,
    best: ExclusiveTotals<BestSources>,
    sums: ExclusiveTotals<Score>,
}

/// The candidates for the best back-off source of a target, each with its sort key.
#[derive(Clone, Copy, Debug)]
struct BestSources {
    by_score: Option<(Score, u16)>,
    /// An emission at the absorbing floor ties all the sources with the fewest hits, and the last wins.
    by_hits: Option<(Reverse<u64>, u16)>,
}

impl Join for BestSources {
    const ZERO: Self = Self { by_score: None, by_hits: None };

    fn join(self, other: Self) -> Self {
        Self {
            by_score: self.by_score.max(other.by_score),
            by_hits: self.by_hits.max(other.by_hits),
        }
    }
}

impl Edges {
    /// Calls `each(index in from, index in to, weight)` for the listed transitions, impossible ones
    /// too if the model backs off.
    #[inline]
    pub fn visit_listed(
        &mut self,
        weights: &Weights,
        from: &[Node],
        to: &[Node],
        each: impl FnMut(usize, usize, f64),
    ) {
        visit(&mut self.listed, weights, from, to, each);
    }

    /// Calls `each` likewise for some possible transitions, among which is the best into each target.
    #[inline]
    pub fn offer_best(
        &mut self,
        weights: &Weights,
        from: &[Node],
        to: &[Node],
        floor: Floor,
        mut each: impl FnMut(usize, usize, f64),
    ) {
        let Some(backoff) = &weights.backoff else {
            return self.visit_listed(weights, from, to, each);
        };
        let source = |(index, node): (usize, &Node)| match backoff.from[node.state.index()] {
            factor if node.pruned || factor == IMPOSSIBLE => BestSources::ZERO,
            factor => BestSources {
                by_score: Some((node.best.plus(factor).rank(floor, 0.0), index as u16)),
                by_hits: (floor == Floor::Absorb)
                    .then_some((Reverse(node.best.score.hits), index as u16)),
            },
        };
        self.best.reset(from.iter().enumerate().map(source), to.len());
        visit(&mut self.listed, weights, from, to, |source, target, weight| {
            self.best.leave_out(target, source);
            if weight != IMPOSSIBLE {
                each(source, target, weight);
            }
        });
        for (target, node) in
            to.iter().enumerate().filter(|(_, node)| backoff.to[node.state.index()] != IMPOSSIBLE)
        {
            let BestSources { by_score, by_hits } = self.best.get(target);
            for source in by_score
                .map(|best| best.1)
                .into_iter()
                .chain(by_hits.map(|best| best.1))
                .map(usize::from)
            {
                each(source, target, backoff.weight(from[source].state, node.state));
            }
        }
    }

    /// Adds to each target's sum the `values` of its sources, times their transitions.
    pub fn sum_forward(
        &mut self,
        weights: &Weights,
        from: &[Node],
        to: &[Node],
        values: &[Score],
        sums: &mut [ScoreSum],
    ) {
        let backoff = weights.backoff.as_ref();
        if let Some(backoff) = backoff {
            let half = |(node, &value): (&Node, &Score)| match node.pruned {
                true => Score::IMPOSSIBLE,
                false => value + Score::of(backoff.from[node.state.index()]),
            };
            self.sums.reset(from.iter().zip(values).map(half), to.len());
        }
        visit(&mut self.listed, weights, from, to, |source, target, weight| {
            backoff.inspect(|_| self.sums.leave_out(target, source));
            sums[target].add(values[source] + Score::of(weight));
        });
        let Some(backoff) = backoff else { return };
        for (target, (sum, node)) in sums.iter_mut().zip(to).enumerate() {
            sum.add(self.sums.get(target) + Score::of(backoff.to[node.state.index()]));
        }
    }

    /// Adds to each source's sum the emissions and `values` of its targets, times their transitions.
    pub fn sum_backward(
        &mut self,
        weights: &Weights,
        from: &[Node],
        to: &[Node],
        values: &[Score],
        sums: &mut [ScoreSum],
    ) {
        let through = |target: usize, weight: f64| {
            Score::of(weight) + Score::of(to[target].emission) + values[target]
        };
        let backoff = weights.backoff.as_ref();
        if let Some(backoff) = backoff {
            let halves =
                (0..to.len()).map(|target| through(target, backoff.to[to[target].state.index()]));
            self.sums.reset(halves, from.len());
        }
        visit(&mut self.listed, weights, from, to, |source, target, weight| {
            backoff.inspect(|_| self.sums.leave_out(source, target));
            sums[source].add(through(target, weight));
        });
        let Some(backoff) = backoff else { return };
        for (source, (sum, node)) in
            sums.iter_mut().zip(from).enumerate().filter(|(_, (_, node))| !node.pruned)
        {
            sum.add(self.sums.get(source) + Score::of(backoff.from[node.state.index()]));
        }
    }
}

#[inline]
fn visit(
    listed: &mut ListedPairs,
    weights: &Weights,
    from: &[Node],
    to: &[Node],
    each: impl FnMut(usize, usize, f64),
) {
    let sources = from
        .iter()
        .enumerate()
        .filter(|(_, node)| !node.pruned)
        .map(|(index, node)| (index, node.state));
    listed.visit(&weights.transitions, sources, to, |node| node.state, each);
}
