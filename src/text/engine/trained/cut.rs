//! A sentence as a segmenter learns from it.

use std::borrow::Cow;
use std::ops::Range;

use super::keys::Chunk;
use super::units::{Kind, Rules};
use crate::text::corpus::Sentence;
use crate::text::scan::Bmes;

/// A sentence's text, and the bytes at which its words start.
pub(super) struct Cut<'a> {
    pub text: Cow<'a, str>,
    pub starts: Vec<usize>,
}

impl<'a> Cut<'a> {
    pub fn of_words(sentence: &'a Sentence) -> Self {
        Self {
            text: sentence.text().into(),
            starts: sentence.spans().iter().map(|s| s.start).collect(),
        }
    }

    pub fn of_tokens(sentence: &'a Sentence) -> Self {
        Self {
            text: sentence.text().into(),
            starts: sentence.tokens().map(|t| t.span.start).collect(),
        }
    }

    pub fn chunks(&self) -> impl Iterator<Item = Range<usize>> {
        self.text.split_whitespace().map(|chunk| {
            let start = chunk.as_ptr().addr() - self.text.as_ptr().addr();
            start..start + chunk.len()
        })
    }

    /// Each word, with any white space after it.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let ends = self.starts.iter().copied().skip(1).chain([self.text.len()]);
        self.starts.iter().zip(ends).map(|(&start, end)| &self.text[start..end])
    }

    /// The right label of each unit of `chunk`.
    pub fn labels(&self, chunk: &Chunk) -> Vec<Bmes> {
        let is_edge = |at: usize| {
            chunk.units[at..at + 2].iter().any(|unit| matches!(unit.kind, Kind::Edge | Kind::Alone))
                || self.starts.binary_search(&chunk.offsets[at]).is_ok()
        };
        (0..chunk.offsets.len()).map(|at| Bmes::new(is_edge(at), is_edge(at + 1))).collect()
    }

    /// For each word that starts inside a unit, calls `each` with the unit's first character and
    /// the word's first byte.
    pub fn starts_inside_units(&self, rules: &Rules, mut each: impl FnMut(char, usize)) {
        let mut starts = self.starts.iter().peekable();
        for Range { mut start, end } in self.chunks() {
            while let Some(first) = self.text[start..end].chars().next() {
                let unit = start..start + rules.unit_at(&self.text[..end], start).0.len();
                let begun = std::iter::from_fn(|| starts.next_if(|&&at| at < unit.end));
                begun.filter(|&&at| at > unit.start).for_each(|&at| each(first, at));
                start = unit.end;
            }
        }
    }
}
