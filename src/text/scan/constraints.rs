//! Constraints on a cut: forced boundaries, and spans that are kept whole.

use std::collections::BTreeMap;
use std::ops::Range;

/// The forced boundaries, each with the kept span that starts there, if one does. Both ends of a
/// span are boundaries, and none lies inside it.
///
/// Most texts have none, and then it is one null pointer, which costs nothing to move or to drop.
#[derive(Clone, Debug, Default)]
pub(crate) struct Constraints<'g>(Option<Box<Boundaries<'g>>>);

#[derive(Clone, Debug, Default)]
struct Boundaries<'g>(BTreeMap<usize, Option<Segment<'g>>>);

impl<'g> Constraints<'g> {
    pub const NONE: &'static Constraints<'static> = &Constraints(None);

    fn boundaries(&self) -> &BTreeMap<usize, Option<Segment<'g>>> {
        static EMPTY: Boundaries = Boundaries(BTreeMap::new());
        &self.0.as_deref().unwrap_or(&EMPTY).0
    }

    /// `offset` must not be inside a span.
    pub fn add_boundary(&mut self, offset: usize) {
        self.0.get_or_insert_default().0.entry(offset).or_default();
    }

    /// The bytes of `span` must be [free](Self::is_free).
    pub fn add_span(&mut self, span: Segment<'g>) {
        self.0.get_or_insert_default().0.insert(span.start, Some(span));
        self.add_boundary(span.end);
    }

    /// Maps the constraints to the folded `text` by `offset_of`. White space that folding put at the
    /// edge of a span is trimmed off.
    pub fn moved(&self, text: &str, offset_of: impl Fn(usize) -> usize) -> Self {
        let mut moved = Self::default();
        self.boundaries().keys().for_each(|&boundary| moved.add_boundary(offset_of(boundary)));
        for span in self.spans() {
            let bytes = offset_of(span.start)..offset_of(span.end);
            let word = text[bytes.clone()].trim_start();
            let start = bytes.end - word.len();
            if !word.is_empty() {
                moved.add_span(Segment::new(start..start + word.trim_end().len(), span.tag));
            }
        }
        moved
    }

    pub fn spans(&self) -> impl Iterator<Item = &Segment<'g>> {
        self.boundaries().values().flatten()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Whether `bytes` hold no boundary, and no part of a span.
    #[inline]
    pub fn is_free(&self, bytes: Range<usize>) -> bool {
        self.is_empty()
            || self.span_over(bytes.start).is_none()
                && self.next_boundary(bytes.clone()) == bytes.end
    }

    pub fn span_over(&self, offset: usize) -> Option<Segment<'g>> {
        *self.0.as_ref()?.0.range(..=offset).next_back()?.1
    }

    /// The first boundary inside `bytes`, or else their end.
    #[inline]
    pub fn next_boundary(&self, bytes: Range<usize>) -> usize {
        if self.is_empty() {
            return bytes.end;
        }
        let next = self.boundaries().range(bytes.start + 1..).next();
        next.map_or(bytes.end, |(&boundary, _)| boundary.min(bytes.end))
    }

    /// The parts into which the boundaries divide `bytes`.
    pub fn parts(&self, mut bytes: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            let part = bytes.start..self.next_boundary(bytes.clone());
            bytes.start = part.end;
            (!part.is_empty()).then_some(part)
        })
    }
}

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
