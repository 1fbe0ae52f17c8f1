//! What counts alone say of a word's tag. They choose its candidates, and give each a first score.
//!
//! A saved tagger's weights correct these scores, so the rules here are part of the file format.

use std::borrow::Cow;
use std::cmp::Reverse;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::text::linear::Fingerprint;
use crate::text::tagger::counts::{NonWord, Tag, TagCounts};

/// The most candidates that counts give a word.
pub(super) const MOST_CANDIDATES: usize = 48;
/// A tag less likely than this, against the word's best, is no candidate.
const LEAST_SHARE: f32 = 3e-4;
/// The longest ending that is counted, in characters.
const ENDING: usize = 4;

/// How many sightings the next, vaguer source of evidence counts as, after each of these.
const AFTER_WORD: f32 = 1.0;
const AFTER_OTHER_CASES: f32 = 2.0;
const AFTER_ENDING: f32 = 12.0;
const AFTER_WIDE_CHARACTER: f32 = 2.5;

/// The score of a tag is this many times its log probability.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Trust(pub f32);

impl Default for Trust {
    fn default() -> Self {
        Self(1.5)
    }
}

impl Trust {
    /// A user's features can only overrule counts that are trusted less.
    pub const BESIDE_FEATURES: Self = Self(0.15);

    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// The score of a tag that counts would not have offered.
    pub fn least_score(self) -> f32 {
        self.0 * LEAST_SHARE.ln()
    }
}

/// A user's features may call for a tag that counts would not offer, so every word has them all, if
/// they are few enough.
pub(super) fn offers_every_tag(features: &[String], tags: usize) -> bool {
    !features.is_empty() && tags <= MOST_CANDIDATES
}

/// Whether each word comes after a guide and a space. Words are counted apart by their guides, so a
/// guide such as a part of speech narrows the candidates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::text) enum Guidance {
    #[default]
    Unguided,
    Guided,
}

impl Guidance {
    pub fn is_unguided(&self) -> bool {
        *self == Self::Unguided
    }

    /// The guide with its space, and the word.
    fn split(self, word: &str) -> (&str, &str) {
        let space = (self == Self::Guided).then(|| word.find(' ')).flatten();
        word.split_at(space.map_or(0, |at| at + 1))
    }
}

#[derive(Debug, Default)]
pub(super) struct Lexicon {
    guidance: Guidance,
    /// By fingerprint: the counts of the words that are alike in lower case.
    caseless: HashMap<u64, TagCounts>,
    /// By the fingerprint of a case and an ending, or of a first character: how many words had each tag.
    endings: HashMap<u64, Evidence>,
}

/// The largest counts of some tags, and the sum of them all.
#[derive(Debug)]
struct Evidence {
    counts: SmallVec<[(Tag, f32); 2]>,
    total: f32,
}

impl Evidence {
    fn new(counts: &TagCounts) -> Self {
        let mut largest: SmallVec<[_; 2]> = counts.iter().collect();
        if largest.len() > MOST_CANDIDATES {
            largest.select_nth_unstable_by_key(MOST_CANDIDATES, |&(tag, n)| (Reverse(n), tag));
        }
        let kept = largest.iter().take(MOST_CANDIDATES).map(|&(tag, count)| (tag, count as f32));
        Self { counts: kept.collect(), total: counts.total() as f32 }
    }
}

/// A word, with what the lexicon says of it.
#[derive(Debug)]
pub(super) struct Entry<'w> {
    pub guide: &'w str,
    pub word: &'w str,
    pub lower: Cow<'w, str>,
    pub case: &'static str,
    /// How often it was seen, spelt exactly so.
    pub count: u64,
    /// Its counts in every case but its own.
    pub others: TagCounts,
    /// The probabilities of its candidates, largest first. There is at least one.
    pub likely: SmallVec<[(Tag, f32); 16]>,
}

impl Entry<'_> {
    pub fn candidates(&self, trust: Trust) -> impl Iterator<Item = (Tag, f32)> + Clone {
        let best = self.likely[0].1;
        self.likely.iter().map(move |&(tag, share)| (tag, trust.0 * (share / best).ln()))
    }
}

impl Lexicon {
    pub fn new<'w>(
        words: impl Iterator<Item = (&'w str, &'w TagCounts)>,
        guidance: Guidance,
    ) -> Self {
        let (mut caseless, mut endings) = (HashMap::default(), HashMap::default());
        for (word, counts) in words {
            let (guide, word) = guidance.split(word);
            let lower = lower_case(word);
            let sums: &mut TagCounts = caseless.entry(key(guide, &lower)).or_default();
            counts.iter().for_each(|(tag, count)| sums.add(tag, count));
            for ending in
                ending_keys(guide, case(word), &lower).into_iter().chain(head_key(guide, &lower))
            {
                let words: &mut TagCounts = endings.entry(ending).or_default();
                counts.iter().for_each(|(tag, _)| words.add(tag, 1));
            }
        }
        let endings = endings.iter().map(|(&key, words)| (key, Evidence::new(words))).collect();
        Self { guidance, caseless, endings }
    }

    pub fn commonest_tag(&self, guide: &str, lower: &str) -> Option<Tag> {
        self.caseless.get(&key(guide, lower))?.commonest()
    }

    /// Mixes the word's `own` counts with those of its other cases, and then of its first
    /// character and ever shorter endings. `shares` has a zero for every tag, and is left so.
    pub fn entry<'w>(&self, word: &'w str, own: &TagCounts, shares: &mut [f32]) -> Entry<'w> {
        let (guide, word) = self.guidance.split(word);
        let (lower, case) = (lower_case(word), case(word));
        let others =
            self.caseless.get(&key(guide, &lower)).map(|all| all.without(own)).unwrap_or_default();
        let (mut tags, mut left) = (SmallVec::<[Tag; 64]>::new(), 1.0);
        let mut mix = |evidence: &Evidence, rest: f32| {
            let scale = left / (evidence.total + rest);
            for &(tag, count) in &evidence.counts {
                let share = &mut shares[usize::from(tag)];
                if *share == 0.0 {
                    tags.push(tag);
                }
                *share += scale * count;
            }
            left = scale * rest;
            left > LEAST_SHARE / 8.0
        };
        // A common word in another case says no more than a few sightings would.
        let after_others = AFTER_OTHER_CASES.max(others.total() as f32 / 4.0);
        if mix(&Evidence::new(own), AFTER_WORD) && mix(&Evidence::new(&others), after_others) {
            if let Some(head) = head_key(guide, &lower).and_then(|key| self.endings.get(&key)) {
                mix(head, AFTER_WIDE_CHARACTER.max(1.5 * head.total));
            }
            let after_ending =
                if head_key(guide, &lower).is_some() { AFTER_WIDE_CHARACTER } else { AFTER_ENDING };
            let longest_first = ending_keys(guide, case, &lower).into_iter().rev();
            let mut endings = longest_first.filter_map(|key| self.endings.get(&key));
            endings.all(|evidence| mix(evidence, after_ending.max(evidence.total / 50.0)));
        }

        let best = tags.iter().map(|&tag| shares[usize::from(tag)]).fold(0.0, f32::max);
        let mixed = tags.iter().map(|&tag| (tag, std::mem::take(&mut shares[usize::from(tag)])));
        let mut likely: SmallVec<_> = mixed.filter(|entry| entry.1 >= best * LEAST_SHARE).collect();
        likely.sort_unstable_by_key(|&(tag, share): &(Tag, f32)| (Reverse(share.to_bits()), tag));
        likely.truncate(MOST_CANDIDATES);
        if likely.is_empty() {
            likely.push((0, 1.0));
        }
        Entry { guide, word, lower, case, count: own.total(), others, likely }
    }
}

fn key(guide: &str, text: &str) -> u64 {
    Fingerprint::of(&[guide, text]).key()
}

/// The keys of every word, of the words in this case, and of those with ever longer endings.
fn ending_keys(guide: &str, case: &str, lower: &str) -> SmallVec<[u64; ENDING + 2]> {
    let endings = lower.char_indices().rev().take(ENDING).map(|(at, _)| &lower[at..]);
    let keys =
        [""].into_iter().chain(endings).map(|ending| Fingerprint::of(&[guide, case, ending]).key());
    [key(guide, "")].into_iter().chain(keys).collect()
}

/// The key of the words with the same first character, if that is as wide as one of Han.
fn head_key(guide: &str, lower: &str) -> Option<u64> {
    let len = lower.chars().next()?.len_utf8();
    (len >= 3).then(|| Fingerprint::of(&[guide, "^", &lower[..len]]).key())
}

fn lower_case(word: &str) -> Cow<'_, str> {
    let is_plain = word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_plain { word.into() } else { word.to_lowercase().into() }
}

/// Upper case, a capital, other letters, a number, punctuation or a symbol.
fn case(word: &str) -> &'static str {
    match word.starts_with(char::is_uppercase) {
        true if word.chars().nth(1).is_some() && !word.contains(char::is_lowercase) => "U",
        true => "C",
        false if word.contains(char::is_alphabetic) => "l",
        false => match NonWord::of(word) {
            None => "9",
            Some(NonWord::Punctuation) => ".",
            Some(NonWord::Symbol) => "$",
        },
    }
}
