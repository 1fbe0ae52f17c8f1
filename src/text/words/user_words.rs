//! A user's own words, and the layers that they form on a segmenter.

use std::io::Read;
use std::sync::Arc;

use super::row::UserWord;
use super::word_list::WordList;
use crate::error::Result;
use crate::io::TextReader;

/// Words to add to a segmenter, or to delete from it, by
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

/// User word lists, oldest first. A later row overrides an earlier one for the same word. Cloning is
/// cheap.
#[derive(Clone, Debug, Default)]
pub(crate) struct UserLists {
    /// Each layer is under half the size of the one before, as in a log-structured merge, so there are
    /// few.
    layers: Vec<Layer>,
    has_deletions: bool,
    total: f64,
}

#[derive(Clone, Debug)]
struct Layer {
    list: WordList,
    /// The frequency of each row, given or computed. While a list is being added, only its first rows
    /// have one, and the others are not active yet.
    frequencies: Arc<Vec<f64>>,
}

impl UserLists {
    /// Adds a list whose words are kept whole, so that only a frequency of 0 matters.
    pub fn add_whole(&mut self, list: &WordList) -> Result<()> {
        self.begin(list);
        list.rows().for_each(|row| self.admit(row.frequency.unwrap_or(1.0)));
        self.merge()
    }

    /// Adds a list whose rows are inactive until each is [admitted](Self::admit). A computed frequency
    /// depends on the rows before it.
    pub fn begin(&mut self, list: &WordList) {
        self.has_deletions |= list.removals() > 0;
        let frequencies = Arc::new(Vec::with_capacity(list.len()));
        self.layers.push(Layer { list: list.clone(), frequencies });
    }

    /// Activates the next row of the latest list, with this frequency.
    pub fn admit(&mut self, frequency: f64) {
        if let Some(layer) = self.layers.last_mut() {
            Arc::make_mut(&mut layer.frequencies).push(frequency);
            self.total += frequency;
        }
    }

    /// Merges lists of like size, which keeps them few and never copies a large one for a small one.
    pub fn merge(&mut self) -> Result<()> {
        while let [.., below, top] = &self.layers[..]
            && 2 * top.list.len() >= below.list.len()
        {
            let list = below.list.followed_by(&top.list)?;
            let frequencies = Arc::new([&below.frequencies[..], &top.frequencies].concat());
            self.layers.splice(self.layers.len() - 2.., [Layer { list, frequencies }]);
        }
        Ok(())
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// Whether some row deletes a word.
    #[inline]
    pub fn has_deletions(&self) -> bool {
        self.has_deletions
    }

    #[inline]
    pub fn lists(&self) -> impl Iterator<Item = &WordList> {
        self.layers.iter().map(|layer| &layer.list)
    }

    /// Every row as it was given, in order. Adding them one by one makes the same lists.
    pub fn rows(&self) -> impl Iterator<Item = UserWord<'_>> {
        self.lists().flat_map(WordList::rows)
    }

    /// The frequency of the folded `word`, if it is listed. It is 0 if the word was deleted.
    #[inline]
    pub fn frequency(&self, word: &str) -> Option<f64> {
        self.frequency_by(WordList::find, word)
            .or_else(|| self.frequency_by(WordList::find_loosely, word))
    }

    /// Whether an HMM must split the folded `word`.
    pub fn is_deleted(&self, word: &str) -> bool {
        self.frequency(word) == Some(0.0) || self.lists().any(|list| list.is_force_split(word))
    }

    /// Whether some row has exactly the spelling of the folded `word`.
    #[inline]
    pub fn has_exact(&self, word: &str) -> bool {
        self.lists().any(|list| list.find(word).is_some())
    }

    /// The latest tag that the folded `word` was given.
    #[inline]
    pub fn tag(&self, word: &str) -> Option<&str> {
        if self.has_exact(word) {
            return self.exact_tag(word);
        }
        self.layers.iter().rev().find_map(|layer| layer.list.tag_loosely(word))
    }

    /// The latest tag in the rows that spell the folded `word` exactly.
    #[inline]
    pub fn exact_tag(&self, word: &str) -> Option<&str> {
        self.layers.iter().rev().find_map(|layer| layer.list.tag(word))
    }

    /// The sum of the frequencies of all rows, hidden ones too.
    pub fn total(&self) -> f64 {
        self.total
    }

    /// The frequency in the latest list in which `find` finds `word`.
    #[inline]
    pub fn frequency_by(
        &self,
        find: impl Fn(&WordList, &str) -> Option<usize>,
        word: &str,
    ) -> Option<f64> {
        self.layers.iter().rev().find_map(|Layer { list, frequencies }| {
            let mut row = find(list, word)?;
            while row >= frequencies.len() {
                row = list.repeated_row(row)?;
            }
            Some(frequencies[row])
        })
    }
}
