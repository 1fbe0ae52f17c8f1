//! How often each word had each tag, and the tags that these counts suggest for unseen punctuation.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use smallvec::SmallVec;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::error::{Result, error};
use crate::text::linear::{Class, NamedRows};

/// Counts stay below this, so that no sum of them overflows.
const MAX_COUNT: u64 = 1 << 36;

/// A tag, by its index in the tagger's list.
pub(in crate::text) type Tag = Class;

/// Counts by tag, sorted.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct TagCounts(SmallVec<[(Tag, u64); 1]>);

impl From<&[(Tag, u64)]> for TagCounts {
    fn from(sorted: &[(Tag, u64)]) -> Self {
        Self(SmallVec::from_slice(sorted))
    }
}

impl TagCounts {
    pub fn add(&mut self, tag: Tag, count: u64) {
        match self.0.binary_search_by_key(&tag, |entry| entry.0) {
            Ok(at) => self.0[at].1 += count,
            Err(at) => self.0.insert(at, (tag, count)),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Tag, u64)> + Clone {
        self.0.iter().copied()
    }

    pub fn as_slice(&self) -> &[(Tag, u64)] {
        &self.0
    }

    pub fn total(&self) -> u64 {
        self.iter().map(|(_, count)| count).sum()
    }

    /// Each tag's share of the total.
    pub fn shares(&self) -> impl Iterator<Item = (Tag, f64)> {
        let total = self.total() as f64;
        self.iter().map(move |(tag, count)| (tag, count as f64 / total))
    }

    pub fn commonest(&self) -> Option<Tag> {
        self.iter().max_by_key(|&(_, count)| count).map(|(tag, _)| tag)
    }

    pub fn get(&self, tag: Tag) -> u64 {
        self.0.binary_search_by_key(&tag, |entry| entry.0).map_or(0, |at| self.0[at].1)
    }

    /// These counts minus those of `part`.
    pub fn without(&self, part: &Self) -> Self {
        let left = self.iter().map(|(tag, count)| (tag, count.saturating_sub(part.get(tag))));
        Self(left.filter(|&(_, count)| count > 0).collect())
    }
}

pub(super) type WordCounts = IndexMap<Box<str>, TagCounts, RandomState>;

/// Each word's counts by tag, as a file holds them.
pub(in crate::text) type SavedWords = NamedRows<u64>;

pub(super) fn save_words(words: &WordCounts) -> SavedWords {
    let mut saved = SavedWords::default();
    words.iter().for_each(|(word, counts)| saved.push(word, counts.iter()));
    saved
}

/// Maps a word to its index in [`SavedWords`]. Short keys are stored inline to save cache misses.
pub(super) type WordIndex = HashMap<SmallVec<[u8; 16]>, usize>;

/// Checks a file's words, and indexes them.
pub(super) fn index_words(saved: &SavedWords, tags: usize) -> Result<WordIndex> {
    let mut index = WordIndex::with_capacity_and_hasher(saved.len(), RandomState::default());
    for (at, (word, row)) in saved.iter().enumerate() {
        check_counts(row, tags, &|| format!("words[{word:?}]"))?;
        if index.insert(SmallVec::from_slice(word.as_bytes()), at).is_some() {
            return Err(error!(InvalidModel, "words: {word:?} is listed twice"));
        }
    }
    Ok(index)
}

pub(super) fn check_counts(
    row: &[(u16, u64)],
    keys: usize,
    location: &dyn Fn() -> String,
) -> Result<()> {
    let is_valid =
        |&(key, count): &(u16, u64)| usize::from(key) < keys && (1..MAX_COUNT).contains(&count);
    if !row.is_sorted_by(|a, b| a.0 < b.0) || !row.iter().all(is_valid) {
        return Err(error!(
            InvalidModel,
            "{}: the keys must rise and be below {keys}, and the counts be from 1 to {MAX_COUNT}",
            location()
        ));
    }
    Ok(())
}

/// A tag is usual for punctuation, or for symbols, if its count of distinct words is at least this
/// fraction of the most frequent tag's.
const MIN_COUNT_RATIO: f64 = 0.25;

/// A word without letters or digits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum NonWord {
    Punctuation,
    Symbol,
}

impl NonWord {
    pub fn of(word: &str) -> Option<Self> {
        if word.is_empty() || word.contains(char::is_alphanumeric) {
            return None;
        }
        let is_punctuation =
            |c: char| c.general_category_group() == GeneralCategoryGroup::Punctuation;
        Some(if word.chars().all(is_punctuation) { NonWord::Punctuation } else { NonWord::Symbol })
    }
}

#[derive(Clone, Debug)]
pub(super) struct PunctuationTags([Vec<Tag>; 2]);

impl PunctuationTags {
    pub fn new(words: &SavedWords) -> Self {
        let mut by_class = [TagCounts::default(), TagCounts::default()];
        for (word, counts) in words.iter() {
            if let Some((class, tag)) = NonWord::of(word).zip(TagCounts::from(counts).commonest()) {
                by_class[class as usize].add(tag, 1);
            }
        }
        Self(by_class.map(|counts| {
            let most = counts.commonest().map_or(0, |tag| counts.get(tag));
            let usual =
                counts.iter().filter(|entry| entry.1 as f64 >= MIN_COUNT_RATIO * most as f64);
            usual.map(|(tag, _)| tag).collect()
        }))
    }

    /// The sorted tags to which an unknown punctuation mark or symbol is limited. If the corpus has
    /// only punctuation or only symbols, those tags are used for both.
    pub fn fitting(&self, word: &str) -> Option<&[Tag]> {
        let own = &self.0[NonWord::of(word)? as usize];
        [own].into_iter().chain(&self.0).find(|tags| !tags.is_empty()).map(|tags| &tags[..])
    }
}
