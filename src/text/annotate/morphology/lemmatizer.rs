//! A dictionary of lemmas by word and tag. An unknown word is given the edit script of known words
//! with the same suffix.

use std::cmp::Reverse;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use crate::text::corpus::Strings;
use crate::text::fold::lower_case;
use crate::text::linear::Fingerprint;

/// The longest ending that is counted, in characters.
const MAX_ENDING: usize = 7;
/// How many of an ending's commonest edits are kept.
const MAX_EDITS: usize = 12;
/// Witten-Bell smoothing: the count reserved for the next shorter ending, per distinct edit.
const BACKOFF_COUNT: f32 = 3.0;
/// The factor by which an edit's weight grows if it gives a known lemma.
const KNOWN_LEMMA_BOOST: f32 = 200.0;

/// A word's fine tag, which includes XPOS and FEATS, and its coarse tag.
pub(super) type Tags<'a> = [&'a str; 2];

#[derive(Debug, Default)]
pub(super) struct Lemmatizer {
    casing: Casing,
    lemmas: Strings,
    /// By each of a word's [`word_keys`]: an index in `lemmas`.
    known_words: HashMap<u64, usize>,
    /// By a coarse tag and a lemma.
    known_lemmas: HashSet<u64>,
    edits: IndexSet<Edit, RandomState>,
    endings: Endings,
}

/// How many words with one of the [`ending_keys`] took an edit, which is an index in `edits`.
#[derive(Clone, Copy, Debug)]
struct EditCount {
    ending: u64,
    edit: u32,
    count: u32,
}

/// The commonest edits of each ending. There are many endings and most have one edit, so they are
/// kept in one sorted list, which takes half the memory of a hash map.
#[derive(Debug, Default)]
struct Endings {
    counts: Vec<EditCount>,
    /// The keys are divided into equal ranges. This is where each starts in `counts`, and where the
    /// last ends.
    buckets: Vec<u32>,
}

impl Endings {
    const COUNTS_PER_BUCKET: usize = 4;

    fn new(mut counts: Vec<EditCount>) -> Self {
        counts.sort_unstable_by_key(|each| (each.ending, each.edit));
        counts.dedup_by(|next, kept| {
            let is_same = (next.ending, next.edit) == (kept.ending, kept.edit);
            kept.count += if is_same { next.count } else { 0 };
            is_same
        });
        for edits in counts.chunk_by_mut(|a, b| a.ending == b.ending) {
            edits.sort_unstable_by_key(|each| (Reverse(each.count), each.edit));
            edits.iter_mut().skip(MAX_EDITS).for_each(|rare| rare.count = 0);
        }
        counts.retain(|each| each.count > 0);
        counts.shrink_to_fit();
        let mut buckets = vec![0; counts.len() / Self::COUNTS_PER_BUCKET + 2];
        let len = buckets.len() - 1;
        counts.iter().for_each(|each| buckets[bucket_of(each.ending, len) + 1] += 1);
        (0..len).for_each(|at| buckets[at + 1] += buckets[at]);
        Self { counts, buckets }
    }

    /// The commonest first.
    fn get(&self, ending: u64) -> Option<&[EditCount]> {
        let at = bucket_of(ending, self.buckets.len() - 1);
        let bucket = &self.counts[self.buckets[at] as usize..self.buckets[at + 1] as usize];
        let rest = &bucket[bucket.iter().position(|each| each.ending == ending)?..];
        rest.chunk_by(|a, b| a.ending == b.ending).next()
    }
}

fn bucket_of(key: u64, buckets: usize) -> usize {
    ((u128::from(key) * buckets as u128) >> 64) as usize
}

impl Lemmatizer {
    /// Takes words with their tags and lemmas, the commonest first.
    pub fn new(entries: &[(&str, Tags, &str)]) -> Self {
        let casing = Casing::of(entries.iter().map(|&(word, _, lemma)| (word, lemma)));
        let mut model = Self { casing, ..Self::default() };
        let mut uses = Vec::with_capacity(entries.len() * 2 * (MAX_ENDING + 1));
        for &(word, tags, lemma) in entries {
            let lower = casing.lower(word);
            for key in word_keys(word, &lower, tags) {
                model.known_words.entry(key).or_insert(model.lemmas.len());
            }
            model.lemmas.push(lemma);
            model.known_lemmas.insert(key(hashed(tags[1]), "", lemma));
            let Some(edit) = Edit::between(word, lemma, casing) else { continue };
            let edit = model.edits.insert_full(edit).0 as u32;
            let keys = ending_keys(word, &lower, tags);
            uses.extend(keys.map(|ending| EditCount { ending, edit, count: 1 }));
        }
        Self { endings: Endings::new(uses), ..model }
    }

    pub fn is_empty(&self) -> bool {
        self.known_words.is_empty()
    }

    /// The lemma that the treebank gives `word`.
    pub fn look_up(&self, word: &str, tags: Tags) -> Option<String> {
        let known = |casing: Casing| {
            word_keys(word, &casing.lower(word), tags)
                .iter()
                .find_map(|key| self.known_words.get(key))
        };
        // Turkish text has foreign words too, whose `I` is an `i`.
        let foreign = || (self.casing != Casing::Default).then(|| known(Casing::Default))?;
        known(self.casing).or_else(foreign).map(|&lemma| self.lemmas.get(lemma).into())
    }

    /// The lemma of an unseen word, from a mixture of the edits of ever shorter endings.
    pub fn guess(&self, word: &str, tags: Tags) -> Option<String> {
        if is_address(word) {
            return None;
        }
        let lower = &self.casing.lower(word);
        let may_inflect = may_inflect(word);
        let mut shares: Vec<(u32, f32)> = Vec::new();
        let mut left = 1.0;
        for edits in ending_keys(word, lower, tags).filter_map(|key| self.endings.get(key)) {
            let total: u32 = edits.iter().map(|each| each.count).sum();
            let rest = BACKOFF_COUNT * edits.len() as f32;
            let scale = left / (total as f32 + rest);
            for &EditCount { edit, count, .. } in edits {
                match shares.iter_mut().find(|entry| entry.0 == edit) {
                    Some(entry) => entry.1 += scale * count as f32,
                    None => shares.push((edit, scale * count as f32)),
                }
            }
            left = scale * rest;
        }
        let weigh = |(edit, share): (u32, f32)| {
            let lemma = self.edits[edit as usize].apply(word, lower, self.casing)?;
            if !may_inflect && self.casing.lower(&lemma) != *lower {
                return None;
            }
            let is_known = self.known_lemmas.contains(&key(hashed(tags[1]), "", &lemma));
            Some((share * if is_known { KNOWN_LEMMA_BOOST } else { 1.0 }, lemma))
        };
        shares
            .into_iter()
            .filter_map(weigh)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, lemma)| lemma)
    }
}

/// Whether `word` is a web or mail address, or a piece of one. Unlike the taggers' feature
/// `looks_like_address`, it leaves out handles, since `@Name` may have the lemma `@name`.
pub(super) fn is_address(word: &str) -> bool {
    let starts_with_www = word.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("www."));
    starts_with_www || word.contains("://") || word.trim_matches('@').contains('@')
}

/// Handles, file names and abbreviations only look as if they had an ending. Their case may change.
fn may_inflect(word: &str) -> bool {
    !word.starts_with(|c: char| c.is_ascii_punctuation()) && !word.contains(['.', '@', '_', '\\'])
}

/// A fine tag is long and is part of many keys, so it comes already hashed.
#[inline(always)]
fn key(tag: Fingerprint, kind: &str, text: &str) -> u64 {
    // The last byte reaches only the low bits of a fingerprint, and buckets go by the high ones.
    tag.followed_by(Fingerprint::of(&["\n", kind, "\n"]))
        .followed_by(Fingerprint::of(&[text, "\n"]))
        .key()
}

fn hashed(tag: &str) -> Fingerprint {
    Fingerprint::of(&[tag])
}

/// The keys under which a word is looked up, the most specific first.
fn word_keys(word: &str, lower: &str, tags: Tags) -> [u64; 4] {
    let [fine, coarse] = tags.map(hashed);
    [
        key(fine, "", word),
        key(coarse, "", word),
        key(fine, "lower", lower),
        key(coarse, "lower", lower),
    ]
}

/// The longest ending first, and for each the fine tag before the coarse.
fn ending_keys<'a>(
    word: &str,
    lower: &'a str,
    tags: Tags<'a>,
) -> impl Iterator<Item = u64> + use<'a> {
    let case = match (word.contains(char::is_uppercase), word.contains(char::is_lowercase)) {
        (true, true) => "mixed",
        (true, false) => "upper",
        (false, _) => "lower",
    };
    let first = lower.char_indices().nth_back(MAX_ENDING - 1).map_or(0, |(at, _)| at);
    let starts = (first..=lower.len()).filter(|&at| lower.is_char_boundary(at));
    let tags = tags.map(hashed);
    starts.flat_map(move |at| tags.map(|tag| key(tag, case, &lower[at..])))
}

/// The most characters that an edit takes from the start of a word, as from German `gemacht`.
const MAX_PREFIX: usize = 3;

/// An edit script from a word to its lemma, in a form that applies to other words.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Edit {
    /// What the word loses at its two ends, in lower case.
    prefix: String,
    suffix: String,
    /// What it then gains at its end.
    ending: String,
    case: Case,
}

/// The case of the part of a word that stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Case {
    Lower,
    Kept,
    Capital,
}

impl Edit {
    /// `None` if they have no stem in common, or no edit gives the lemma's case.
    pub fn between(word: &str, lemma: &str, casing: Casing) -> Option<Self> {
        let [lower, target] = [word, lemma].map(|text| casing.lower(text));
        let shared = |start: usize| -> usize {
            let alike = lower[start..].chars().zip(target.chars()).take_while(|(a, b)| a == b);
            alike.map(|(c, _)| c.len_utf8()).sum()
        };
        let starts = lower.char_indices().map(|(at, _)| at).take(MAX_PREFIX + 1);
        let start = starts.min_by_key(|&start| Reverse(shared(start)))?;
        let stem = Some(shared(start)).filter(|&len| len > 0)?;
        let mut edits = [Case::Lower, Case::Kept, Case::Capital].into_iter().map(|case| Self {
            prefix: lower[..start].into(),
            suffix: lower[start + stem..].into(),
            ending: target[stem..].into(),
            case,
        });
        edits.find(|edit| edit.apply(word, &lower, casing).as_deref() == Some(lemma))
    }

    /// `lower` is `word` in lower case. `None` if the edit does not fit.
    pub fn apply(&self, word: &str, lower: &str, casing: Casing) -> Option<String> {
        // Most affixes are empty, and `memcmp` is very slow on an empty string's dangling pointer.
        let rest = if self.prefix.is_empty() { lower } else { lower.strip_prefix(&self.prefix)? };
        let stem = if self.suffix.is_empty() { rest } else { rest.strip_suffix(&self.suffix)? };
        let mut letters = stem.chars();
        let first = letters.next()?;
        let mut lemma: String = match self.case {
            Case::Lower => stem.into(),
            Case::Kept => {
                word.chars().skip(self.prefix.chars().count()).take(stem.chars().count()).collect()
            }
            Case::Capital if casing == Casing::Turkic && first == 'i' => {
                ['İ'].into_iter().chain(letters).collect()
            }
            Case::Capital => first.to_uppercase().chain(letters).collect(),
        };
        lemma += &self.ending;
        Some(lemma)
    }
}

/// How a language pairs its capital and small letters.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Casing {
    #[default]
    Default,
    /// `I` goes with `ı`, and `İ` with `i`, as in Turkish and Azerbaijani.
    Turkic,
}

impl Casing {
    /// The casing that words and their lemmas show. Without a capital `I` to go by, any `ı` decides.
    pub fn of<'a>(mut entries: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> Self {
        let count = |capital, small| {
            entries
                .clone()
                .filter(|(word, lemma)| word.starts_with(capital) && lemma.starts_with(small))
                .count()
        };
        let (turkic, other) = (count('I', 'ı') + count('İ', 'i'), count('I', 'i'));
        let is_turkic =
            turkic > other || other == 0 && entries.any(|(_, lemma)| lemma.contains('ı'));
        if is_turkic { Self::Turkic } else { Self::Default }
    }

    pub fn lower(self, word: &str) -> String {
        match self {
            Self::Default => lower_case(word).collect(),
            Self::Turkic => lower_case(&word.replace('I', "ı")).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_learned_from_one_word_applies_to_another() {
        for (word, lemma, other, expected) in [
            ("cities", "city", "ponies", Some("pony")),
            ("gemacht", "machen", "gesagt", Some("sagen")),
            ("Hunde", "Hund", "Tage", Some("Tag")),
            ("PARIS", "Paris", "ÉVORA", Some("Évora")),
            ("книги", "книга", "школи", Some("школа")),
            ("cities", "city", "dogs", None),
            ("cities", "city", "ies", None),
        ] {
            let edit = Edit::between(word, lemma, Casing::Default).unwrap();
            let found = edit.apply(other, &other.to_lowercase(), Casing::Default);
            assert_eq!(found.as_deref(), expected, "{other}");
        }
        assert_eq!(Edit::between("went", "go", Casing::Default), None);
    }

    #[test]
    fn an_unseen_word_follows_its_tag_its_longest_ending_and_known_lemmas() {
        let (noun, verb) = (["NNS", "NOUN"], ["VBD", "VERB"]);
        let lemmatizer = Lemmatizer::new(&[
            ("dogs", noun, "dog"),
            ("cities", noun, "city"),
            ("ladies", noun, "lady"),
            ("walked", verb, "walk"),
            ("jumped", verb, "jump"),
            ("liked", verb, "like"),
            ("hopes", ["VBZ", "VERB"], "hope"),
        ]);
        for (word, tags, lemma) in [
            ("goats", noun, "goat"),
            ("ponies", noun, "pony"),
            ("climbed", verb, "climb"),
            ("hoped", verb, "hope"),
        ] {
            assert_eq!(lemmatizer.look_up(word, tags), None);
            assert_eq!(lemmatizer.guess(word, tags).as_deref(), Some(lemma));
        }
        assert_eq!(lemmatizer.guess("climbed", noun), None);
    }
}
