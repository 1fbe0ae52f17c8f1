//! The one pass under every search of a lattice: dynamic programming from its end to its start.
//!
//! A span's *suffix* is the total of the paths from the span's start, through it, to the end: its
//! own score, plus the joined suffixes of the spans that can follow it. Those start later, so they
//! are already known. The [`Arithmetic`] is a semiring. Joining by maximum gives the best suffix, as
//! in Viterbi, and joining by sum gives the backward algorithm.

use std::cell::Cell;

use super::spans::{Span, Spans};
use crate::error::{Error, Result, error};
use crate::limits::MAX_LOG_WEIGHT;
use crate::score::{IMPOSSIBLE, MIN_FLOAT, Scale, Score, ScoreSum, larger};
use crate::search::options::{Floor, SearchOptions};

/// The caller's score for two neighbours. `None` is the edge of the lattice.
pub(super) trait PairScore<L>: Fn(Option<&L>, Option<&L>) -> f64 {}

impl<L, F: Fn(Option<&L>, Option<&L>) -> f64> PairScore<L> for F {}

/// How weights add up along a path, and how paths that meet are joined.
pub(super) trait Arithmetic: Copy {
    type Total: Copy;
    const EMPTY_PATH: Self::Total;
    const NO_PATH: Self::Total;

    fn plus(self, total: Self::Total, weight: f64) -> Self::Total;

    fn join(totals: impl Iterator<Item = Self::Total>) -> Self::Total;

    fn rank(total: Self::Total) -> Score;
}

/// The best path by plain sums. It is the true one unless it touches the floor.
#[derive(Clone, Copy)]
pub(super) struct PlainBest;

impl Arithmetic for PlainBest {
    type Total = f64;
    const EMPTY_PATH: f64 = 0.0;
    const NO_PATH: f64 = IMPOSSIBLE;

    #[inline(always)]
    fn plus(self, total: f64, weight: f64) -> f64 {
        total + weight
    }

    #[inline(always)]
    fn join(totals: impl Iterator<Item = f64>) -> f64 {
        // A `fold` stays out of line, where each span pays for a call.
        let mut best = IMPOSSIBLE;
        for total in totals {
            best = larger(total, best);
        }
        best
    }

    #[inline(always)]
    fn rank(finite: f64) -> Score {
        Score { hits: 0, finite }
    }
}

/// The best path, with the floor counted or absorbed.
#[derive(Clone, Copy)]
pub(super) struct Best(pub Floor);

impl Arithmetic for Best {
    type Total = Score;
    const EMPTY_PATH: Score = Score::CERTAIN;
    const NO_PATH: Score = Score::IMPOSSIBLE;

    #[inline]
    fn plus(self, total: Score, weight: f64) -> Score {
        total
            + match self.0 {
                Floor::Count => Score::of(weight),
                Floor::Absorb => Score { hits: 0, finite: Scale::Log.log_weight(weight) },
            }
    }

    #[inline]
    fn join(totals: impl Iterator<Item = Score>) -> Score {
        totals.max().unwrap_or(Score::IMPOSSIBLE)
    }

    fn rank(total: Score) -> Score {
        total
    }
}

/// The sum over the paths with the fewest floor hits, each score divided by a temperature.
#[derive(Clone, Copy)]
pub(super) struct Sum {
    pub temperature: f64,
}

impl Arithmetic for Sum {
    type Total = Score;
    const EMPTY_PATH: Score = Score::CERTAIN;
    const NO_PATH: Score = Score::IMPOSSIBLE;

    #[inline]
    fn plus(self, total: Score, weight: f64) -> Score {
        if weight > MIN_FLOAT {
            total.shifted(weight / self.temperature)
        } else {
            total + Score::of(weight)
        }
    }

    #[inline]
    fn join(totals: impl Iterator<Item = Score>) -> Score {
        ScoreSum::of(totals)
    }

    fn rank(total: Score) -> Score {
        total
    }
}

/// Indexed spans, and the scores of their pairs if there are any.
pub(super) struct Edges<'a, L, F> {
    pub spans: &'a Spans<L>,
    pairs: Option<F>,
    /// Where a pair's score was not a valid one, and that score.
    invalid: Cell<Option<(usize, f64)>>,
    /// By span, if a beam has run: impossible for those that it set aside.
    pub prefixes: &'a [Score],
}

impl<'a, L, F: PairScore<L>> Edges<'a, L, F> {
    pub fn new(spans: &'a Spans<L>, pairs: Option<F>) -> Self {
        Self { spans, pairs, invalid: Cell::new(None), prefixes: &[] }
    }

    pub fn has_pairs(&self) -> bool {
        self.pairs.is_some()
    }

    /// The score of two neighbours. An invalid one counts as impossible until it is reported.
    #[inline(always)]
    pub fn weight(&self, left: Option<&Span<L>>, right: Option<&Span<L>>) -> f64 {
        let Some(pairs) = &self.pairs else { return 0.0 };
        let weight = pairs(left.map(Span::label), right.map(Span::label));
        if weight <= MAX_LOG_WEIGHT {
            return weight;
        }
        self.refuse(end_of(left), weight)
    }

    #[cold]
    fn refuse(&self, position: usize, weight: f64) -> f64 {
        self.invalid.set(Some((position, weight)));
        IMPOSSIBLE
    }

    pub fn check_weights(&self) -> Result<()> {
        let Some((position, weight)) = self.invalid.get() else { return Ok(()) };
        let objection = Scale::Log.objection(weight).unwrap_or_default();
        let error =
            error!(InvalidInput, "position {position}: a pair's score {weight:?} is {objection}");
        Err(error.at_position(position))
    }

    /// Each span that can follow `left`, by its index, with its suffix plus the score of the pair.
    #[inline(always)]
    pub fn suffixes_after<A: Arithmetic>(
        &self,
        arithmetic: A,
        left: Option<&Span<L>>,
        suffixes: &[A::Total],
    ) -> impl Iterator<Item = (usize, A::Total)> {
        let indices = self.spans.starting_at(end_of(left));
        let first = indices.start;
        let next = &self.spans.all[indices.clone()];
        let suffixes = &suffixes[indices];
        let mut at = 0;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                while !A::rank(*suffixes.get(at)?).is_possible() {
                    at += 1;
                }
                let total = arithmetic.plus(suffixes[at], self.weight(left, Some(next.get(at)?)));
                at += 1;
                Some((first + at - 1, total))
            },
        )
    }

    /// The total of all that can follow `left`.
    #[inline(always)]
    pub fn onward<A: Arithmetic>(
        &self,
        arithmetic: A,
        left: Option<&Span<L>>,
        suffixes: &[A::Total],
    ) -> A::Total {
        match left {
            None if self.spans.len == 0 => A::EMPTY_PATH,
            _ if end_of(left) == self.spans.len => {
                arithmetic.plus(A::EMPTY_PATH, self.weight(left, None))
            }
            _ => A::join(self.suffixes_after(arithmetic, left, suffixes).map(|(_, total)| total)),
        }
    }

    /// The score of a whole path.
    pub fn score(&self, chosen: &[u32]) -> Score {
        let mut total = Score::CERTAIN;
        let mut right = None;
        for span in chosen.iter().rev().map(|&at| &self.spans.all[at as usize]) {
            total = total + Score::of(self.weight(Some(span), right)) + Score::of(span.score());
            right = Some(span);
        }
        right.map_or(total, |first| total + Score::of(self.weight(None, Some(first))))
    }

    /// The error for a lattice in which a search has found no path.
    #[cold]
    pub fn no_path(&self) -> Error {
        let all = &self.spans.all;
        let mut is_reached = vec![false; all.len()];
        let mut is_position_reached = vec![false; self.spans.len + 1];
        let mut furthest = 0;
        let mut can_end = false;
        for at in [None].into_iter().chain((0..all.len()).map(Some)) {
            let left = at.map(|at| &all[at]);
            if at.is_some_and(|at| !is_reached[at] || all[at].score() == IMPOSSIBLE) {
                continue;
            }
            let end = end_of(left);
            furthest = furthest.max(end);
            can_end |= end == self.spans.len && self.weight(left, None) > IMPOSSIBLE;
            if !std::mem::replace(&mut is_position_reached[end], true) || self.has_pairs() {
                for next in self.spans.starting_at(end) {
                    is_reached[next] |= self.weight(left, Some(&all[next])) > IMPOSSIBLE;
                }
            }
        }
        if can_end {
            return error!(PrunedAway, "pruning left no path; keep more spans");
        }
        error!(NoPath, "no path: none gets further than position {furthest}").at_position(furthest)
    }
}

#[inline(always)]
pub(super) fn end_of<L>(span: Option<&Span<L>>) -> usize {
    span.map_or(0, |span| span.range().end)
}

#[derive(Clone, Debug, Default)]
pub(super) struct Suffixes<T> {
    pub by_span: Vec<T>,
    /// The totals of the spans that start at each position, joined. Only without pairs, where they
    /// spare each span a look at all that follow it.
    pub by_position: Vec<T>,
}

impl<T: Copy> Suffixes<T> {
    /// Runs the pass, and returns the total of the whole lattice. `prune` may take paths away from
    /// the spans of a position, given the index of the first span and their totals.
    #[inline(always)]
    pub fn fill<L, A: Arithmetic<Total = T>>(
        &mut self,
        arithmetic: A,
        edges: &Edges<L, impl PairScore<L>>,
        mut prune: impl FnMut(usize, &mut [T]),
    ) -> T {
        let Self { by_span, by_position } = self;
        let spans = edges.spans;
        by_span.resize(spans.all.len(), A::NO_PATH);
        by_position.clear();
        if !edges.has_pairs() {
            by_position.resize(spans.len, A::NO_PATH);
            by_position.push(A::EMPTY_PATH);
        }
        for (at, span) in spans.all.iter().enumerate().rev() {
            let range = span.range();
            let onward = match by_position.get(range.end) {
                Some(&joined) => joined,
                None if edges.prefixes.get(at).is_some_and(|prefix| !prefix.is_possible()) => {
                    A::NO_PATH
                }
                None => edges.onward(arithmetic, Some(span), by_span),
            };
            by_span[at] = arithmetic.plus(onward, span.score());
            let indices = spans.starting_at(range.start);
            if indices.start == at {
                prune(at, &mut by_span[indices.clone()]);
                if let Some(joined) = by_position.get_mut(range.start) {
                    *joined = A::join(by_span[indices].iter().copied());
                }
            }
        }
        edges.onward(arithmetic, None, by_span)
    }
}

/// Applies top-K and the beam to the spans that start at one position. `ranks` is scratch space.
pub(super) fn prune<L, A: Arithmetic>(
    options: &SearchOptions,
    spans: &[Span<L>],
    totals: &mut [A::Total],
    ranks: &mut Vec<(Score, (usize, usize))>,
) {
    let key = |at: usize, total| (A::rank(total), (spans[at].range().end, at));
    ranks.clear();
    ranks.extend(totals.iter().enumerate().map(|(at, &total)| key(at, total)));
    let cutoff = options.cutoff(ranks);
    for (at, total) in totals.iter_mut().enumerate() {
        if key(at, *total) < cutoff {
            *total = A::NO_PATH;
        }
    }
}
