//! A path through a lattice.

use std::borrow::Cow;

use super::spans::Span;
use crate::score::Score;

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
