//! What a counted tagger knows of a word in any case.

use foldhash::HashMap;

use crate::text::tagger::counts::{TagCounts, WordCounts};

#[derive(Clone, Debug)]
pub(super) struct Lexicon {
    /// The counts, summed over the words that are alike in lower case.
    pub caseless: HashMap<Box<str>, TagCounts>,
}

impl Lexicon {
    pub fn new(words: &WordCounts) -> Self {
        let mut caseless: HashMap<Box<str>, TagCounts> = HashMap::default();
        for (word, counts) in words {
            let sums = caseless.entry(word.to_lowercase().into()).or_default();
            counts.iter().for_each(|(tag, count)| sums.add(tag, count));
        }
        Self { caseless }
    }

    pub fn spelling<'w>(&self, word: &'w str, own: &TagCounts) -> Spelling<'w> {
        let lower = word.to_lowercase();
        let others = self.caseless.get(&*lower).map(|all| all.without(own)).unwrap_or_default();
        Spelling { word, lower, others }
    }
}

pub(super) struct Spelling<'w> {
    pub word: &'w str,
    pub lower: String,
    /// The word's counts in every case but its own.
    pub others: TagCounts,
}
