//! A text with the caller's own words and boundaries marked in it.

use std::ops::Range;

use unicode_segmentation::GraphemeCursor;

use crate::error::{Result, error};
use crate::text::dictionary::{WordList, is_listed_word};

/// A text to cut, with spans to keep whole and places that must be boundaries.
///
/// A plain `&str` converts into one. Offsets are in bytes. The text is borrowed for `'t`, and
/// the tags for `'g`.
///
/// ```
/// use hmmkit::Registry;
/// use hmmkit::text::{Segmenter, Text};
///
/// let segmenter = Registry::new().load::<Segmenter>("jieba-pos")?;
/// let text = Text::new("我来到北京清华大学").keep_tagged(3..9, "v")?.split_at(21)?;
/// let words: Vec<_> = segmenter.cut(text).iter().map(|token| token.text()).collect();
/// assert_eq!(words, ["我", "来到", "北京", "清华", "大学"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Text<'t, 'g> {
    pub(crate) text: &'t str,
    /// In order, and apart.
    pub(crate) spans: Vec<Span<'g>>,
    /// In order. They include both ends of every span.
    boundaries: Vec<usize>,
    /// Word lists, if they take away any word. No model may then give it.
    removing: &'g [WordList],
}

#[derive(Clone, Debug)]
pub(crate) struct Span<'g> {
    pub bytes: Range<usize>,
    pub tag: Option<&'g str>,
}

impl<'t, 'g> Text<'t, 'g> {
    /// A text without marks.
    #[inline]
    pub fn new(text: &'t str) -> Self {
        Self { text, spans: Vec::new(), boundaries: Vec::new(), removing: &[] }
    }

    /// Makes `bytes` one token. It may not overlap another span, hold a forced boundary, start
    /// or end in white space, or part a character from its accents.
    pub fn keep(self, bytes: Range<usize>) -> Result<Self> {
        self.with_span(Span { bytes, tag: None })
    }

    /// [`keep`](Self::keep), and gives the token `tag`, which need not be one of the model's.
    pub fn keep_tagged(self, bytes: Range<usize>, tag: &'g str) -> Result<Self> {
        self.with_span(Span { bytes, tag: Some(tag) })
    }

    /// Lets no token cross `offset`.
    pub fn split_at(mut self, offset: usize) -> Result<Self> {
        self.check_edge(offset)?;
        self.add_boundary(offset);
        Ok(self)
    }

    fn with_span(mut self, span: Span<'g>) -> Result<Self> {
        let bytes = span.bytes.clone();
        self.check_edge(bytes.start)?;
        self.check_edge(bytes.end)?;
        let word = self.text.get(bytes.clone()).unwrap_or_default();
        if word.is_empty() || word.trim() != word {
            return Err(error!(
                InvalidInput,
                "the span {bytes:?} is empty, or has white space at an end"
            ));
        }
        if !self.boundaries_inside(&bytes).is_empty() || !self.spans_inside(&bytes).is_empty() {
            return Err(error!(InvalidInput, "the span {bytes:?} overlaps another mark"));
        }
        self.add_span(span);
        Ok(self)
    }

    /// For spans that are known to be valid, and are in order.
    pub(crate) fn add_spans(&mut self, spans: Vec<Span<'g>>) {
        self.boundaries.extend(spans.iter().flat_map(|span| [span.bytes.start, span.bytes.end]));
        self.boundaries.sort();
        self.boundaries.dedup();
        self.spans.extend(spans);
        self.spans.sort_by_key(|span| span.bytes.start);
    }

    pub(crate) fn take_away(&mut self, lists: &'g [WordList]) {
        if lists.iter().any(|list| list.removals() > 0) {
            self.removing = lists;
        }
    }

    /// Whether the word at `offset` was taken away, and is not one that the caller has marked.
    pub(crate) fn is_taken_away(&self, word: &str, offset: usize) -> bool {
        is_listed_word(self.removing, word) == Some(false) && self.span_over(offset).is_none()
    }

    /// Whether the model alone decides its words and their tags.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.boundaries.is_empty() && self.removing.is_empty()
    }

    fn add_span(&mut self, span: Span<'g>) {
        self.add_boundary(span.bytes.start);
        self.add_boundary(span.bytes.end);
        let at = self.spans.partition_point(|other| other.bytes.start < span.bytes.start);
        self.spans.insert(at, span);
    }

    fn add_boundary(&mut self, offset: usize) {
        if let Err(at) = self.boundaries.binary_search(&offset) {
            self.boundaries.insert(at, offset);
        }
    }

    fn check_edge(&self, offset: usize) -> Result<()> {
        if !is_grapheme_edge(self.text, offset) {
            return Err(error!(
                InvalidInput,
                "byte {offset} is not between two characters of the text"
            ));
        }
        match self.span_over(offset).filter(|span| span.bytes.start != offset) {
            Some(span) => {
                Err(error!(InvalidInput, "byte {offset} is inside the span {:?}", span.bytes))
            }
            None => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn is_marked(&self) -> bool {
        !self.boundaries.is_empty()
    }

    pub(crate) fn span_over(&self, offset: usize) -> Option<&Span<'g>> {
        let at = self.spans.partition_point(|span| span.bytes.end <= offset);
        self.spans.get(at).filter(|span| span.bytes.contains(&offset))
    }

    /// The first boundary after `offset`, or the end of the text.
    #[inline]
    pub(crate) fn next_boundary(&self, offset: usize) -> usize {
        let at = self.boundaries.partition_point(|&boundary| boundary <= offset);
        self.boundaries.get(at).copied().unwrap_or(self.text.len())
    }

    /// The spans that start in `bytes`.
    pub(crate) fn spans_inside(&self, bytes: &Range<usize>) -> &[Span<'g>] {
        let place = |offset| self.spans.partition_point(|span| span.bytes.start < offset);
        &self.spans[place(bytes.start)..place(bytes.end)]
    }

    /// The boundaries strictly inside `bytes`, which is not empty.
    pub(crate) fn boundaries_inside(&self, bytes: &Range<usize>) -> &[usize] {
        let place = |offset| self.boundaries.partition_point(|&boundary| boundary < offset);
        &self.boundaries[place(bytes.start + 1)..place(bytes.end)]
    }

    /// The parts into which the boundaries divide `bytes`, which is not empty.
    pub(crate) fn parts(&self, bytes: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let ends = self.boundaries_inside(&bytes).iter().copied().chain([bytes.end]);
        ends.scan(bytes.start, |start, end| Some(std::mem::replace(start, end)..end))
    }
}

pub(crate) fn is_grapheme_edge(text: &str, offset: usize) -> bool {
    text.is_char_boundary(offset)
        && GraphemeCursor::new(offset, text.len(), true).is_boundary(text, 0) == Ok(true)
}

impl<'t, T: AsRef<str> + ?Sized> From<&'t T> for Text<'t, '_> {
    #[inline]
    fn from(text: &'t T) -> Self {
        Self::new(text.as_ref())
    }
}
