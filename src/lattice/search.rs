//! The lattice that a caller fills, and its searches: the best path, n-best paths, sums and samples.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use super::beam::Beam;
use super::best::{BestSuffixes, Step, without_pairs};
use super::n_best::SpanGraph;
use super::spans::{Span, SpanPath, Spans};
use super::suffixes::{Best, Edges, PairScore, PlainBest, Sum};
use super::sums::{PairCache, Sums};
use crate::error::{Result, error};
use crate::score::{MIN_FLOAT, Score};
use crate::search::options::{Floor, SearchOptions};
use crate::search::ranking::Ranking;

/// Overlapping spans with labels of type `L`, among which a path is chosen.
///
/// Keep one for each thread, and [`reset`](Self::reset) it for each input. Once it is warm, only
/// [`n_best`](Self::n_best) allocates. [The module](super) has the rules.
///
/// ```
/// use hmmkit::lattice::Lattice;
///
/// let mut lattice = Lattice::new();
/// lattice.reset("unhappy".len());
/// for (range, label, score) in [(0..2, "un", -2.0), (2..7, "happy", -3.0), (0..7, "unhappy", -6.0)] {
///     lattice.push(range, label, score)?;
/// }
/// let path = lattice.best()?;
/// assert!(path.spans().map(|span| *span.label()).eq(["un", "happy"]));
/// assert_eq!(path.score().log_prob(), -5.0);
///
/// // A cost between any two pieces changes the answer.
/// let path = lattice.with_pairs(|left, right| left.and(right).map_or(0.0, |_| -2.0)).best()?;
/// assert_eq!(path.spans().len(), 1);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Lattice<L> {
    spans: Spans<L>,
    buffers: Buffers,
    options: SearchOptions,
}

type NoPairs<L> = fn(Option<&L>, Option<&L>) -> f64;

impl<L> Default for Lattice<L> {
    fn default() -> Self {
        Self { spans: Spans::new(), buffers: Buffers::default(), options: SearchOptions::new() }
    }
}

impl<L> Lattice<L> {
    /// A lattice of no positions, with the default options. Making one allocates nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets top-K, the beam, the floor and the memory limit.
    #[must_use]
    pub fn with_options(self, options: SearchOptions) -> Self {
        Self { options, ..self }
    }

    /// Drops every span, and sets the length. Positions may count bytes, characters or anything
    /// else; not every one needs a span that starts there.
    #[inline]
    pub fn reset(&mut self, len: usize) {
        self.spans.reset(len);
    }

    /// Adds a span. They may come in any order, though in order of their start is quickest.
    ///
    /// An empty, reversed or out-of-range span and a score of NaN are errors, and add nothing.
    #[inline]
    pub fn push(&mut self, range: Range<usize>, label: L, score: f64) -> Result<()> {
        self.spans.push(range, label, score, &self.options)
    }

    /// Adds `score(left, right)` for each two neighbours of a path. Before the first span `left`
    /// is `None`, and after the last `right` is.
    #[inline]
    pub fn with_pairs<F: Fn(Option<&L>, Option<&L>) -> f64>(
        &mut self,
        score: F,
    ) -> WithPairs<'_, L, F> {
        self.search(Some(score))
    }

    /// The best path. A gap is a [`NoPath`](crate::ErrorKind::NoPath) error, whose position is
    /// the furthest that any path gets.
    #[inline]
    pub fn best(&mut self) -> Result<SpanPath<'_, L>> {
        self.search(None::<NoPairs<L>>).best()
    }

    /// Every path, best first, each found when it is asked for. The first is
    /// [`best`](Self::best)'s.
    pub fn n_best(&mut self) -> Result<impl Iterator<Item = SpanPath<'_, L>>> {
        self.search(None::<NoPairs<L>>).n_best()
    }

    /// The total over all the paths with the fewest floor hits.
    pub fn total(&mut self) -> Result<Score> {
        self.search(None::<NoPairs<L>>).total()
    }

    /// Each span, in order of its start, with the probability that a path takes it.
    pub fn posteriors(&mut self) -> Result<impl ExactSizeIterator<Item = (&Span<L>, f64)>> {
        self.search(None::<NoPairs<L>>).posteriors()
    }

    /// A path drawn with a probability in proportion to `exp(score / temperature)`. The same seed
    /// draws the same path.
    ///
    /// This is SentencePiece's subword regularisation, whose `alpha` is one over the temperature.
    pub fn sample(&mut self, temperature: f64, seed: u64) -> Result<SpanPath<'_, L>> {
        self.search(None::<NoPairs<L>>).sample(temperature, seed)
    }

    #[inline]
    fn search<F>(&mut self, pairs: Option<F>) -> WithPairs<'_, L, F> {
        WithPairs {
            spans: &mut self.spans,
            buffers: &mut self.buffers,
            options: &self.options,
            pairs,
        }
    }
}

/// Each search's scratch space.
#[derive(Clone, Debug, Default)]
struct Buffers {
    steps: Vec<Step>,
    plain: BestSuffixes<f64>,
    exact: BestSuffixes<Score>,
    sums: Sums,
    beam: Beam,
    cache: PairCache,
    chosen: Vec<u32>,
}

/// A lattice with a score for each pair of neighbours. Made by
/// [`Lattice::with_pairs`].
///
/// Each method is like that of the same name on [`Lattice`], in time that is linear
/// in the pairs.
#[must_use]
pub struct WithPairs<'a, L, F> {
    spans: &'a mut Spans<L>,
    buffers: &'a mut Buffers,
    options: &'a SearchOptions,
    pairs: Option<F>,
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
        let Self { spans, buffers: Buffers { exact, sums, beam, cache, .. }, options, pairs } =
            self;
        spans.index();
        let spans = &*spans;
        let pairs = pairs.map(|pairs| cache.over(spans, options, pairs));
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
