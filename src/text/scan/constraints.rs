//! What is settled before an engine sees a text: forced boundaries, and spans that are kept whole.

use std::collections::BTreeMap;
use std::ops::Range;

use super::segment::Segment;

/// The forced boundaries, each with the kept span that starts there, if one does. Both ends of a
/// span are boundaries, and none lies inside it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Constraints<'g>(BTreeMap<usize, Option<Segment<'g>>>);

/// A part of a text.
pub(crate) enum Piece<'g> {
    /// A kept span, which is a word as it stands.
    Kept(Segment<'g>),
    /// Bytes for the engine.
    Open(Range<usize>),
}

impl<'g> Constraints<'g> {
    /// `offset` must not be inside a span.
    pub fn add_boundary(&mut self, offset: usize) {
        self.0.entry(offset).or_default();
    }

    /// The bytes of `span` must be [free](Self::leave_free).
    pub fn add_span(&mut self, span: Segment<'g>) {
        self.0.insert(span.start, Some(span));
        self.add_boundary(span.end);
    }

    /// The same constraints for another spelling of the text, to which `offset_of` leads. A span loses
    /// any white space that it has gained at its edges.
    pub fn moved(&self, text: &str, offset_of: impl Fn(usize) -> usize) -> Self {
        let mut moved = Self(self.0.keys().map(|&boundary| (offset_of(boundary), None)).collect());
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
        self.0.values().flatten()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `bytes` hold no boundary, and no part of a span.
    #[inline]
    pub fn leave_free(&self, bytes: Range<usize>) -> bool {
        self.is_empty()
            || self.span_over(bytes.start).is_none()
                && self.next_boundary(bytes.clone()) == bytes.end
    }

    pub fn span_over(&self, offset: usize) -> Option<Segment<'g>> {
        *self.0.range(..=offset).next_back()?.1
    }

    /// The first boundary inside `bytes`, or else their end.
    #[inline]
    pub fn next_boundary(&self, bytes: Range<usize>) -> usize {
        if self.is_empty() {
            return bytes.end;
        }
        let next = self.0.range(bytes.start + 1..).next();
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

    /// The pieces of a text of `len` bytes, in order. A span that the engine `can_decode` stays in
    /// an open piece, where it gives its neighbours their context.
    #[inline]
    pub fn pieces(
        &self,
        len: usize,
        can_decode: impl Fn(&Segment) -> bool,
    ) -> impl Iterator<Item = Piece<'g>> {
        let mut kept = self.spans().filter(move |span| !can_decode(span)).peekable();
        let mut at = 0;
        std::iter::from_fn(move || {
            let open = at..kept.peek().map_or(len, |span| span.start);
            if !open.is_empty() {
                at = open.end;
                return Some(Piece::Open(open));
            }
            let span = *kept.next()?;
            at = span.end;
            Some(Piece::Kept(span))
        })
    }
}
