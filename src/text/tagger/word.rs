//! What a tagger is given.

use super::model::Tagger;
use crate::Key;
use crate::error::{Result, error};
use crate::text::tagger::counts::Tag;
use std::ops::Range;

/// A word to tag, perhaps with its tag fixed. A plain `&str` converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    pub(super) text: &'a str,
    tag: Option<&'a str>,
    pub(super) features: &'a [(&'a str, &'a str)],
}

impl<'a> Word<'a> {
    /// A word whose tag the tagger chooses.
    pub fn new(text: &'a str) -> Self {
        Self { text, tag: None, features: &[] }
    }

    /// A word that must get `tag`, which is one of [`Tagger::tags`]. Its neighbours adapt.
    pub fn fixed(text: &'a str, tag: &'a str) -> Self {
        Self { tag: Some(tag), ..Self::new(text) }
    }

    /// This word with features of your own, each a name and a value. It needs all of
    /// [`Tagger::features`], and any others are ignored.
    #[must_use]
    pub fn with_features(self, features: &'a [(&'a str, &'a str)]) -> Self {
        Self { features, ..self }
    }

    #[inline]
    pub(super) fn fixed_tag(self, tagger: &Tagger, position: usize) -> Result<Option<Tag>> {
        let Some(tag) = self.tag else { return Ok(None) };
        let index = tag.index_in(&*tagger.tags).ok_or_else(|| {
            error!(InvalidInput, "the tagger has no tag {tag:?}").at_position(position)
        })?;
        Ok(Some(index as Tag))
    }
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Word<'a> {
    fn from(text: &'a T) -> Self {
        Self::new(text.as_ref())
    }
}

/// A span that tags mark, such as a person's name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity<'a> {
    /// Its type, such as `PER`. Tags without a type, a bare `B` or `I`, have `_`.
    pub kind: &'a str,
    /// From a tagger, the indices of its words. From a segmenter, its bytes in the text.
    pub range: Range<usize>,
    /// The posterior probability of its tags, and that it ends there, given the words.
    pub confidence: f64,
}
