//! How often each word had each tag.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use smallvec::SmallVec;

/// A tag, by its place in the tagger's list.
pub(super) type Tag = u16;

/// Counts by tag, sorted.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct TagCounts(SmallVec<[(Tag, u64); 1]>);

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

    fn get(&self, tag: Tag) -> u64 {
        self.iter().find(|entry| entry.0 == tag).map_or(0, |entry| entry.1)
    }
}

pub(super) type WordCounts = IndexMap<Box<str>, TagCounts, RandomState>;

#[derive(Clone, Debug)]
pub(super) struct Lexicon {
    pub words: WordCounts,
    /// The same counts, summed over the words that are alike in lower case.
    pub caseless: HashMap<Box<str>, TagCounts>,
}

impl Lexicon {
    pub fn new(words: WordCounts) -> Self {
        let mut caseless: HashMap<Box<str>, TagCounts> = HashMap::default();
        for (word, counts) in &words {
            let sums = caseless.entry(word.to_lowercase().into()).or_default();
            counts.iter().for_each(|(tag, count)| sums.add(tag, count));
        }
        Self { words, caseless }
    }

    pub fn spelling<'w>(&self, word: &'w str, own: &TagCounts) -> Spelling<'w> {
        let lower = word.to_lowercase();
        let all = self.caseless.get(&*lower).into_iter().flat_map(TagCounts::iter);
        let others = all.map(|(tag, count)| (tag, count - own.get(tag)));
        let others = TagCounts(others.filter(|&(_, count)| count > 0).collect());
        Spelling { word, lower, others }
    }
}

pub(super) struct Spelling<'w> {
    pub word: &'w str,
    pub lower: String,
    /// The word's counts in every case but its own.
    pub others: TagCounts,
}
