//! A shared dictionary, under the words that a user has laid over it.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::base::Base;
use super::trie::{Code, WordClass, with_steps};
use crate::text::engine::interface::Request;
use crate::text::scan::{JiebaRules, is_common_han};
use crate::text::words::{UserLists, WordList};

/// A clone shares every word.
#[derive(Clone, Debug)]
pub(crate) struct Lexicon {
    pub base: Arc<Base>,
    /// With these, words are found only as they are spelt, and the mixed ones need no list.
    pub jieba_rules: Option<JiebaRules>,
    pub(super) user_lists: UserLists,
    /// What the frequencies are shares of.
    pub total: f64,
    pub(super) log_total: f64,
}

impl Lexicon {
    pub(super) fn new(base: Arc<Base>, jieba_rules: Option<JiebaRules>) -> Self {
        let total = base.total;
        Self {
            base,
            jieba_rules,
            user_lists: UserLists::default(),
            total,
            log_total: log_of(total),
        }
    }

    /// How often `words` would come in a row by chance, rounded down.
    pub fn expected_frequency<'w>(&self, words: impl Iterator<Item = &'w str>) -> f64 {
        let share = |word| self.frequency(word).unwrap_or(1.0) / self.total.max(1.0);
        (words.map(share).product::<f64>() * self.total).floor()
    }

    /// The mixed words, if a route needs them.
    #[inline]
    pub(super) fn mixed(&self) -> Option<&WordList> {
        Some(&self.base.mixed).filter(|mixed| mixed.len() > 0 && self.jieba_rules.is_none())
    }

    /// The class of a word of the base that is listed in another case, width or spelling.
    fn find_loosely(&self, word: &str) -> Option<WordClass> {
        let mixed = self.mixed()?;
        self.base.words.get(mixed.row(mixed.find_loosely(word)?).word)
    }

    #[inline]
    pub fn user_lists(&self) -> &UserLists {
        &self.user_lists
    }

    /// Replaces the user's words, which keep the frequencies that they have.
    pub fn set_user_lists(&mut self, lists: UserLists) {
        self.total = self.base.total + lists.total();
        self.log_total = log_of(self.total);
        self.user_lists = lists;
    }

    /// Lets the next row of the user's latest list count.
    pub(super) fn admit(&mut self, frequency: f64) {
        self.user_lists.admit(frequency);
        self.total += frequency;
        self.log_total = log_of(self.total);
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
            .or_else(|| self.find_loosely(word).map(in_base))
    }

    #[inline]
    pub fn has(&self, word: &str) -> bool {
        self.frequency(word).is_some_and(|frequency| frequency > 0.0)
    }

    /// The latest tag that the user gave `word`, or else the dictionary's.
    pub fn tag(&self, word: &str) -> Option<&str> {
        match self.base.words.get(word) {
            Some(class) => self.user_lists.exact_tag(word).or_else(|| self.base.tag(class)),
            None => self.user_lists.tag(word).or_else(|| self.base.tag(self.find_loosely(word)?)),
        }
    }

    /// The lists whose words the base's look-up by units does not find.
    #[inline]
    pub(super) fn other_lists(&self) -> impl Iterator<Item = &WordList> {
        self.mixed().into_iter().chain(self.user_lists.lists())
    }

    /// Whether a word of those lists starts at byte `start`.
    #[inline(always)]
    pub(super) fn has_list_word_at(&self, request: &Request, start: usize) -> bool {
        let bytes = &request.text.as_bytes()[start..];
        let may_start = |list: &WordList| list.openings().may_start(bytes);
        (self.mixed().is_some_and(may_start) || self.user_lists.lists().any(may_start))
            && self.other_lists().any(|list| list.ends(request.spelling(), start).next().is_some())
    }

    /// Calls `each` with the bytes of every shorter word of two characters or more inside `word`, the
    /// shortest first. Says whether it could: that takes a few common Han, and no user's list.
    #[inline]
    pub fn for_each_inner_word(&self, word: &str, mut each: impl FnMut(Range<usize>)) -> bool {
        const LONGEST: usize = 8;
        with_steps!(self.base.words, |steps| {
            let mut codes = [Code::default(); LONGEST];
            let count = word.len() / 3;
            if count > LONGEST || !self.user_lists.is_empty() {
                return false;
            }
            for (index, c) in word.chars().enumerate() {
                if !is_common_han(c) {
                    return false;
                }
                codes[index % LONGEST] = steps.character(c).0;
            }
            for len in 2..count {
                for (start, part) in codes[..count].windows(len).enumerate() {
                    if self.base.is_word(steps.class_of(part.iter().map(|&code| (code, 0)))) {
                        each(3 * start..3 * (start + len));
                    }
                }
            }
        });
        true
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

/// An empty dictionary has no total, and every route through it is as good as another.
fn log_of(total: f64) -> f64 {
    if total > 0.0 { total.ln() } else { 0.0 }
}
