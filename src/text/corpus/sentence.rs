//! A labelled sentence.

use std::ops::Range;

use super::TagColumn;
use crate::error::{Result, error};

/// Words, with a tag for each if the corpus has tags.
///
/// ```
/// use hmmkit::text::Sentence;
///
/// let sentence = Sentence::tagged([("Dogs", "NOUN"), ("bark", "VERB")]);
/// assert_eq!(sentence.words().collect::<Vec<_>>(), ["Dogs", "bark"]);
/// assert_eq!(Sentence::untagged(["北京", "大学"]).text(), "北京大学");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sentence {
    text: String,
    words: Vec<Range<usize>>,
    tags: Vec<String>,
    /// Where in CoNLL-U the tags came from, which a tagger remembers.
    pub(in crate::text) column: TagColumn,
}

impl Sentence {
    /// A sentence of `(word, tag)` pairs.
    pub fn tagged(words: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Self {
        let mut sentence = Self::default();
        words.into_iter().for_each(|(word, tag)| sentence.push(word.as_ref(), Some(tag.as_ref())));
        sentence
    }

    /// A sentence of words alone, for a segmenter.
    pub fn untagged(words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut sentence = Self::default();
        words.into_iter().for_each(|word| sentence.push(word.as_ref(), None));
        sentence
    }

    pub(super) fn push(&mut self, word: &str, tag: Option<&str>) {
        self.words.push(self.text.len()..self.text.len() + word.len());
        self.text.push_str(word);
        self.tags.extend(tag.map(String::from));
    }

    pub(super) fn push_space(&mut self) {
        self.text.push(' ');
    }

    /// The words.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.words.iter().map(|span| &self.text[span.clone()])
    }

    /// A tag for each word, or none at all.
    pub fn tags(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.tags.iter().map(String::as_str)
    }

    /// What a segmenter would be given: the words run together, with a space only where a
    /// CoNLL-U file says that there was one.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(in crate::text) fn check_tagged(&self) -> Result<()> {
        if self.tags.len() != self.words.len() {
            return Err(error!(InvalidInput, "a tagger needs tags, and these words have none"));
        }
        Ok(())
    }

    /// Where each word lies in [`Sentence::text`].
    pub(in crate::text) fn spans(&self) -> &[Range<usize>] {
        &self.words
    }
}
