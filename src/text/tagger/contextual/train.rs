//! Learning a tagger from a tagged corpus.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;

use super::features::{self, Attributes, NEIGHBOURS};
use super::file::TaggerFile;
use super::lexicon::{self, Guidance, Lexicon, MAX_CANDIDATES, PriorWeight, offers_every_tag};
use super::scheme::scheme_of;
use super::states::Groups;
use crate::TagScheme;
use crate::error::{Result, error};
use crate::memory;
use crate::text::corpus::{TagSource, with_folded, without_copies};
use crate::text::internals::{Labels, check_state_count};
use crate::text::linear::{Chain, Examples, FeatureId, Features, OnProgress, Schedule};
use crate::text::tagger::counts::{Tag, TagCounts, WordCounts, save_words};
use crate::text::{Sentence, TagColumn};

/// The number of folds for jackknifing. Each fold's features use only the counts of the other
/// folds, so that training meets unknown words and misleading counts about as often as tagging
/// will.
const FOLDS: usize = 10;

/// At least this many tags have their own transition weights, and more if the corpus has enough
/// distinct tag bigrams.
const MIN_UNTIED_TAGS: usize = 64;
const TRANSITIONS_FOR_A_PAIR: usize = 16;
const MAX_UNTIED_TAGS: usize = 768;

/// The estimated memory for each distinct word while a fold's features are extracted.
const WORD_BYTES: usize = 1000;

/// A corpus with more tokens than this is trained with stronger pruning.
const LARGE_CORPUS_TOKENS: usize = 80_000;

/// The fraction of the training time that feature extraction takes, for reporting progress.
const EXTRACTION_SHARE: f64 = 0.3;

/// Rare features and small weights are pruned more in a large corpus, which can do without them.
fn schedule(tokens: usize) -> Schedule {
    let is_large = tokens > LARGE_CORPUS_TOKENS;
    Schedule {
        epochs: 6,
        rate: 0.2,
        damping: 0.3,
        margin: 6.0,
        least_uses: if is_large { 2 } else { 1 },
        least_new_error: 0.4,
        least_weight: if is_large { 0.2 } else { 0.1 },
    }
}

/// A corpus with its words and tags replaced by indices.
struct Corpus {
    column: TagColumn,
    source: Option<TagSource>,
    tags: Vec<String>,
    words: WordCounts,
    features: Vec<String>,
    /// The values of the user-supplied features, word by word, each prefixed with a space.
    values: Vec<Box<str>>,
    /// Two `None`s pad each side of a sentence. A recased copy directly follows its original, so
    /// that both fall in one fold, and is not counted in `words`.
    tokens: Vec<Option<Token>>,
    /// The length of `tokens` without the recased copies.
    original_len: usize,
}

#[derive(Clone, Copy, PartialEq)]
struct Token {
    /// The index in `words` of the word as the corpus has it.
    word: usize,
    casing: Casing,
    tag: Tag,
    /// The index in `values` of this token's first feature value.
    values: usize,
}

/// The features and candidates of a word, or of the sentence padding, within one fold.
#[derive(Default)]
struct WordFeatures {
    attributes: Attributes<String>,
    candidates: Vec<(Tag, f32)>,
    /// The features that it adds at each slot of a window.
    features: [Vec<FeatureId>; 5],
}

impl TaggerFile {
    pub fn learn(corpus: &[&Sentence], progress: &mut OnProgress) -> Result<Self> {
        Self::learn_with(corpus, Guidance::Unguided, progress)
    }

    pub fn learn_with(
        corpus: &[&Sentence],
        guidance: Guidance,
        progress: &mut OnProgress,
    ) -> Result<Self> {
        for (at, sentence) in corpus.iter().enumerate() {
            sentence.check_tagged().map_err(|error| error.in_sequence(at))?;
        }
        let word_column = corpus.last().and_then(|sentence| sentence.word_column);
        let corpus = with_folded(corpus, |corpus| Corpus::new(&without_copies(corpus)?))?;
        let transitions = corpus.transitions();
        let (scheme, tags) = (scheme_of(&corpus.tags, &transitions), &corpus.tags);
        let untied = corpus.untied_tags(scheme, transitions.len());
        let chain = Groups { tags, scheme, untied: &untied }.chain()?;
        let chain = with_counted_transitions(chain, &transitions);

        memory::check((corpus.words.len() * WORD_BYTES) as u64)?;
        let (mut examples, len) = (Examples::default(), corpus.tokens.len());
        for fold in 0..FOLDS {
            progress(EXTRACTION_SHARE * fold as f64 / FOLDS as f64)?;
            corpus.extract_fold(
                fold * len / FOLDS..(fold + 1) * len / FOLDS,
                guidance,
                &mut examples,
            )?;
        }
        // No window is centred on the padding after the last sentence, so end that sentence here.
        examples.end_sequence();
        let fitting = &mut |done| progress(EXTRACTION_SHARE + (1.0 - EXTRACTION_SHARE) * done);
        let fitted = examples.fit(chain, schedule(corpus.original_len), fitting)?;
        let transitions = fitted.transitions.into_iter().map(FromIterator::from_iter).enumerate();
        let file = Self {
            version: 0,
            trust: corpus.trust(),
            guidance,
            word_column,
            features: corpus.features,
            column: corpus.column,
            source: corpus.source,
            scheme,
            temperature: if corpus.original_len > LARGE_CORPUS_TOKENS { 3.0 } else { 3.5 },
            untied,
            transitions: transitions.collect(),
            words: save_words(&corpus.words),
            tags: corpus.tags,
            weights: fitted.weights,
        };
        Ok(file.with_lowest_version())
    }
}

/// Initialises each transition weight to the smoothed pointwise mutual information of its tags. A
/// small corpus causes too few errors for the weights to be learned from zero.
fn with_counted_transitions(chain: Chain, transitions: &[([Option<Tag>; 2], usize)]) -> Chain {
    let (mut pairs, mut totals) = (HashMap::default(), vec![0_usize; chain.width()]);
    for (pair, count) in transitions {
        let groups = pair.map(|tag| chain.group(tag));
        *pairs.entry(groups).or_insert(0) += count;
        totals[groups[0]] += count;
    }
    let all = totals.iter().sum::<usize>() as f32;
    chain.starting_from(|from, to| {
        let seen = pairs.get(&[from, to]).map_or(0.0, |&count| count as f32);
        let expected = totals[from] as f32 * totals[to] as f32 / all;
        ((seen + 0.5) / (expected + 0.5)).ln()
    })
}

impl Corpus {
    fn new(sentences: &[&Sentence]) -> Result<Self> {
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
        Ok(Self {
            column: last.column,
            source: last.source,
            tags: tags.iter().cloned().collect(),
            words,
            features,
            values,
            tokens,
            original_len,
        })
    }

    fn trust(&self) -> PriorWeight {
        if self.features.is_empty() { PriorWeight::default() } else { PriorWeight::BESIDE_FEATURES }
    }

    /// How often each pair of tags was seen.
    fn transitions(&self) -> Vec<([Option<Tag>; 2], usize)> {
        let mut counts = HashMap::default();
        for pair in self.tokens.windows(2).filter(|pair| pair != &[None; 2]) {
            *counts.entry([pair[0], pair[1]].map(|token| Some(token?.tag))).or_default() += 1;
        }
        counts.into_iter().collect()
    }

    /// The most frequent tags, limited so that the transition table is in proportion to `pairs`,
    /// the number of distinct tag bigrams.
    fn untied_tags(&self, scheme: TagScheme, pairs: usize) -> Vec<Tag> {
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

    fn counts_outside(&self, fold: Range<usize>) -> Vec<TagCounts> {
        let mut inside = vec![TagCounts::default(); self.words.len()];
        let tokens = self.tokens[fold].iter().flatten();
        for token in tokens.filter(|token| token.casing == Casing::Original) {
            inside[token.word].add(token.tag, 1);
        }
        self.words.values().zip(inside).map(|(all, inside)| all.without(&inside)).collect()
    }

    fn extract_fold(
        &self,
        fold: Range<usize>,
        guidance: Guidance,
        examples: &mut Examples,
    ) -> Result<()> {
        let counts = self.counts_outside(fold.clone());
        let seen = self.words.keys().zip(&counts).filter(|(_, counts)| counts.total() > 0);
        let lexicon =
            Lexicon::new(seen.map(|(word, counts)| (&**word, counts.as_slice())), guidance);
        let tokens =
            &self.tokens[fold.start.saturating_sub(2)..self.tokens.len().min(fold.end + 2)];

        let (mut described, mut shares) = (HashMap::default(), vec![0.0; self.tags.len()]);
        let spelling = |token: &Option<Token>| token.map(|token| (token.word, token.casing));
        let unseen = TagCounts::default();
        for word in tokens.iter().map(spelling) {
            described.entry(word).or_insert_with(|| {
                let text = word
                    .and_then(|(word, casing)| Some(casing.apply(self.words.get_index(word)?.0)));
                let entry = text.as_deref().map(|text| {
                    let own = self.words.get_index_of(text).map_or(&unseen, |word| &counts[word]);
                    lexicon.entry(text, own, &mut shares)
                });
                let mut described =
                    WordFeatures::new(&lexicon, entry.as_ref(), self.trust(), examples);
                if offers_every_tag(&self.features, self.tags.len()) {
                    described.offer_every_tag(self.tags.len(), self.trust());
                }
                described
            });
        }
        for window in tokens.windows(5) {
            let Some(Token { tag: gold, .. }) = window[2] else {
                examples.end_sequence();
                continue;
            };
            let words = std::array::from_fn(|at| &described[&spelling(&window[at])]);
            self.add_user_features(window, &words[2].attributes, examples);
            add_example(words, gold, self.trust(), examples)?;
        }
        Ok(())
    }

    /// Adds the user-supplied features for the middle token of a window.
    fn add_user_features(
        &self,
        window: &[Option<Token>],
        here: &Attributes<String>,
        examples: &mut Examples,
    ) {
        for (index, name) in self.features.iter().enumerate() {
            let value =
                |at: usize| window[at].map_or(" ", |token| &self.values[token.values + index]);
            let values: [&str; 5] = std::array::from_fn(value);
            let attributes = here.map(String::as_str);
            features::of_user_feature(
                &&*[" ", name].concat(),
                values.each_ref(),
                &attributes,
                |name, parts| {
                    examples.add(&[name, parts[0], parts[1], parts.get(2).map_or("", |part| part)]);
                },
            );
        }
    }
}

impl WordFeatures {
    fn offer_every_tag(&mut self, tags: usize, trust: PriorWeight) {
        let unlikely =
            (0..tags as Tag).filter(|&tag| self.candidates.iter().all(|entry| entry.0 != tag));
        let unlikely = Vec::from_iter(unlikely.map(|tag| (tag, trust.floor_score())));
        self.candidates.extend(unlikely);
    }

    fn new(
        lexicon: &Lexicon,
        entry: Option<&lexicon::Entry>,
        trust: PriorWeight,
        examples: &mut Examples,
    ) -> Self {
        let mut described = Self { attributes: Attributes::padding(), ..Self::default() };
        let Self { attributes, candidates, features: ids } = &mut described;
        if let Some(entry) = entry {
            attributes.set(entry);
            candidates.extend(entry.candidates(trust));
            let add = &mut |name: &[&str]| ids[2].push(examples.id(name));
            features::of_word(lexicon, entry, attributes, add);
        }
        for slot in NEIGHBOURS {
            let add = &mut |name: &[&str]| ids[slot].push(examples.id(name));
            features::of_neighbour(slot, entry, attributes, add);
        }
        described
    }
}

fn add_example(
    window: [&WordFeatures; 5],
    gold: Tag,
    trust: PriorWeight,
    examples: &mut Examples,
) -> Result<()> {
    let offered = &window[2].candidates;
    let missing = offered.iter().all(|entry| entry.0 != gold).then(|| (gold, trust.floor_score()));
    // If even a full candidate list lacks the gold tag, tagging could never choose it, so skip it.
    if missing.is_some() && offered.len() == MAX_CANDIDATES {
        return examples.end_position(gold, missing);
    }
    if offered.len() > 1 || missing.is_some() {
        (0..).zip(window).for_each(|(slot, word)| examples.add_ids(&word.features[slot]));
        features::of_window(window.map(|word| &word.attributes), |name, attributes| {
            let part = |at: usize| attributes.get(at).map_or("", |text| text);
            examples.add(&[name, part(0), part(1), part(2)]);
        });
    }
    examples.end_position(gold, offered.iter().copied().chain(missing))
}

/// The letter case of a training sentence. Training adds upper-case and lower-case copies of some
/// sentences, so that the tagger does not depend on capitals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Casing {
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
