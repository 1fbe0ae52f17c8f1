//! The tag dictionary. It estimates P(tag | word) from counts, backing off to other letter cases,
//! then to other forms of its lemma, and then to suffixes. The estimates choose a word's candidate
//! tags and give them prior scores.
//!
//! A saved tagger's weights correct these scores, so the rules here are part of the file format.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::RangeInclusive;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::paradigms::{Paradigms, WeightedTags};
use crate::text::linear::Fingerprint;
use crate::text::tagger::counts::{NonWord, Tag, TagCounts};

/// The maximum number of candidate tags for a word.
pub(in crate::text::tagger) const MAX_CANDIDATES: usize = 48;
/// A tag is dropped if its probability is below this fraction of the best tag's.
const MIN_PROBABILITY_RATIO: f32 = 3e-4;
/// The longest suffix that is counted, in characters.
const MAX_SUFFIX_CHARS: usize = 4;
/// The lengths of the prefixes that are counted, in characters.
const PREFIX_CHARS: RangeInclusive<usize> = 3..=10;
/// Paradigms are consulted for a word that was seen fewer times than this.
const PARADIGM_WORD_COUNT: u64 = 5;

/// Smoothing weights: the pseudo-count that each level of the back-off gives to the next level.
const WORD_BACKOFF: f32 = 1.0;
const OTHER_CASES_BACKOFF: f32 = 2.0;
const PARADIGM_BACKOFF: f32 = 2.0;
const SUFFIX_BACKOFF: f32 = 12.0;
const WIDE_CHARACTER_BACKOFF: f32 = 2.5;

/// The weight of the prior: a tag's prior score is this times its log probability.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct PriorWeight(pub f32);

impl Default for PriorWeight {
    fn default() -> Self {
        Self(1.5)
    }
}

impl PriorWeight {
    /// The prior has less weight beside user-supplied features, so that they can overrule it.
    pub const BESIDE_FEATURES: Self = Self(0.15);

    /// The prior score of a tag that is not among a word's likely tags.
    pub fn floor_score(self) -> f32 {
        self.0 * MIN_PROBABILITY_RATIO.ln()
    }
}

/// Whether every tag is a candidate for every word. User-supplied features may select a tag that
/// the counts would rule out, so this holds whenever there are such features and few enough tags.
pub(super) fn offers_every_tag(features: &[String], tags: usize) -> bool {
    !features.is_empty() && tags <= MAX_CANDIDATES
}

/// Whether each word is prefixed with a guide, such as its part of speech, and a space. A word is
/// counted separately under each guide, which narrows its candidates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::text) enum Guidance {
    #[default]
    Unguided,
    Guided,
}

impl Guidance {
    /// Splits `word` into the guide, including its space, and the word itself.
    pub(super) fn split(self, word: &str) -> (&str, &str) {
        let space = (self == Self::Guided).then(|| word.find(' ')).flatten();
        word.split_at(space.map_or(0, |at| at + 1))
    }
}

/// How much of a rare word's spelling a tagger looks at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum AffixFeatures {
    #[default]
    Basic,
    /// Also its character bigrams, and the prefix that it shares with known words.
    Extended,
}

#[derive(Debug, Default)]
pub(super) struct Lexicon {
    guidance: Guidance,
    pub affixes: AffixFeatures,
    /// Tag counts, keyed by the fingerprint of the lower-cased word.
    caseless: HashMap<u64, TagCounts>,
    /// The number of distinct words with each tag, keyed by the fingerprint of a letter case and a
    /// suffix, or of a first character.
    endings: HashMap<u64, BackoffLevel>,
    /// The tag of most of the words that have a prefix, keyed by its fingerprint.
    prefixes: HashMap<u64, Tag>,
    paradigms: Option<Paradigms>,
}

/// The longest prefix that a word shares with known words, which often have the same root.
pub(super) struct SharedPrefix {
    pub characters: usize,
    /// The tag of most of those words.
    pub tag: Tag,
}

/// One level of the back-off: its most frequent tags, and the total count of all its tags.
#[derive(Debug)]
struct BackoffLevel {
    counts: SmallVec<[(Tag, f32); 2]>,
    total: f32,
}

impl BackoffLevel {
    fn new(counts: &TagCounts) -> Self {
        let mut largest: SmallVec<[_; 2]> = counts.iter().collect();
        if largest.len() > MAX_CANDIDATES {
            largest.select_nth_unstable_by_key(MAX_CANDIDATES, |&(tag, n)| (Reverse(n), tag));
        }
        let kept = largest.iter().take(MAX_CANDIDATES).map(|&(tag, count)| (tag, count as f32));
        Self { counts: kept.collect(), total: counts.total() as f32 }
    }
}

/// The result of looking up a word in the lexicon.
#[derive(Debug)]
pub(super) struct Entry<'w> {
    pub guide: &'w str,
    pub word: &'w str,
    pub lower: Cow<'w, str>,
    pub case: &'static str,
    /// How often the word was seen in exactly this spelling.
    pub count: u64,
    /// The tag counts of the same word in other letter cases.
    pub others: TagCounts,
    /// The tags that paradigms suggest, if they were consulted.
    pub by_paradigm: Option<WeightedTags>,
    /// The probabilities of its candidates, largest first. There is at least one.
    pub likely: SmallVec<[(Tag, f32); 16]>,
}

impl Entry<'_> {
    pub fn candidates(
        &self,
        prior_weight: PriorWeight,
    ) -> impl Iterator<Item = (Tag, f32)> + Clone {
        let best = self.likely[0].1;
        self.likely.iter().map(move |&(tag, share)| (tag, prior_weight.0 * (share / best).ln()))
    }
}

impl Lexicon {
    pub fn new<'w>(
        words: impl Iterator<Item = (&'w str, &'w [(Tag, u64)])>,
        guidance: Guidance,
        affixes: AffixFeatures,
        paradigms: Option<Paradigms>,
    ) -> Self {
        let (mut caseless, mut endings) = (HashMap::default(), HashMap::default());
        let mut prefixes = HashMap::<u64, TagCounts>::default();
        for (word, counts) in words {
            let (guide, word) = guidance.split(word);
            let lower = lower_case(word);
            let sums: &mut TagCounts = caseless.entry(key(guide, &lower)).or_default();
            counts.iter().for_each(|&(tag, count)| sums.add(tag, count));
            for ending in suffix_keys(guide, case(word), &lower)
                .into_iter()
                .chain(first_character_key(guide, &lower))
            {
                let words: &mut TagCounts = endings.entry(ending).or_default();
                counts.iter().for_each(|&(tag, _)| words.add(tag, 1));
            }
            for prefix in prefix_keys(&lower).take_while(|_| affixes == AffixFeatures::Extended) {
                let words = prefixes.entry(prefix).or_default();
                counts.iter().for_each(|&(tag, _)| words.add(tag, 1));
            }
        }
        let endings = endings.iter().map(|(&key, words)| (key, BackoffLevel::new(words))).collect();
        let prefixes = prefixes.iter().filter_map(|(&key, words)| Some((key, words.commonest()?)));
        Self { guidance, affixes, caseless, endings, prefixes: prefixes.collect(), paradigms }
    }

    pub fn shared_prefix(&self, lower: &str) -> Option<SharedPrefix> {
        let tags = prefix_keys(lower).map_while(|key| self.prefixes.get(&key));
        PREFIX_CHARS.zip(tags).last().map(|(characters, &tag)| SharedPrefix { characters, tag })
    }

    pub fn commonest_tag(&self, guide: &str, lower: &str) -> Option<Tag> {
        self.caseless.get(&key(guide, lower))?.commonest()
    }

    /// Interpolates the word's `own` counts with those of its other letter cases, its paradigms,
    /// its first character, and its suffixes from longest to shortest. `shares` is scratch space
    /// with a zero for every tag, and is zeroed again on return.
    pub fn entry<'w>(&self, word: &'w str, own: &TagCounts, shares: &mut [f32]) -> Entry<'w> {
        let (guide, word) = self.guidance.split(word);
        let (lower, case) = (lower_case(word), case(word));
        let others =
            self.caseless.get(&key(guide, &lower)).map(|all| all.without(own)).unwrap_or_default();
        let paradigms = self.paradigms.as_ref().filter(|_| own.total() < PARADIGM_WORD_COUNT);
        let by_paradigm = paradigms.map(|paradigms| paradigms.tags_of(guide, &lower));
        let (mut tags, mut left) = (SmallVec::<[Tag; 64]>::new(), 1.0);
        let mut mix = |evidence: &BackoffLevel, rest: f32| {
            let scale = left / (evidence.total + rest);
            for &(tag, count) in &evidence.counts {
                let share = &mut shares[usize::from(tag)];
                if *share == 0.0 {
                    tags.push(tag);
                }
                *share += scale * count;
            }
            left = scale * rest;
            left > MIN_PROBABILITY_RATIO / 8.0
        };
        // Limit the influence of a word that is frequent in another letter case.
        let after_others = OTHER_CASES_BACKOFF.max(others.total() as f32 / 4.0);
        if mix(&BackoffLevel::new(own), WORD_BACKOFF)
            && mix(&BackoffLevel::new(&others), after_others)
        {
            // Paradigms take at most half of what is left.
            if let Some(counts) = by_paradigm.clone() {
                let total = counts.iter().map(|entry| entry.1).sum();
                mix(&BackoffLevel { counts, total }, PARADIGM_BACKOFF.max(total));
            }
            let first_character = first_character_key(guide, &lower);
            if let Some(head) = first_character.and_then(|key| self.endings.get(&key)) {
                mix(head, WIDE_CHARACTER_BACKOFF.max(1.5 * head.total));
            }
            let after_ending =
                if first_character.is_some() { WIDE_CHARACTER_BACKOFF } else { SUFFIX_BACKOFF };
            let longest_first = suffix_keys(guide, case, &lower).into_iter().rev();
            let mut endings = longest_first.filter_map(|key| self.endings.get(&key));
            endings.all(|evidence| mix(evidence, after_ending.max(evidence.total / 50.0)));
        }

        let best = tags.iter().map(|&tag| shares[usize::from(tag)]).fold(0.0, f32::max);
        let mixed = tags.iter().map(|&tag| (tag, std::mem::take(&mut shares[usize::from(tag)])));
        let mut likely: SmallVec<_> =
            mixed.filter(|entry| entry.1 >= best * MIN_PROBABILITY_RATIO).collect();
        likely.sort_unstable_by_key(|&(tag, share): &(Tag, f32)| (Reverse(share.to_bits()), tag));
        likely.truncate(MAX_CANDIDATES);
        if likely.is_empty() {
            likely.push((0, 1.0));
        }
        Entry { guide, word, lower, case, count: own.total(), others, by_paradigm, likely }
    }
}

fn key(guide: &str, text: &str) -> u64 {
    Fingerprint::of(&[guide, text]).key()
}

/// The back-off keys from general to specific: all words, this letter case, then each longer
/// suffix.
fn suffix_keys(guide: &str, case: &str, lower: &str) -> SmallVec<[u64; MAX_SUFFIX_CHARS + 2]> {
    let endings = lower.char_indices().rev().take(MAX_SUFFIX_CHARS).map(|(at, _)| &lower[at..]);
    let keys =
        [""].into_iter().chain(endings).map(|ending| Fingerprint::of(&[guide, case, ending]).key());
    [key(guide, "")].into_iter().chain(keys).collect()
}

/// The keys of a word's prefixes, the shortest first.
fn prefix_keys(lower: &str) -> impl Iterator<Item = u64> {
    let keys = lower.split_inclusive(|_| true).scan(Fingerprint::of(&[]), |prefix, character| {
        *prefix = prefix.followed_by(Fingerprint::of(&[character]));
        Some(prefix.key())
    });
    keys.take(*PREFIX_CHARS.end()).skip(PREFIX_CHARS.start() - 1)
}

/// The back-off key of the first character, if it takes at least three bytes, as Han does.
fn first_character_key(guide: &str, lower: &str) -> Option<u64> {
    let len = lower.chars().next()?.len_utf8();
    (len >= 3).then(|| Fingerprint::of(&[guide, "^", &lower[..len]]).key())
}

fn lower_case(word: &str) -> Cow<'_, str> {
    let is_plain = word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_plain { word.into() } else { word.to_lowercase().into() }
}

/// A code for the word's shape: all capitals, capitalised, other letters, number, punctuation or
/// symbol.
pub(in crate::text::tagger) fn case(word: &str) -> &'static str {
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
