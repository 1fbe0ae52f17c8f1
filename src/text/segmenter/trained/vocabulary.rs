//! The words of the training corpus, and where they occur in a text.

use std::ops::RangeInclusive;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::features::Unit;

/// The lengths, in units, of the words that are kept.
pub(super) const LENGTHS: RangeInclusive<usize> = 2..=8;

/// Longer words count as this long.
const LONG: u8 = 4;

/// Each word, as its units' keys run together, and how often it was seen.
#[derive(Clone, Debug, Default)]
pub(super) struct Vocabulary(IndexMap<Box<str>, usize, RandomState>);

/// For one unit, the length of the longest known word in each place, or 0.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct KnownWords {
    pub starts: u8,
    pub ends: u8,
    pub inside: u8,
    pub ends_before: u8,
    pub starts_after: u8,
}

impl FromIterator<Box<str>> for Vocabulary {
    fn from_iter<I: IntoIterator<Item = Box<str>>>(words: I) -> Self {
        let mut counts = IndexMap::default();
        words.into_iter().for_each(|word| *counts.entry(word).or_default() += 1);
        Self(counts)
    }
}

impl Vocabulary {
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|word| &**word)
    }

    pub fn count(&self, word: &str) -> usize {
        self.0.get(word).copied().unwrap_or(0)
    }

    /// A word is known if it was seen more often than `discount` says.
    pub fn find(&self, units: &[Unit], discount: impl Fn(&str) -> usize) -> Vec<KnownWords> {
        let (mut known, mut word) = (vec![KnownWords::default(); units.len()], String::new());
        for start in 0..units.len() {
            word.clear();
            for (end, unit) in units.iter().enumerate().skip(start).take(*LENGTHS.end()) {
                word.push_str(&unit.key);
                if end > start && self.0.get(&*word).is_some_and(|&count| count > discount(&word)) {
                    let len = LONG.min((end - start + 1) as u8);
                    known[start].starts = len;
                    known[end].ends = known[end].ends.max(len);
                    known[start + 1..end]
                        .iter_mut()
                        .for_each(|unit| unit.inside = unit.inside.max(len));
                }
            }
        }
        for at in 1..units.len() {
            (known[at].ends_before, known[at - 1].starts_after) =
                (known[at - 1].ends, known[at].starts);
        }
        known
    }
}
