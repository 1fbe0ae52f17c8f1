//! A word between the stages of a cut.

use std::ops::Range;

/// Where a word lies in the text, and its tag if it has one yet. The last stage makes it a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Segment<'g> {
    pub start: usize,
    pub end: usize,
    pub tag: Option<&'g str>,
}

impl<'g> Segment<'g> {
    #[inline(always)]
    pub fn new(bytes: Range<usize>, tag: Option<&'g str>) -> Self {
        Self { start: bytes.start, end: bytes.end, tag }
    }

    #[inline(always)]
    pub fn bytes(&self) -> Range<usize> {
        self.start..self.end
    }
}
