//! A shared dictionary, under the words that a user has laid over it.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::base::Base;
use super::trie::{Code, with_steps};
use crate::text::dictionary::{UserLists, WordList};

/// A clone shares every word.
#[derive(Clone, Debug)]
pub(crate) struct Lexicon {
    pub base: Arc<Base>,
    pub(super) user_lists: UserLists,
    /// What the frequencies are shares of.
    pub(super) total: f64,
    pub(super) log_total: f64,
}

impl Lexicon {
    pub(super) fn new(base: Arc<Base>) -> Self {
        let total = base.total;
        Self { base, user_lists: UserLists::default(), total, log_total: total.ln() }
    }

    #[inline]
    pub fn user_lists(&self) -> &UserLists {
        &self.user_lists
    }

    /// Lets the next row of the user's latest list count.
    pub(super) fn admit(&mut self, frequency: f64) {
        self.user_lists.admit(frequency);
        self.total += frequency;
        self.log_total = self.total.ln();
    }

    /// The frequency of `word`, if it is listed. It is 0 if the word was taken away.
    #[inline]
    pub fn frequency(&self, word: &str) -> Option<f64> {
        // The exact spelling wins, wherever it is listed.
        let lists = &self.user_lists;
        let in_base = |class| self.base.frequency(class);
        (lists.frequency_by(WordList::find, word))
            .or_else(|| self.base.words.get(word).map(in_base))
            .or_else(|| lists.frequency_by(WordList::find_loosely, word))
            .or_else(|| self.base.find_loosely(word).map(in_base))
    }

    #[inline]
    pub fn has(&self, word: &str) -> bool {
        self.frequency(word).is_some_and(|frequency| frequency > 0.0)
    }

    /// The latest tag that the user gave `word`, or else the dictionary's.
    pub fn tag(&self, word: &str) -> Option<&str> {
        let class = || self.base.words.get(word).or_else(|| self.base.find_loosely(word));
        self.user_lists.tag(word).or_else(|| self.base.tag(class()?))
    }

    /// The lists whose words the base's look-up by units does not find.
    #[inline]
    pub(super) fn other_lists(&self) -> impl Iterator<Item = &WordList> {
        let mixed = Some(&self.base.mixed).filter(|mixed| mixed.len() > 0);
        mixed.into_iter().chain(self.user_lists.lists())
    }

    /// Calls `each` with the bytes of every word of two characters or more inside `word`, but for
    /// itself. It must be common Han, which without the user's lists needs the base alone.
    #[inline]
    pub fn for_each_inner_word(&self, word: &str, mut each: impl FnMut(Range<usize>)) {
        with_steps!(self.base.words, |steps| {
            let codes: SmallVec<[Code; 16]> = word.chars().map(|c| steps.character(c).0).collect();
            for start in 0..codes.len() - 1 {
                let end = codes.len() - usize::from(start == 0);
                steps.for_each_longer_word(codes[start..end].iter().copied(), |len, class| {
                    if self.base.is_word(class) {
                        each(3 * start..3 * (start + len));
                    }
                });
            }
        })
    }

    /// Calls `each(end, log frequency)` for the words that start at byte `start`, shortest first.
    pub fn for_each_word(&self, text: &str, start: usize, mut each: impl FnMut(usize, f64)) {
        let mut words = SmallVec::<[(usize, f64); 8]>::new();
        let found =
            |len, class| words.push((start + len, self.base.log_frequencies[class as usize]));
        self.base.words.for_each_prefix(&text[start..], found);
        for end in self.other_lists().flat_map(|list| list.ends(text, start)) {
            let Some(frequency) = self.frequency(&text[start..end]) else { continue };
            match words.binary_search_by_key(&end, |word| word.0) {
                Ok(index) => words[index].1 = frequency.ln(),
                Err(index) => words.insert(index, (end, frequency.ln())),
            }
        }
        words.into_iter().filter(|word| word.1.is_finite()).for_each(|(end, log)| each(end, log));
    }
}
