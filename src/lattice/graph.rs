//! The lattice that a caller fills.

use std::ops::Range;

use super::search::{Buffers, WithPairs};
use super::spans::{Span, SpanPath, Spans};
use crate::error::Result;
use crate::score::Score;
use crate::search::options::SearchOptions;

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
