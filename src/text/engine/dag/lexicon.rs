//! A model's dictionary, and the user words that are layered over it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::trie::{Code, FrequencyIndex, Trie, with_steps};
use crate::error::{Result, error};
use crate::memory;
use crate::text::engine::interface::Request;
use crate::text::fold::{Folding, loose};
use crate::text::scan::{Alphabet, Category, HIRAGANA, JiebaRules, has_case, is_common_han};
use crate::text::words::{UserLists, UserWord, WordList, check_bytes_of_words};

/// The dictionary with its user words. Cloning is cheap.
#[derive(Clone, Debug)]
pub(crate) struct Lexicon {
    pub base: Arc<Base>,
    /// Under jieba's rules words match exactly and every character is a unit, so the trie finds mixed
    /// words too.
    pub jieba_rules: Option<JiebaRules>,
    pub user_lists: UserLists,
    /// The total frequency of the dictionary and the user words.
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

    /// The expected frequency of `words` in sequence under a unigram model, rounded down.
    pub fn expected_frequency<'w>(&self, words: impl Iterator<Item = &'w str>) -> f64 {
        let share = |word| self.frequency(word).unwrap_or(1.0) / self.total.max(1.0);
        (words.map(share).product::<f64>() * self.total).floor()
    }

    /// The mixed words, unless there are none or the trie finds them.
    #[inline]
    pub(super) fn mixed(&self) -> Option<&WordList> {
        Some(&self.base.mixed).filter(|mixed| mixed.len() > 0 && self.jieba_rules.is_none())
    }

    /// Looks `word` up in the dictionary, ignoring case and width.
    fn find_loosely(&self, word: &str) -> Option<FrequencyIndex> {
        let mixed = self.mixed()?;
        self.base.words.get(mixed.row(mixed.find_loosely(word)?).word)
    }

    /// Replaces the user's words, which keep the frequencies that they have.
    pub fn set_user_lists(&mut self, lists: UserLists) {
        self.total = self.base.total + lists.total();
        self.log_total = log_of(self.total);
        self.user_lists = lists;
    }

    /// Activates the next row of the latest user list, with this frequency.
    pub(super) fn admit(&mut self, frequency: f64) {
        self.user_lists.admit(frequency);
        self.total += frequency;
        self.log_total = log_of(self.total);
    }

    /// The frequency of `word`, if it is listed. It is 0 if the word was deleted.
    #[inline]
    pub fn frequency(&self, word: &str) -> Option<f64> {
        // The exact spelling wins, wherever it is listed.
        let lists = &self.user_lists;
        let in_base = |frequency_index| self.base.frequency(frequency_index);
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
            Some(frequency_index) => {
                self.user_lists.exact_tag(word).or_else(|| self.base.tag(frequency_index))
            }
            None => self.user_lists.tag(word).or_else(|| self.base.tag(self.find_loosely(word)?)),
        }
    }

    /// The word lists that are searched apart from the trie: the mixed words and the user's.
    #[inline]
    pub(super) fn other_lists(&self) -> impl Iterator<Item = &WordList> {
        self.mixed().into_iter().chain(self.user_lists.lists())
    }

    /// Whether a mixed word or a user word starts at byte `start`.
    #[inline(always)]
    pub(super) fn has_list_word_at(&self, request: &Request, start: usize) -> bool {
        let bytes = &request.text.as_bytes()[start..];
        let may_start = |list: &WordList| list.prefix_filter().may_start(bytes);
        (self.mixed().is_some_and(may_start) || self.user_lists.lists().any(may_start))
            && self.other_lists().any(|list| list.ends(request.spelling(), start).next().is_some())
    }

    /// Calls `each` with the bytes of every dictionary word of two characters or more inside `word`,
    /// shortest first. This fast path takes only short words of common Han, with no user words.
    /// Otherwise it returns false.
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
                    if self
                        .base
                        .is_word(steps.frequency_index_of(part.iter().map(|&code| (code, 0))))
                    {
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
        let found = |len, frequency_index| {
            words.push((start + len, self.base.log_frequencies[frequency_index as usize]))
        };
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

/// An empty dictionary has a total of 0, and all its routes tie.
fn log_of(total: f64) -> f64 {
    if total > 0.0 { total.ln() } else { 0.0 }
}

/// An upper bound on the memory to build a trie, for each byte of its words.
const BUILDING_BYTES: u64 = 64;

/// Traditional characters are folded only if their share of the dictionary is below this, since folding
/// makes the words that hold them unreachable.
const MAX_TRADITIONAL: f64 = 0.01;

/// The frequency index of a unit that is not a character of the alphabet, such as punctuation.
pub(super) const SEPARATOR: FrequencyIndex = 1;

/// A model's own dictionary. Its large tables are plain bytes, so the built-in one needs no loading.
#[derive(Debug)]
pub(crate) struct Base {
    pub(super) words: Trie,
    pub len: usize,
    /// By frequency index. There are few distinct pairs of frequency and tag, so these tables stay in
    /// the cache. Index 0 means no word, and its log is minus infinity.
    pub(super) frequencies: Vec<f64>,
    pub(super) log_frequencies: Vec<f64>,
    /// By frequency index, an index into `tags` as a little-endian `u32`. The empty tag means none.
    pub(super) tag_indices: Cow<'static, [u8]>,
    pub(super) tags: Vec<Box<str>>,
    /// The mixed words: those with characters outside the HMM's alphabet, such as `T恤`, or that folding
    /// changes.
    pub(super) mixed: WordList,
    /// The most Han characters that start a mixed word, such as `大` in `大S`. A mixed word is then
    /// looked for only near a rule-made unit. `None` if some mixed word has no such unit.
    pub(super) mixed_lead: Option<usize>,
    pub folding: Folding,
    pub(super) total: f64,
    pub(super) licence: Option<String>,
}

impl Base {
    /// A word that is listed twice keeps its last frequency and its last tag. As in jieba, both rows count
    /// toward the total. A missing frequency is 1.
    pub(super) fn new(
        mut rows: Vec<UserWord>,
        alphabet: &Alphabet,
        licence: Option<String>,
    ) -> Result<Self> {
        let frequency = |row: &UserWord| row.frequency.unwrap_or(1.0);
        let total = rows.iter().fold(0.0, |total, row| total + frequency(row));
        let bytes = rows.iter().map(|row| row.word.len()).sum();
        check_bytes_of_words(bytes)?;
        memory::check(BUILDING_BYTES * bytes as u64)?;
        rows.sort_by_key(|row| row.word);
        rows.dedup_by(|later, kept| {
            let is_same = later.word == kept.word;
            if is_same {
                kept.frequency = later.frequency_after(kept.frequency);
                kept.tag = later.tag.or(kept.tag);
            }
            is_same
        });
        if rows.first().is_some_and(|row| row.word.is_empty()) {
            return Err(error!(InvalidInput, "a dictionary cannot hold an empty word"));
        }
        let mut tags = IndexSet::<_, RandomState>::from_iter([""]);
        // Index 0 means no word, and index 1 is `SEPARATOR`.
        let mut entries = IndexSet::<_, RandomState>::from_iter(
            [0.0, 1.0].map(|frequency| (f64::to_bits(frequency), u32::MAX)),
        );
        let mut words = Vec::from_iter(rows.into_iter().map(|row| {
            let tag = tags.insert_full(row.tag.unwrap_or_default()).0 as u32;
            (row.word, entries.insert_full((frequency(&row).to_bits(), tag)).0 as FrequencyIndex)
        }));
        words.shrink_to_fit();
        let is_mixed = |word: &&str| {
            word.chars()
                .any(|c| alphabet.category(c) != Category::Decoded || has_case(c) || loose(c) != c)
                || Folding::Common.fold(word).is_some()
        };
        let mixed =
            WordList::of(words.iter().map(|word| word.0).filter(is_mixed).map(UserWord::new))?;
        let frequencies = Vec::from_iter(entries.iter().map(|&(bits, _)| f64::from_bits(bits)));
        let characters = words.iter().flat_map(|&(word, index)| {
            let frequency = frequencies[index as usize];
            word.chars().map(move |c| (c, frequency))
        });
        let folding = Folding::for_counts(characters, MAX_TRADITIONAL);
        Ok(Self {
            words: Trie::new(&words, entries.len() as u32),
            len: words.len(),
            log_frequencies: frequencies.iter().map(|frequency| frequency.ln()).collect(),
            frequencies,
            tag_indices: entries.iter().flat_map(|(_, tag)| tag.to_le_bytes()).collect(),
            tags: tags.into_iter().map(Into::into).collect(),
            mixed_lead: lead_of(&mixed, alphabet),
            mixed,
            folding,
            total,
            licence,
        })
    }

    pub fn words(&self) -> impl Iterator<Item = String> {
        self.words.entries().into_iter().map(|(word, _)| word)
    }

    #[inline]
    pub(super) fn frequency(&self, frequency_index: FrequencyIndex) -> f64 {
        self.frequencies[frequency_index as usize]
    }

    #[inline(always)]
    pub(super) fn is_word(&self, frequency_index: FrequencyIndex) -> bool {
        self.log_frequencies[frequency_index as usize] > f64::NEG_INFINITY
    }

    #[inline]
    pub(super) fn tag(&self, frequency_index: FrequencyIndex) -> Option<&str> {
        let index = u32::from_le_bytes(self.tag_indices.as_chunks().0[frequency_index as usize]);
        Some(&**self.tags.get(index as usize)?).filter(|tag| !tag.is_empty())
    }
}

pub(super) fn lead_of(mixed: &WordList, alphabet: &Alphabet) -> Option<usize> {
    let is_by_rule = |c| {
        matches!(alphabet.category(c), Category::Other(_) | Category::Joined)
            && !HIRAGANA.contains(&c)
    };
    let mut leads = (0..mixed.len()).map(|row| mixed.spelling(row).chars().position(is_by_rule));
    leads.try_fold(0, |most, lead| Some(lead?.max(most)))
}
