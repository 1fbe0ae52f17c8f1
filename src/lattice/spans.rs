//! A lattice's spans, in order of their start, and a path made of them.

use std::borrow::Cow;
use std::ops::Range;

use crate::error::{Error, Result, error};
use crate::limits::MAX_LOG_WEIGHT;
use crate::score::{Scale, Score};
use crate::search::options::SearchOptions;

/// The most that any search keeps for a span, and for a position.
const BYTES_BESIDE_SPAN: usize = 56;
const POSITION_BYTES: u64 = 44;
/// Positions and spans are numbered in 32 bits, with a few numbers to spare.
const MAX_INDEX: usize = u32::MAX as usize - 2;

/// Some positions of a [`Lattice`](super::Lattice), with the caller's label and score for them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span<L> {
    start: u32,
    end: u32,
    score: f64,
    label: L,
}

impl<L> Span<L> {
    /// Its positions.
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Its label.
    #[inline]
    pub fn label(&self) -> &L {
        &self.label
    }

    /// The score that it was given.
    #[inline]
    pub fn score(&self) -> f64 {
        self.score
    }
}

#[derive(Clone, Debug)]
pub(super) struct Spans<L> {
    pub len: usize,
    pub all: Vec<Span<L>>,
    is_sorted: bool,
    /// The number of spans at which `push` next checks the memory limit.
    next_check: usize,
    /// For each position, and one past the end: how many spans start before it.
    first: Vec<u32>,
    /// Where each span belongs, while they are sorted.
    destinations: Vec<u32>,
}

impl<L> Spans<L> {
    pub fn new() -> Self {
        let (all, first, destinations) = Default::default();
        Self { len: 0, all, is_sorted: true, next_check: 0, first, destinations }
    }

    #[inline]
    pub fn reset(&mut self, len: usize) {
        self.all.clear();
        (self.len, self.is_sorted, self.next_check) = (len, true, 0);
    }

    #[inline]
    pub fn push(
        &mut self,
        range: Range<usize>,
        label: L,
        score: f64,
        options: &SearchOptions,
    ) -> Result<()> {
        if !(range.start < range.end && range.end <= self.len && score <= MAX_LOG_WEIGHT) {
            return Err(self.refusal(range, score));
        }
        if self.all.len() == self.next_check {
            self.check_memory(self.all.len() + 1, options)
                .map_err(|error| error.at_position(range.start))?;
            self.next_check =
                self.max_spans(options).min(self.all.capacity()).max(self.all.len() + 1);
        }
        let start = range.start as u32;
        let end = range.end as u32;
        self.is_sorted &= self.all.last().is_none_or(|last| last.start <= start);
        self.all.push(Span { start, end, score, label });
        Ok(())
    }

    #[cold]
    fn refusal(&self, range: Range<usize>, score: f64) -> Error {
        let problem = match Scale::Log.objection(score) {
            Some(objection) => format!("has the score {score:?}, which is {objection}"),
            None if range.is_empty() => "is empty or reversed".into(),
            None => format!("lies past the end of a lattice of {}", self.len),
        };
        error!(InvalidInput, "the span {range:?} {problem}").at_position(range.start)
    }

    fn span_bytes() -> u64 {
        (size_of::<Span<L>>() + BYTES_BESIDE_SPAN) as u64
    }

    fn max_spans(&self, options: &SearchOptions) -> usize {
        let left = options.max_trellis_bytes.saturating_sub(self.len as u64 * POSITION_BYTES);
        (left / Self::span_bytes()).min(MAX_INDEX as u64) as usize
    }

    #[inline]
    pub fn check_memory(&self, spans: usize, options: &SearchOptions) -> Result<()> {
        let bytes = || self.len as u64 * POSITION_BYTES + spans as u64 * Self::span_bytes();
        if self.len.max(spans) <= MAX_INDEX && options.allows_trellis(bytes()) {
            return Ok(());
        }
        Err(error!(LimitExceeded, "the lattice is too large: it passes the memory limit; split it"))
    }

    /// Sorts the spans by their start, keeping the order of those that share one.
    #[inline]
    pub fn sort(&mut self) {
        if !self.is_sorted {
            self.index();
        }
    }

    /// [`sort`](Self::sort), and prepares [`starting_at`](Self::starting_at).
    pub fn index(&mut self) {
        let Self { len, all, first, destinations, .. } = self;
        first.clear();
        first.resize(*len + 3, 0);
        all.iter().for_each(|span| first[span.start as usize + 2] += 1);
        let mut before = 0;
        for count in first.iter_mut() {
            before += *count;
            *count = before;
        }
        if std::mem::replace(&mut self.is_sorted, true) {
            first.remove(0);
            return;
        }
        // A counting sort, whose cursors end up one position further on, where they belong.
        destinations.clear();
        destinations.extend(all.iter().map(|span| {
            let cursor = &mut first[span.start as usize + 1];
            std::mem::replace(cursor, *cursor + 1)
        }));
        for at in 0..all.len() {
            while destinations[at] as usize != at {
                let destination = destinations[at] as usize;
                all.swap(at, destination);
                destinations.swap(at, destination);
            }
        }
    }

    /// The index of the span that `label` is borrowed from.
    pub fn index_of(&self, label: &L) -> usize {
        let [own, first] =
            [label, self.all[0].label()].map(|label| std::ptr::from_ref(label).addr());
        (own - first) / size_of::<Span<L>>()
    }

    /// The indices in `all` of the spans that start at `position`.
    #[inline]
    pub fn starting_at(&self, position: usize) -> Range<usize> {
        self.first[position] as usize..self.first[position + 1] as usize
    }
}

/// Spans that cover a [`Lattice`](super::Lattice), and their score. It borrows them from it.
#[derive(Debug)]
pub struct SpanPath<'a, L> {
    pub(super) all: &'a [Span<L>],
    pub(super) chosen: Cow<'a, [u32]>,
    pub(super) score: Score,
}

impl<'a, L> SpanPath<'a, L> {
    /// The spans, from the first to the last.
    #[inline]
    pub fn spans(
        &self,
    ) -> impl DoubleEndedIterator<Item = &'a Span<L>> + ExactSizeIterator + Clone {
        self.chosen.iter().map(|&at| &self.all[at as usize])
    }

    /// The sum of their scores, and of their pairs' if those are scored.
    pub fn score(&self) -> Score {
        self.score
    }
}

impl<L> Clone for SpanPath<'_, L> {
    fn clone(&self) -> Self {
        Self { chosen: self.chosen.clone(), ..*self }
    }
}
