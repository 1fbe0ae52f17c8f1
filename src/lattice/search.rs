//! Searches over a lattice: the best path, n-best paths, sums and samples.

use std::borrow::Cow;
use std::fmt;

use super::beam::Beam;
use super::best::{BestSuffixes, Step, without_pairs};
use super::n_best::SpanGraph;
use super::spans::{Span, SpanPath, Spans};
use super::suffixes::{Best, Edges, PairScore, PlainBest, Sum};
use super::sums::{Memo, Sums};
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
    beam: Beam,
    memo: Memo,
    chosen: Vec<u32>,
}

/// A lattice with a score for each pair of neighbours. Made by
/// [`Lattice::with_pairs`](super::Lattice::with_pairs).
///
/// Each method is like that of the same name on [`Lattice`](super::Lattice), in time that is linear
/// in the pairs.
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
        let Buffers { steps, plain, exact, chosen, beam, .. } = buffers;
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
        let edges = pruned(Edges::new(spans, pairs), options.floor, options, beam);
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
        let Buffers { exact, beam, .. } = buffers;
        let edges = pruned(Edges::new(spans, pairs), options.floor, options, beam);
        let arithmetic = Best(options.floor);
        check_total(&edges, exact.fill(arithmetic, &edges, options))?;
        let graph = SpanGraph { edges, arithmetic, suffixes: &exact.suffixes.by_span };
        let mut ranking = Ranking::default();
        Ok(std::iter::from_fn(move || graph.next_path(&mut ranking)))
    }

    /// The total over all paths.
    pub fn total(self) -> Result<Score> {
        self.check()?;
        let Self { spans, buffers: Buffers { exact, sums, beam, .. }, options, pairs } = self;
        spans.index();
        let edges = pruned(Edges::new(spans, pairs), Floor::Count, options, beam);
        add_up(Sum { temperature: 1.0 }, &edges, options, exact, sums)
    }

    /// Each span with its posterior. The score of a pair is asked for once, unless keeping them all would
    /// pass the memory limit.
    pub fn posteriors(self) -> Result<impl ExactSizeIterator<Item = (&'a Span<L>, f64)>> {
        let sum = Sum { temperature: 1.0 };
        self.check()?;
        let Self { spans, buffers: Buffers { exact, sums, beam, memo, .. }, options, pairs } = self;
        spans.index();
        let spans = &*spans;
        let pairs = pairs.map(|pairs| memo.over(spans, options, pairs));
        let edges = pruned(Edges::new(spans, pairs), Floor::Count, options, beam);
        add_up(sum, &edges, options, exact, sums)?;
        sums.fill_posteriors(sum, &edges);
        Ok(spans.all.iter().zip(sums.posteriors.iter().map(|posterior| posterior.min(1.0))))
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
        self.check()?;
        let Self { spans, buffers: Buffers { exact, sums, beam, chosen, .. }, options, pairs } =
            self;
        spans.index();
        let spans = &*spans;
        let edges = pruned(Edges::new(spans, pairs), Floor::Count, options, beam);
        add_up(sum, &edges, options, exact, sums)?;
        sums.sample(sum, &edges, seed, chosen);
        Ok(SpanPath { all: &spans.all, score: edges.score(chosen), chosen: Cow::Borrowed(chosen) })
    }

    #[inline]
    fn check(&self) -> Result<()> {
        self.options.validate()?;
        self.spans.check_memory(self.spans.all.len(), self.options)
    }
}

/// Sums over the paths that pruning leaves. Without pairs, that goes by the best suffixes in `exact`.
fn add_up<L>(
    sum: Sum,
    edges: &Edges<L, impl PairScore<L>>,
    options: &SearchOptions,
    exact: &mut BestSuffixes<Score>,
    sums: &mut Sums,
) -> Result<Score> {
    let prunes = !edges.has_pairs() && options.prunes(edges.spans.all.len());
    if prunes {
        exact.fill(Best(Floor::Count), edges, options);
    }
    let total = sums.suffixes.fill(sum, edges, |first, totals| {
        let best = if prunes { &exact.suffixes.by_span[first..] } else { &[] };
        let pruned = totals.iter_mut().zip(best).filter(|(_, best)| !best.is_possible());
        pruned.for_each(|(total, _)| *total = Score::IMPOSSIBLE);
    });
    check_total(edges, total).map(|()| total)
}

#[inline]
fn pruned<'a, L, F: PairScore<L>>(
    mut edges: Edges<'a, L, F>,
    floor: Floor,
    options: &SearchOptions,
    beam: &'a mut Beam,
) -> Edges<'a, L, F> {
    beam.run(Best(floor), &edges, options);
    edges.prefixes = &beam.prefixes;
    edges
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
