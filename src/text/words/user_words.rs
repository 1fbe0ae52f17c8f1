//! A user's own words.

use std::io::Read;

use super::row::UserWord;
use super::user_lists::UserLists;
use super::word_list::WordList;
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
pub struct UserWords {
    pub(in crate::text) list: WordList,
    /// The same list by itself, for marking its words in a text.
    pub(in crate::text) alone: UserLists,
}

impl UserWords {
    /// A list of strings, `(word, tag)` pairs or [`UserWord`]s. A word that is listed twice keeps
    /// its last frequency and its last tag.
    pub fn new<'a>(words: impl IntoIterator<Item = impl Into<UserWord<'a>>>) -> Result<Self> {
        WordList::of(words.into_iter().map(Into::into)).and_then(Self::of)
    }

    fn of(list: WordList) -> Result<Self> {
        let mut alone = UserLists::default();
        alone.add_whole(&list)?;
        Ok(Self { list, alone })
    }

    /// Reads a word list: `word [frequency] [tag]` on each line, as in jieba, or the rows of HanLP, an
    /// input method or a spreadsheet. A bad or ambiguous row is an error with its line.
    ///
    /// A word may hold spaces. It ends where the rest of the row reads as a frequency, a tag or a
    /// reading, so `New York` and `react native` are words. Put a word in double quotes to remove any
    /// doubt.
    pub fn read(reader: TextReader<impl Read>) -> Result<Self> {
        WordList::read(reader).and_then(Self::of)
    }

    /// Every word with its frequency and tag, deleted words too, in the order in which they first
    /// appear. Passing them to [`new`](Self::new) makes the same list.
    pub fn entries(&self) -> impl Iterator<Item = UserWord<'_>> {
        self.list.rows()
    }

    /// Each word that is not deleted, with its frequency if it was given one.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<u64>)> {
        let words = self.list.rows().filter(|row| row.frequency != Some(0.0));
        words.map(|row| (row.word, row.frequency.map(|frequency| frequency.ceil() as u64)))
    }

    /// How many of the words have a frequency of 0, which deletes them.
    pub fn removals(&self) -> usize {
        self.list.removals()
    }
}
