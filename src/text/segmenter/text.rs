//! A text with the caller's own words and boundaries marked in it.

use std::ops::Range;

use crate::error::{Result, error};
use crate::limits::MAX_WINDOW_BYTES;
use crate::text::fold::is_line_break;
use crate::text::scan::{Constraints, Segment, is_grapheme_edge, is_wide_punctuation};
use crate::text::words::UserLists;

/// A text to cut, with spans to keep whole and offsets that must be boundaries.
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
    pub(super) text: &'t str,
    pub(super) constraints: Constraints<'g>,
    /// The user's lists, if they delete any word. No model may then give that word.
    pub(super) deletions: Option<&'g UserLists>,
    /// The byte of its document at which it starts.
    pub(super) start: usize,
    /// Whether its line breaks only wrap it.
    pub(super) is_running: bool,
}

impl<'t, 'g> Text<'t, 'g> {
    /// A text without marks.
    #[inline]
    pub fn new(text: &'t str) -> Self {
        Self {
            text,
            constraints: Constraints::default(),
            deletions: None,
            start: 0,
            is_running: false,
        }
    }

    /// Some `bytes` of running text, such as a sentence. Its tokens have the offsets of `document`, and
    /// its marks its own. A line break in it is like a space, or like nothing between characters of a
    /// script that has none, so a token may hold one.
    pub fn running(document: &'t str, bytes: Range<usize>) -> Result<Self> {
        let text = document.get(bytes.clone()).ok_or_else(|| {
            error!(InvalidInput, "the bytes {bytes:?} are not whole characters of the document")
        })?;
        Ok(Self::running_from(text, bytes.start))
    }

    pub(super) fn running_from(text: &'t str, start: usize) -> Self {
        Self { start, is_running: true, ..Self::new(text) }
    }

    /// Whether this byte of its document is in a span that the caller [keeps](Self::keep).
    pub(super) fn is_kept(&self, offset: usize) -> bool {
        offset.checked_sub(self.start).is_some_and(|at| self.constraints.span_over(at).is_some())
    }

    /// Whether it is one line without marks.
    #[inline(always)]
    pub(super) fn is_plain(&self) -> bool {
        self.constraints.is_empty() && self.deletions.is_none() && !self.is_running
    }

    /// The text in parts of at most [`MAX_WINDOW_BYTES`], so that the memory for cutting it does not
    /// grow with its length. Nearly every text is one part, and so is any with marks.
    #[inline(always)]
    pub(super) fn windows(self) -> impl Iterator<Item = Self> {
        let mut rest = Some(self);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let mut window = rest.take()?;
                if window.text.len() > MAX_WINDOW_BYTES && window.constraints.is_empty() {
                    let (first, later) = window.text.split_at(window_end(window.text));
                    rest = Some(Self {
                        text: later,
                        start: window.start + first.len(),
                        ..window.clone()
                    });
                    window.text = first;
                }
                Some(window)
            },
        )
    }

    /// Makes `bytes` one token. It may not overlap another span, hold a forced boundary, start
    /// or end in white space, or separate a character from its accents.
    pub fn keep(self, bytes: Range<usize>) -> Result<Self> {
        self.with_span(Segment::new(bytes, None))
    }

    /// [`keep`](Self::keep), and gives the token `tag`, which need not be one of the model's.
    pub fn keep_tagged(self, bytes: Range<usize>, tag: &'g str) -> Result<Self> {
        self.with_span(Segment::new(bytes, Some(tag)))
    }

    /// Lets no token cross `offset`.
    pub fn split_at(mut self, offset: usize) -> Result<Self> {
        self.check_edge(offset)?;
        self.constraints.add_boundary(offset);
        Ok(self)
    }

    fn with_span(mut self, span: Segment<'g>) -> Result<Self> {
        let bytes = span.bytes();
        self.check_edge(bytes.start)?;
        self.check_edge(bytes.end)?;
        let word = self.text.get(bytes.clone()).unwrap_or_default();
        if word.is_empty() || word.trim() != word {
            return Err(error!(
                InvalidInput,
                "the span {bytes:?} is empty, or has white space at an end"
            ));
        }
        if !self.constraints.is_free(bytes.clone()) {
            return Err(error!(InvalidInput, "the span {bytes:?} overlaps another mark"));
        }
        self.constraints.add_span(span);
        Ok(self)
    }

    fn check_edge(&self, offset: usize) -> Result<()> {
        if !is_grapheme_edge(self.text, offset) {
            return Err(error!(
                InvalidInput,
                "byte {offset} is not between two characters of the text"
            ));
        }
        match self.constraints.span_over(offset).filter(|span| span.start != offset) {
            Some(span) => {
                Err(error!(InvalidInput, "byte {offset} is inside the span {:?}", span.bytes()))
            }
            None => Ok(()),
        }
    }
}

/// Where to divide a long text: at the last place in its first window that no word is likely to cross.
#[cold]
fn window_end(text: &str) -> usize {
    let last_where = |may_divide: fn(char, char) -> bool| {
        let mut offsets = (MAX_WINDOW_BYTES / 2..=MAX_WINDOW_BYTES).rev();
        offsets.find(|&at| {
            let sides = text
                .split_at_checked(at)
                .and_then(|(before, after)| before.chars().next_back().zip(after.chars().next()));
            sides.is_some_and(|(before, after)| may_divide(before, after))
                && is_grapheme_edge(text, at)
        })
    };
    last_where(|before, after| is_line_break(before) && is_line_break(after))
        .or_else(|| last_where(|before, _| is_line_break(before)))
        .or_else(|| {
            last_where(|before, after| before.is_alphabetic() && is_wide_punctuation(after))
        })
        .or_else(|| last_where(|_, after| after.is_whitespace()))
        .or_else(|| last_where(|_, after| !after.is_alphanumeric()))
        .or_else(|| last_where(|_, _| true))
        .unwrap_or(text.len())
}

impl<'t, T: AsRef<str> + ?Sized> From<&'t T> for Text<'t, '_> {
    #[inline]
    fn from(text: &'t T) -> Self {
        Self::new(text.as_ref())
    }
}
