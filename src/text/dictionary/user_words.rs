//! A user's own words.

use std::io::Read;

use super::row::UserWord;
use super::word_list::{Rows, WordList};
use crate::error::Result;
use crate::io::TextReader;

/// Words to add to a segmenter, or to take away from it, by
/// [`Segmenter::with_words`](crate::text::Segmenter::with_words). A clone shares them.
///
/// ```
/// use hmmkit::Registry;
/// use hmmkit::text::{Segmenter, UserWord, UserWords};
///
/// let words = UserWords::new([UserWord::new("云原生").tag("n"), UserWord::new("台中").frequency(0)])?;
/// let segmenter = Registry::new().load::<Segmenter>("jieba")?.with_words(&words)?;
/// let tokens = segmenter.cut("台中云原生");
/// assert!(tokens.iter().map(|token| token.text()).eq(["台", "中", "云原生"]));
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct UserWords(pub(in crate::text) WordList);

impl UserWords {
    /// A list of strings, `(word, tag)` pairs or [`UserWord`]s. A word that is listed twice keeps
    /// its last frequency and its last tag.
    pub fn new<'a>(words: impl IntoIterator<Item = impl Into<UserWord<'a>>>) -> Result<Self> {
        WordList::of(words.into_iter().map(Into::into)).map(Self)
    }

    /// Reads a jieba user dictionary: `word [frequency] [tag]` on each line. A bad row is an error
    /// with its line.
    ///
    /// A word may hold spaces. The last field is a tag if it is in lower-case ASCII, or follows a
    /// frequency or a tab. So `New York` is a word, but `machine learning` needs a frequency.
    pub fn read(reader: TextReader<impl Read>) -> Result<Self> {
        WordList::new(Rows::read(reader)?).map(Self)
    }

    /// Each word with its frequency, if it was given one, but for those that were taken away.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<u64>)> {
        let words = self.0.rows().filter(|row| row.frequency != Some(0.0));
        words.map(|row| (row.word, row.frequency.map(|frequency| frequency.ceil() as u64)))
    }

    /// How many of the words have a frequency of 0, which takes them away.
    pub fn removals(&self) -> usize {
        self.0.removals()
    }
}
