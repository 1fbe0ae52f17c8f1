//! A model's own dictionary.

use std::borrow::Cow;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::trie::{Trie, WordClass};
use crate::error::{Result, error};
use crate::memory;
use crate::text::fold::{Folding, loose};
use crate::text::scan::{Alphabet, Class, HIRAGANA, has_case};
use crate::text::words::{UserWord, WordList, check_bytes_of_words};

/// What building a trie takes for each byte of its words, at most.
const BUILDING_BYTES: u64 = 64;

/// Folding hides a dictionary's traditional words, so they must be only slips.
const MOST_TRADITIONAL: f64 = 0.01;

/// The class of a unit that is no plain character, such as punctuation.
pub(super) const SEPARATOR: WordClass = 1;

/// Its large tables are bytes, so that the built-in one is used where it lies in the program.
#[derive(Debug)]
pub(crate) struct Base {
    pub(super) words: Trie,
    pub(super) len: usize,
    /// By class. Words share few enough classes for the logs to stay in the cache. That of no word is
    /// impossible.
    pub(super) frequencies: Vec<f64>,
    pub(super) log_frequencies: Vec<f64>,
    /// By class, each a little-endian `u32`: an index in `tags`, where the empty tag means none.
    pub(super) class_tags: Cow<'static, [u8]>,
    pub(super) tags: Vec<Box<str>>,
    /// The words that hold more than the HMM's alphabet, such as `T恤`, or that folding changes.
    pub(super) mixed: WordList,
    /// The most characters that a mixed word has before its first that the rules take, such as the `大`
    /// of `大S`. `None` if some has no such character.
    pub(super) mixed_lead: Option<usize>,
    pub folding: Folding,
    pub(super) total: f64,
    pub(super) licence: Option<String>,
}

impl Base {
    /// Takes `(word, frequency, tag)`s. As in jieba, a word that is listed twice keeps its last
    /// row, and both count toward the total.
    pub(super) fn new<'a>(
        rows: impl Iterator<Item = (&'a str, f64, &'a str)>,
        alphabet: &Alphabet,
        licence: Option<String>,
    ) -> Result<Self> {
        let mut tags = IndexSet::<_, RandomState>::from_iter([""]);
        // The first class is that of no word, and the second is `SEPARATOR`.
        let mut classes = IndexSet::<_, RandomState>::from_iter(
            [0.0, 1.0].map(|frequency| (f64::to_bits(frequency), u32::MAX)),
        );
        let mut total = 0.0;
        let mut words = Vec::from_iter(rows.map(|(word, frequency, tag)| {
            total += frequency;
            let tag = tags.insert_full(tag).0 as u32;
            (word, classes.insert_full((frequency.to_bits(), tag)).0 as WordClass)
        }));
        let bytes = words.iter().map(|word| word.0.len()).sum();
        check_bytes_of_words(bytes)?;
        memory::check(BUILDING_BYTES * bytes as u64)?;
        // Backwards, so that a stable sort puts a word's last row first.
        words.reverse();
        words.sort_by_key(|word| word.0);
        words.dedup_by_key(|word| word.0);
        if words.first().is_some_and(|word| word.0.is_empty()) {
            return Err(error!(InvalidInput, "a dictionary cannot hold an empty word"));
        }
        let is_mixed = |word: &&str| {
            word.chars()
                .any(|c| alphabet.class(c) != Class::Decoded || has_case(c) || loose(c) != c)
                || Folding::Common.fold(word).is_some()
        };
        let mixed =
            WordList::of(words.iter().map(|word| word.0).filter(is_mixed).map(UserWord::new))?;
        let frequencies = classes.iter().map(|class| f64::from_bits(class.0));
        Ok(Self {
            words: Trie::new(&words, classes.len() as u32),
            len: words.len(),
            frequencies: frequencies.clone().collect(),
            log_frequencies: frequencies.map(f64::ln).collect(),
            class_tags: classes.iter().flat_map(|class| class.1.to_le_bytes()).collect(),
            tags: tags.into_iter().map(Into::into).collect(),
            mixed_lead: lead_of(&mixed, alphabet),
            mixed,
            folding: Folding::for_counts(
                words.iter().flat_map(|&(word, class)| {
                    let frequency = f64::from_bits(classes[class as usize].0);
                    word.chars().map(move |c| (c, frequency))
                }),
                MOST_TRADITIONAL,
            ),
            total,
            licence,
        })
    }

    pub fn words(&self) -> impl Iterator<Item = String> {
        self.words.entries().into_iter().map(|(word, _)| word)
    }

    #[inline]
    pub(super) fn frequency(&self, class: WordClass) -> f64 {
        self.frequencies[class as usize]
    }

    #[inline(always)]
    pub(super) fn is_word(&self, class: WordClass) -> bool {
        self.log_frequencies[class as usize] > f64::NEG_INFINITY
    }

    #[inline]
    pub(super) fn tag(&self, class: WordClass) -> Option<&str> {
        let index = u32::from_le_bytes(self.class_tags.as_chunks().0[class as usize]);
        Some(&**self.tags.get(index as usize)?).filter(|tag| !tag.is_empty())
    }

    pub fn len(&self) -> usize {
        self.len
    }
}

pub(super) fn lead_of(mixed: &WordList, alphabet: &Alphabet) -> Option<usize> {
    let is_by_rule =
        |c| matches!(alphabet.class(c), Class::Other(_) | Class::Joined) && !HIRAGANA.contains(&c);
    let mut leads = (0..mixed.len()).map(|row| mixed.spelling(row).chars().position(is_by_rule));
    leads.try_fold(0, |most, lead| Some(lead?.max(most)))
}
