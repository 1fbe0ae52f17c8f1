//! A tagged corpus as training reads it: indexed, counted, and with recased copies of sentences.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::file::TaggerFile;
use super::lexicon::{AffixFeatures, Guidance, PriorWeight};
use super::paradigms::{self, Inflection, ParadigmsFile};
use crate::error::{Result, error};
use crate::text::corpus::TagSource;
use crate::text::fold::fold_word;
use crate::text::internals::span_tags::mark_spans;
use crate::text::internals::{Labels, check_state_count};
use crate::text::tagger::counts::{Tag, TagCounts, WordCounts};
use crate::text::{Sentence, TagColumn};
use crate::{TagScheme, memory};

/// At least this many tags have their own transition weights, and more if the corpus has enough
/// distinct tag bigrams.
const MIN_UNTIED_TAGS: usize = 64;
const TRANSITIONS_FOR_A_PAIR: usize = 16;
const MAX_UNTIED_TAGS: usize = 768;

/// Extended affix features pay only if at least one word in this many is unseen.
const UNSEEN_ONE_IN: u64 = 10;

/// A corpus with its words and tags replaced by indices.
pub(super) struct Corpus {
    pub column: TagColumn,
    pub source: Option<TagSource>,
    pub tags: Vec<String>,
    pub words: WordCounts,
    pub guidance: Guidance,
    /// Each word that has a lemma, by its index in `words`, once for each of its tags. It is empty if
    /// the tagger has no use for paradigms.
    inflections: Vec<(usize, Inflection)>,
    pub features: Vec<String>,
    /// The values of the user-supplied features, word by word, each prefixed with a space.
    pub values: Vec<Box<str>>,
    /// Two `None`s pad each side of a sentence. A recased copy directly follows its original, so
    /// that both fall in one fold, and is not counted in `words`.
    pub tokens: Vec<Option<Token>>,
    /// The length of `tokens` without the recased copies.
    pub original_len: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Token {
    /// The index in `words` of the word as the corpus has it.
    pub word: usize,
    pub casing: Casing,
    pub tag: Tag,
    /// The index in `values` of this token's first feature value.
    pub values: usize,
}

/// The first lemma of each word, by the word's index and a tag.
type Lemmas<'a> = IndexMap<(usize, Tag), &'a str, RandomState>;

impl Corpus {
    pub fn new(sentences: &[&Sentence], guide: Option<&TaggerFile>) -> Result<Self> {
        let bytes = sentences
            .iter()
            .map(|sentence| 3 * (sentence.words().len() + 2) * size_of::<Option<Token>>());
        memory::check(bytes.sum::<usize>() as u64)?;
        let (mut tags, mut words) = (Labels::<String>::default(), WordCounts::default());
        let mut tokens = vec![None; 2];
        let mut original_len = tokens.len();
        let first = sentences.iter().find(|sentence| sentence.words().len() > 0);
        let features = Vec::from_iter(
            first.into_iter().flat_map(|first| first.features(0)).map(|(name, _)| name.to_owned()),
        );
        let mut values = Vec::new();
        let mut lemmas = Lemmas::default();
        for (at, sentence) in sentences.iter().enumerate() {
            let start = tokens.len();
            for (index, (word, tag)) in sentence.words().zip(sentence.tags()).enumerate() {
                let first_value = values.len();
                for name in &features {
                    let given = sentence.features(index).filter(|given| given.0 == name);
                    values.extend(given.map(|(_, value)| [" ", value].concat().into()));
                }
                if values.len() - first_value != features.len()
                    || sentence.features(index).count() != features.len()
                {
                    return Err(error!(
                        InvalidInput,
                        "every sentence must have the features of the first, {features:?}, and no others"
                    ));
                }
                let tag = tags.intern_key(&tag) as Tag;
                check_state_count(tags.len())?;
                let known = words.get_index_of(word);
                let word =
                    known.unwrap_or_else(|| words.insert_full(word.into(), Default::default()).0);
                words[word].add(tag, 1);
                if let Some([lemma, ..]) = sentence.analysis(index).filter(|row| row[0] != "_") {
                    lemmas.entry((word, tag)).or_insert(lemma);
                }
                tokens.push(Some(Token {
                    word,
                    casing: Casing::Original,
                    tag,
                    values: first_value,
                }));
            }
            tokens.extend([None; 2]);
            let original = start..tokens.len();
            original_len += original.len();
            let changes = |casing: &Casing| sentence.words().any(|word| casing.apply(word) != word);
            if let Some(casing) = Casing::of_copy(at).filter(changes) {
                tokens.extend_from_within(original.clone());
                let copy = tokens.iter_mut().rev().take(original.len());
                copy.flatten().for_each(|token| token.casing = casing);
            }
        }
        let Some(last) = sentences.last().filter(|_| !words.is_empty()) else {
            return Err(error!(
                InvalidInput,
                "there is nothing to train on: the corpus has no words"
            ));
        };
        let corpus = Self {
            guidance: if guide.is_some() { Guidance::Guided } else { Guidance::Unguided },
            inflections: Vec::new(),
            column: last.column,
            source: last.source,
            tags: tags.iter().cloned().collect(),
            words,
            features,
            values,
            tokens,
            original_len,
        };
        Ok(corpus.with_inflections(lemmas, guide))
    }

    /// Fills `inflections`, if paradigms can help.
    fn with_inflections(self, lemmas: Lemmas, guide: Option<&TaggerFile>) -> Self {
        let tags = self.tags.iter().map(String::as_str);
        if mark_spans(tags.clone()) {
            return self;
        }
        // A lemma keeps its part of speech in all its forms, but not a finer tag.
        let by_part_of_speech = match guide {
            Some(guide) => guide.lemmas().len() > 1,
            None => TagColumn::Upos.fitting(tags) == TagColumn::Upos,
        };
        let inflections = lemmas.into_iter().filter_map(|((index, tag), lemma)| {
            let (guide, word) = self.guidance.split(self.words.get_index(index)?.0);
            let own = paradigms::part_of_speech(guide).unwrap_or(tag.into());
            let list = if by_part_of_speech { own } else { 0 };
            let lemma = fold_word(lemma).to_lowercase();
            Some((index, Inflection::new(guide, &word.to_lowercase(), lemma, tag, list)))
        });
        let inflections = Vec::from_iter(inflections);
        let has_lemmas = guide.is_none_or(|guide| !guide.lemmas().is_empty());
        if has_lemmas && paradigms::are_useful(inflections.iter().map(|entry| &entry.1)) {
            return Self { inflections, ..self };
        }
        self
    }

    /// The paradigms of the words that `is_seen` under a tag.
    pub fn paradigms(&self, is_seen: impl Fn(usize, Tag) -> bool) -> Option<ParadigmsFile> {
        let seen = self.inflections.iter().filter(|(word, own)| is_seen(*word, own.tag));
        (!self.inflections.is_empty()).then(|| ParadigmsFile::count(seen.map(|entry| &entry.1)))
    }

    /// By Good-Turing, unseen words are as common in new text as words that occur once are here. A guide
    /// or the user's features say more about an unseen word than its affixes do, so they get no more rivals.
    pub fn affixes(&self) -> AffixFeatures {
        let counts = self.words.values().map(TagCounts::total);
        let singletons: u64 = counts.clone().filter(|&count| count == 1).sum();
        let has_words_alone = self.guidance == Guidance::Unguided && self.features.is_empty();
        if has_words_alone && UNSEEN_ONE_IN * singletons >= counts.sum() {
            AffixFeatures::Extended
        } else {
            AffixFeatures::Basic
        }
    }

    pub fn prior_weight(&self) -> PriorWeight {
        if self.features.is_empty() { PriorWeight::default() } else { PriorWeight::BESIDE_FEATURES }
    }

    /// How often each pair of tags was seen.
    pub fn transitions(&self) -> Vec<([Option<Tag>; 2], usize)> {
        let mut counts = HashMap::default();
        for pair in self.tokens.windows(2).filter(|pair| pair != &[None; 2]) {
            *counts.entry([pair[0], pair[1]].map(|token| Some(token?.tag))).or_default() += 1;
        }
        counts.into_iter().collect()
    }

    /// The most frequent tags, limited so that the transition table is in proportion to `pairs`,
    /// the number of distinct tag bigrams.
    pub fn untied_tags(&self, scheme: TagScheme, pairs: usize) -> Vec<Tag> {
        let mut counts = vec![0_usize; self.tags.len()];
        self.tokens.iter().flatten().for_each(|token| counts[usize::from(token.tag)] += 1);
        let mut untied: Vec<Tag> = (0..self.tags.len() as Tag).collect();
        if scheme == TagScheme::Free {
            untied.sort_by_key(|&tag| Reverse(counts[usize::from(tag)]));
            untied.truncate(
                (TRANSITIONS_FOR_A_PAIR * pairs).isqrt().clamp(MIN_UNTIED_TAGS, MAX_UNTIED_TAGS),
            );
            untied.sort_unstable();
        }
        untied
    }

    pub fn counts_outside(&self, fold: Range<usize>) -> Vec<TagCounts> {
        let mut inside = vec![TagCounts::default(); self.words.len()];
        let tokens = self.tokens[fold].iter().flatten();
        for token in tokens.filter(|token| token.casing == Casing::Original) {
            inside[token.word].add(token.tag, 1);
        }
        self.words.values().zip(inside).map(|(all, inside)| all.without(&inside)).collect()
    }
}

/// The letter case of a training sentence. Training adds upper-case and lower-case copies of some
/// sentences, so that the tagger does not depend on capitals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Casing {
    Original,
    Upper,
    Lower,
}

impl Casing {
    /// The case of the extra copy of the sentence at this index. Half of the sentences get a copy.
    pub fn of_copy(sentence: usize) -> Option<Self> {
        [None, None, Some(Self::Lower), Some(Self::Upper)][sentence % 4]
    }

    pub fn apply(self, word: &str) -> Cow<'_, str> {
        match self {
            Self::Original => word.into(),
            Self::Upper => word.to_uppercase().into(),
            Self::Lower => word.to_lowercase().into(),
        }
    }
}
