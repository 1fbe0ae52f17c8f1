//! The questions that a lattice answers.

use std::borrow::Cow;
use std::fmt;

use super::best::{BestSuffixes, Step, without_pairs};
use super::n_best::SpanGraph;
use super::path::SpanPath;
use super::spans::{Span, Spans};
use super::suffixes::{Best, Edges, PairScore, PlainBest, Sum};
use super::sums::Sums;
use crate::error::{Result, error};
use crate::score::{MIN_FLOAT, Score};
use crate::search::options::{Floor, SearchOptions};
use crate::search::ranking::Ranking;

/// Each search's scratch space.
#[derive(Clone, Debug, Default)]
pub(super) struct Buffers {
    steps: Vec<Step>,
    plain: BestSuffixes<f64>,
    exact: BestSuffixes<Score>,
    sums: Sums,
    chosen: Vec<u32>,
}

impl Buffers {
    /// The graph that [`WithPairs::n_best`] has prepared.
    pub fn ranked<'a, L, F>(&'a self, edges: Edges<'a, L, F>, floor: Floor) -> SpanGraph<'a, L, F> {
        SpanGraph { edges, arithmetic: Best(floor), suffixes: &self.exact.suffixes.by_span }
    }
}

/// A lattice with a score for each pair of neighbours. Made by
/// [`Lattice::with_pairs`](super::Lattice::with_pairs).
///
/// Each method is its namesake on [`Lattice`](super::Lattice), in time that is linear in the pairs.
#[must_use]
pub struct WithPairs<'a, L, F> {
    pub(super) spans: &'a mut Spans<L>,
    pub(super) buffers: &'a mut Buffers,
    pub(super) options: &'a SearchOptions,
    pub(super) pairs: Option<F>,
}

impl<'a, L, F: Fn(Option<&L>, Option<&L>) -> f64> WithPairs<'a, L, F> {
    /// The best path.
    #[inline]
    pub fn best(self) -> Result<SpanPath<'a, L>> {
        self.check()?;
        let Self { spans, buffers, options, pairs } = self;
        let Buffers { steps, plain, exact, chosen, .. } = buffers;
        // No sum of weights above the floor comes near it, nor does any sum with it come back.
        let is_clear = |total: f64| total > MIN_FLOAT / 2.0;
        let unpaired = pairs.is_none().then(|| {
            spans.sort();
            without_pairs(spans, steps, chosen)
        });
        if let Some(finite) = unpaired.filter(|&total| is_clear(total)) {
            let score = Score { hits: 0, finite };
            return Ok(SpanPath { all: &spans.all, chosen: Cow::Borrowed(chosen), score });
        }
        spans.index();
        let edges = Edges::new(spans, pairs);
        let finite = unpaired.unwrap_or_else(|| plain.fill(PlainBest, &edges, options));
        let score = if is_clear(finite) {
            edges.check_weights()?;
            plain.trace(PlainBest, &edges, chosen);
            Score { hits: 0, finite }
        } else {
            check_total(&edges, exact.fill(Best(options.floor), &edges, options))?;
            exact.trace(Best(options.floor), &edges, chosen);
            edges.score(chosen)
        };
        Ok(SpanPath { all: &edges.spans.all, chosen: Cow::Borrowed(chosen), score })
    }

    /// Every path, best first, each found when it is asked for.
    pub fn n_best(self) -> Result<impl Iterator<Item = SpanPath<'a, L>>> {
        self.check()?;
        let Self { spans, buffers, options, pairs } = self;
        spans.sort();
        let same_start = |a: &Span<L>, b: &Span<L>| a.range().start == b.range().start;
        spans
            .all
            .chunk_by_mut(same_start)
            .for_each(|group| group.sort_by_key(|span| span.range().end));
        spans.index();
        let edges = Edges::new(spans, pairs);
        check_total(&edges, buffers.exact.fill(Best(options.floor), &edges, options))?;
        let graph = buffers.ranked(edges, options.floor);
        let mut ranking = Ranking::default();
        Ok(std::iter::from_fn(move || graph.next_path(&mut ranking)))
    }

    /// The total over all paths.
    pub fn total(self) -> Result<Score> {
        Ok(self.add_up(Sum { temperature: 1.0 })?.2)
    }

    /// Each span with its posterior.
    pub fn posteriors(self) -> Result<impl ExactSizeIterator<Item = (&'a Span<L>, f64)>> {
        let sum = Sum { temperature: 1.0 };
        let (edges, buffers, _) = self.add_up(sum)?;
        buffers.sums.fill_posteriors(sum, &edges);
        let posteriors = buffers.sums.posteriors.iter().map(|posterior| posterior.min(1.0));
        Ok(edges.spans.all.iter().zip(posteriors))
    }

    /// A path drawn at random.
    pub fn sample(self, temperature: f64, seed: u64) -> Result<SpanPath<'a, L>> {
        if !(1e-100..=f64::INFINITY).contains(&temperature) {
            return Err(error!(
                InvalidOption,
                "the temperature must be 1e-100 or more, not {temperature:?}"
            ));
        }
        let sum = Sum { temperature };
        let (edges, Buffers { sums, chosen, .. }, _) = self.add_up(sum)?;
        sums.sample(sum, &edges, seed, chosen);
        Ok(SpanPath {
            all: &edges.spans.all,
            score: edges.score(chosen),
            chosen: Cow::Borrowed(chosen),
        })
    }

    #[inline]
    fn check(&self) -> Result<()> {
        self.options.validate()?;
        self.spans.check_memory(self.spans.all.len(), self.options)
    }

    /// Sums over the paths that pruning leaves.
    fn add_up(self, sum: Sum) -> Result<(Edges<'a, L, F>, &'a mut Buffers, Score)> {
        self.check()?;
        let Self { spans, buffers, options, pairs } = self;
        spans.index();
        let edges = Edges::new(spans, pairs);
        let prunes = options.prunes(spans.all.len());
        if prunes {
            buffers.exact.fill(Best(Floor::Count), &edges, options);
        }
        let total = buffers.sums.suffixes.fill(sum, &edges, |first, totals| {
            let best = if prunes { &buffers.exact.suffixes.by_span[first..] } else { &[] };
            let pruned = totals.iter_mut().zip(best).filter(|(_, best)| !best.is_possible());
            pruned.for_each(|(total, _)| *total = Score::IMPOSSIBLE);
        });
        check_total(&edges, total)?;
        Ok((edges, buffers, total))
    }
}

fn check_total<L>(edges: &Edges<L, impl PairScore<L>>, total: Score) -> Result<()> {
    edges.check_weights()?;
    if total.is_possible() { Ok(()) } else { Err(edges.no_path()) }
}

impl<L, F> fmt::Debug for WithPairs<'_, L, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WithPairs").field("spans", &self.spans.all.len()).finish_non_exhaustive()
    }
}
