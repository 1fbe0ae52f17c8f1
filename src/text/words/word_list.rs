//! One list of words with their frequencies and tags, and the search for them in a text.

use std::io::Read;
use std::sync::Arc;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::dictionary::Dictionary;
use super::list_file::for_each_row;
use super::prefix_filter::PrefixFilter;
use super::row::UserWord;
use crate::error::Result;
use crate::io::TextReader;
use crate::memory;
use crate::text::fold::{Folding, loose, loose_form};

/// An upper bound on the memory for one row: its strings, its entry and its nodes in the trie.
const ROW_BYTES: u64 = 300;

/// The most rows of one word in a list that is being added, since a look-up may pass them all.
const MAX_REPEATS: u32 = 16;

/// Rows in order. A clone shares them.
#[derive(Clone, Debug)]
pub(crate) struct WordList(Arc<Indexed>);

#[derive(Debug)]
struct Indexed {
    rows: Vec<(Box<str>, Attributes)>,
    folding: Folding,
    /// By row: the folded word, unless that is the word as given.
    spellings: Vec<Option<Box<str>>>,
    /// For each word in its [`loose`] form, the index of its last row.
    last_rows: Dictionary<u32>,
    /// By row: an earlier one with the same loose form, and another spelling or a tag that it lacks.
    other_rows: Vec<Option<u32>>,
    /// For a row that repeats a spelling, the previous row with it.
    repeated_rows: HashMap<u32, u32>,
    prefix_filter: PrefixFilter,
    /// The folded words of the rows with a frequency of 0.
    removed: HashSet<Box<str>>,
}

#[derive(Clone, Debug, Default)]
struct Attributes {
    frequency: Option<f64>,
    tag: Option<Box<str>>,
}

/// Distinct words in the order of their first row.
#[derive(Debug, Default)]
struct Distinct(IndexMap<Box<str>, Attributes, RandomState>);

impl Distinct {
    /// A word that is listed again keeps what the new row leaves out, unless it had been deleted.
    fn add(&mut self, row: UserWord) -> Result<()> {
        row.check()?;
        if self.0.len() == self.0.capacity() {
            memory::check(self.0.len() as u64 * ROW_BYTES)?;
        }
        if !row.word.is_empty() {
            let attributes = self.0.entry(row.word.into()).or_default();
            attributes.frequency = row.frequency_after(attributes.frequency);
            attributes.tag = row.tag.map(Into::into).or(attributes.tag.take());
        }
        Ok(())
    }
}

impl WordList {
    /// One row for each word.
    pub fn of<'a>(words: impl IntoIterator<Item = UserWord<'a>>) -> Result<Self> {
        let mut distinct = Distinct::default();
        words.into_iter().try_for_each(|word| distinct.add(word))?;
        Self::new(distinct.0.into_iter().collect(), Folding::Common)
    }

    /// Rows that may repeat a word, as lists to be added one after another.
    pub fn in_turn<'a>(
        words: impl IntoIterator<Item = UserWord<'a>>,
        folding: Folding,
    ) -> Result<Vec<Self>> {
        let (mut lists, mut rows) = (Vec::new(), Vec::new());
        let mut counts = HashMap::<&str, u32>::default();
        let mut growth = memory::Growth::default();
        for row in words.into_iter().filter(|row| !row.word.is_empty()) {
            row.check()?;
            growth.check(rows.len() as u64 * ROW_BYTES)?;
            let attributes = Attributes { frequency: row.frequency, tag: row.tag.map(Into::into) };
            rows.push((row.word.into(), attributes));
            if *counts.entry(row.word).and_modify(|count| *count += 1).or_insert(1) == MAX_REPEATS {
                lists.push(Self::new(std::mem::take(&mut rows), folding)?);
                counts = HashMap::default();
            }
        }
        drop(counts);
        lists.push(Self::new(rows, folding)?);
        Ok(lists)
    }

    pub fn read(mut reader: TextReader<impl Read>) -> Result<Self> {
        let mut distinct = Distinct::default();
        for_each_row(&mut reader, |row| distinct.add(row))?;
        Self::new(distinct.0.into_iter().collect(), Folding::Common)
    }

    /// These rows, and then those of `later`.
    pub fn followed_by(&self, later: &Self) -> Result<Self> {
        Self::new([&self.0.rows[..], &later.0.rows].concat(), self.0.folding)
    }

    /// The same rows, for a model with this folding.
    pub fn folded_by(&self, folding: Folding) -> Result<Self> {
        if folding == self.0.folding {
            Ok(self.clone())
        } else {
            Self::new(self.0.rows.clone(), folding)
        }
    }

    fn new(rows: Vec<(Box<str>, Attributes)>, folding: Folding) -> Result<Self> {
        let spellings = Vec::from_iter(rows.iter().map(|(word, _)| {
            // A word of invisible characters alone stays as it is, and matches nothing.
            Some(folding.spelling(word))
                .filter(|spelling| spelling != &**word && !spelling.is_empty())
                .map(Box::<str>::from)
        }));
        let spelling = |index: usize| spellings[index].as_deref().unwrap_or(&*rows[index].0);
        let mut last_rows = IndexMap::<_, u32, RandomState>::default();
        let mut other_rows: Vec<Option<u32>> = Vec::with_capacity(rows.len());
        let mut repeated_rows = HashMap::default();
        let has_tag = |index: usize| rows[index].1.tag.is_some();
        for index in 0..rows.len() {
            let last = last_rows.insert(loose_form(spelling(index).into()), index as u32);
            let mut earlier = std::iter::successors(last, |&row| other_rows[row as usize]);
            let is_same = |&row: &u32| spelling(row as usize) == spelling(index);
            repeated_rows.extend(earlier.clone().find(is_same).map(|row| (index as u32, row)));
            let other =
                earlier.find(|row| !is_same(row) || has_tag(*row as usize) && !has_tag(index));
            other_rows.push(other);
        }
        Ok(Self(Arc::new(Indexed {
            prefix_filter: PrefixFilter::of(last_rows.keys().map(|word| &**word)),
            last_rows: Dictionary::new(last_rows)?,
            removed: (0..rows.len())
                .filter(|&index| rows[index].1.frequency == Some(0.0))
                .map(|index| spelling(index).into())
                .collect(),
            rows,
            folding,
            spellings,
            other_rows,
            repeated_rows,
        })))
    }

    pub fn len(&self) -> usize {
        self.0.rows.len()
    }

    pub fn row(&self, index: usize) -> UserWord<'_> {
        let (word, attributes) = &self.0.rows[index];
        UserWord { word, frequency: attributes.frequency, tag: attributes.tag.as_deref() }
    }

    pub fn rows(&self) -> impl Iterator<Item = UserWord<'_>> {
        (0..self.len()).map(|index| self.row(index))
    }

    /// The word of a row as it stands in a folded text.
    pub fn spelling(&self, index: usize) -> &str {
        self.0.spellings[index].as_deref().unwrap_or(&self.0.rows[index].0)
    }

    /// The index of the last row that spells the folded `word` exactly.
    #[inline]
    pub fn find(&self, word: &str) -> Option<usize> {
        self.alike(self.last_row(word)?).find(|&index| self.spelling(index) == word)
    }

    /// A row, and then the earlier ones with its loose form that it does not hide.
    #[inline]
    fn alike(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| Some(self.0.other_rows[index]? as usize))
    }

    /// The previous row with the same spelling as this one.
    pub fn repeated_row(&self, index: usize) -> Option<usize> {
        self.0.repeated_rows.get(&(index as u32)).map(|&row| row as usize)
    }

    /// The latest tag in the rows that spell the folded `word` exactly.
    #[inline]
    pub fn tag(&self, word: &str) -> Option<&str> {
        let rows = self.alike(self.last_row(word)?);
        rows.filter(|&index| self.spelling(index) == word).find_map(|index| self.row(index).tag)
    }

    /// The latest tag in the rows that have the folded `word` in any case and width.
    pub fn tag_loosely(&self, word: &str) -> Option<&str> {
        self.alike(self.find_loosely(word)?).find_map(|index| self.row(index).tag)
    }

    /// The index of the last row that has the folded `word` in any case and width, if the
    /// folding allows those.
    #[inline]
    pub fn find_loosely(&self, word: &str) -> Option<usize> {
        (self.0.folding != Folding::AsWritten).then(|| self.last_row(word))?
    }

    #[inline]
    fn last_row(&self, word: &str) -> Option<usize> {
        let (end, &index) = self.0.last_rows.prefixes_as(word, 0, loose).last()?;
        (end == word.len()).then_some(index as usize)
    }

    /// Where the words end that start at byte `start`, in any case and width, shortest first.
    #[inline]
    pub fn ends(&self, text: &str, start: usize) -> impl Iterator<Item = usize> {
        let matches = self.0.last_rows.prefixes_as(text, start, loose);
        matches.filter_map(move |(end, &row)| self.may_match(row, &text[start..end]).then_some(end))
    }

    /// An abbreviation keeps its capital, so that `Sun.` does not take the last word of `in the sun.`
    #[inline]
    fn may_match(&self, last_row: u32, text: &str) -> bool {
        let is_lower = |word: &str| word.starts_with(char::is_lowercase);
        !(text.ends_with('.') && is_lower(text))
            || self.alike(last_row as usize).any(|row| is_lower(self.spelling(row)))
    }

    /// Tells where no word starts, more quickly than [`ends`](Self::ends) does.
    #[inline(always)]
    pub fn prefix_filter(&self) -> &PrefixFilter {
        &self.0.prefix_filter
    }

    /// Whether some word has this character.
    #[inline(always)]
    pub fn uses(&self, c: char) -> bool {
        self.0.last_rows.uses(loose(c))
    }

    /// How many words have a row with a frequency of 0.
    pub fn removals(&self) -> usize {
        self.0.removed.len()
    }

    /// Whether `word` must be split whatever later rows say. Under jieba's rules, a word that was once
    /// deleted stays so for the HMM.
    pub fn is_force_split(&self, word: &str) -> bool {
        self.0.folding == Folding::AsWritten && self.0.removed.contains(word)
    }
}
