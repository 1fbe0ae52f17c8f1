//! A word cut from a text.

use std::fmt;
use std::ops::Range;

/// One word of a text. Only white space lies between one token and the next.
///
/// Its word borrows from the text for `'t`. Its tag borrows from the segmenter or the marks for
/// `'g`, so the word can outlive them.
///
/// It displays as `word`, or as `word/tag` if it has a tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token<'t, 'g> {
    text: &'t str,
    start: usize,
    tag: Option<&'g str>,
}

impl<'t, 'g> Token<'t, 'g> {
    #[inline]
    pub(super) fn new(text: &'t str, start: usize, tag: Option<&'g str>) -> Self {
        Self { text, start, tag }
    }

    /// The word, borrowed from the text.
    pub fn text(&self) -> &'t str {
        self.text
    }

    /// The byte offset at which it starts.
    pub fn start(&self) -> usize {
        self.start
    }

    /// The byte offset just past its end.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Its bytes in the text.
    pub fn range(&self) -> Range<usize> {
        self.start()..self.end()
    }

    /// Its tag, if the model has tags or the caller gave it one.
    pub fn tag(&self) -> Option<&'g str> {
        self.tag
    }
}

impl AsRef<str> for Token<'_, '_> {
    fn as_ref(&self) -> &str {
        self.text
    }
}

impl fmt::Display for Token<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text)?;
        self.tag.map_or(Ok(()), |tag| write!(f, "/{tag}"))
    }
}
