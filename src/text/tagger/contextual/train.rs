//! Learning a tagger from a tagged corpus.

use std::ops::Range;

use foldhash::HashMap;

use super::corpus::{Corpus, Token};
use super::features::{self, Attributes, NEIGHBOURS, Place, Style};
use super::file::{TAGGER_VERSION, TaggerFile};
use super::lexicon::{self, Lexicon, MAX_CANDIDATES, PriorWeight, offers_every_tag};
use super::paradigms::Paradigms;
use super::states::{Groups, scheme_of};
use crate::error::Result;
use crate::text::Sentence;
use crate::text::corpus::{with_folded, without_copies};
use crate::text::linear::{Chain, Examples, FeatureId, Features, OnProgress, Parts, Schedule};
use crate::text::tagger::counts::{Tag, TagCounts, save_words};
use crate::{TagScheme, memory};

/// The number of folds for jackknifing. Each fold's features use only the counts of the other
/// folds, so that training meets unknown words and misleading counts about as often as tagging
/// will.
const FOLDS: usize = 10;

/// The estimated memory for each distinct word while a fold's features are extracted.
const WORD_BYTES: usize = 1000;

/// A corpus with more tokens than this is trained with stronger pruning.
const LARGE_CORPUS_TOKENS: usize = 80_000;

/// The fraction of the training time that feature extraction takes, for reporting progress.
const EXTRACTION_SHARE: f64 = 0.3;

/// The hyperparameters, and the temperature that makes the resulting confidence match the accuracy on
/// held-out text.
///
/// Dropout and a wider margin help where the data is thin: in a small corpus, and among the many tags
/// that have parts. They also make weights larger, so more of them can be pruned.
fn schedule(tokens: usize, parts: Option<&Parts>) -> (Schedule, f32) {
    let is_large = tokens > LARGE_CORPUS_TOKENS;
    let plain = Schedule {
        epochs: 6,
        rate: 0.2,
        damping: 0.3,
        margin: 6.0,
        dropout: 0.0,
        min_count: if is_large { 2 } else { 1 },
        min_new_gradient: 0.4,
        min_weight: 0.2,
    };
    if is_large && parts.is_none() {
        return (plain, 2.8);
    }
    let min_weight = if is_large { 0.35 } else { 0.25 };
    (Schedule { margin: 10.0, dropout: 0.2, min_weight, ..plain }, 3.8)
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
        Self::learn_with(corpus, None, feature_parts, progress)
    }

    /// With a `guide`, each word is prefixed with the index of one of its tags and a space. `parts_of`
    /// divides the corpus's tags into parts, if they have any.
    pub fn learn_with(
        corpus: &[&Sentence],
        guide: Option<&Self>,
        parts_of: fn(&[String]) -> Option<Parts>,
        progress: &mut OnProgress,
    ) -> Result<Self> {
        for (at, sentence) in corpus.iter().enumerate() {
            sentence.check_tagged().map_err(|error| error.in_sequence(at))?;
        }
        let word_column = corpus.last().and_then(|sentence| sentence.word_column);
        let corpus = with_folded(corpus, |corpus| Corpus::new(&without_copies(corpus)?, guide))?;
        let transitions = corpus.transitions();
        let (scheme, tags) = (scheme_of(&corpus.tags, &transitions), &corpus.tags);
        let untied = corpus.untied_tags(scheme, transitions.len());
        let chain = Groups { tags, scheme, untied: &untied }.chain()?;
        let parts = parts_of(tags).filter(|_| scheme == TagScheme::Free);
        let chain = with_counted_transitions(chain, &transitions).with_parts(parts.clone());

        memory::check((corpus.words.len() * WORD_BYTES) as u64)?;
        let (mut examples, len) = (Examples::default(), corpus.tokens.len());
        let mut style = Style::default();
        for fold in 0..FOLDS {
            progress(EXTRACTION_SHARE * fold as f64 / FOLDS as f64)?;
            let fold = fold * len / FOLDS..(fold + 1) * len / FOLDS;
            extract_fold(&corpus, fold, &mut style, &mut examples)?;
        }
        // No window is centred on the padding after the last sentence, so end that sentence here.
        examples.end_sequence();
        let fitting = &mut |done| progress(EXTRACTION_SHARE + (1.0 - EXTRACTION_SHARE) * done);
        let (schedule, temperature) = schedule(corpus.original_len, parts.as_ref());
        let fitted = examples.fit(chain, schedule, fitting)?;
        let transitions = fitted.transitions.into_iter().map(FromIterator::from_iter).enumerate();
        let mut paradigms = corpus.paradigms(|_, _| true);
        if let Some(paradigms) = paradigms.as_mut().filter(|_| guide.is_some()) {
            paradigms.lemmas.clear();
        }
        Ok(Self {
            version: TAGGER_VERSION,
            parts,
            paradigms,
            prior_weight: corpus.prior_weight(),
            affixes: corpus.affixes(),
            guidance: corpus.guidance,
            word_column,
            features: corpus.features,
            column: corpus.column,
            source: corpus.source,
            scheme,
            temperature,
            untied,
            transitions: transitions.collect(),
            words: save_words(&corpus.words),
            tags: corpus.tags,
            weights: fitted.weights,
        })
    }
}

/// Divides tags that are bundles of features, such as `Case=Gen|Number=Plur`, into single features.
fn feature_parts(tags: &[String]) -> Option<Parts> {
    let bundles = tags.iter().filter(|tag| tag.split('|').all(|part| part.contains('='))).count();
    Parts::named(tags.iter().map(|tag| tag.split('|'))).filter(|_| 2 * bundles > tags.len())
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

/// Adds the examples of one fold. `style` is that of the current sentence, which may have begun in the fold before.
fn extract_fold(
    corpus: &Corpus,
    fold: Range<usize>,
    style: &mut Style,
    examples: &mut Examples,
) -> Result<()> {
    let counts = corpus.counts_outside(fold.clone());
    let seen = corpus.words.keys().zip(&counts).filter(|(_, counts)| counts.total() > 0);
    let seen = seen.map(|(word, counts)| (&**word, counts.as_slice()));
    // Lemmas are held out with their words, or every training word would have a known lemma.
    let paradigms = corpus.paradigms(|word, tag| counts[word].get(tag) > 0);
    let paradigms = paradigms.map(|file| Paradigms::new(&file, &file.lemmas, corpus.tags.len()));
    let lexicon = Lexicon::new(seen, corpus.guidance, corpus.affixes(), paradigms.transpose()?);
    let tokens =
        &corpus.tokens[fold.start.saturating_sub(2)..corpus.tokens.len().min(fold.end + 2)];

    let (mut described, mut shares) = (HashMap::default(), vec![0.0; corpus.tags.len()]);
    let spelling = |token: &Option<Token>| token.map(|token| (token.word, token.casing));
    let unseen = TagCounts::default();
    for word in tokens.iter().map(spelling) {
        described.entry(word).or_insert_with(|| {
            let text =
                word.and_then(|(word, casing)| Some(casing.apply(corpus.words.get_index(word)?.0)));
            let entry = text.as_deref().map(|text| {
                let own = corpus.words.get_index_of(text).map_or(&unseen, |word| &counts[word]);
                lexicon.entry(text, own, &mut shares)
            });
            let mut described =
                WordFeatures::new(&lexicon, entry.as_ref(), corpus.prior_weight(), examples);
            if offers_every_tag(&corpus.features, corpus.tags.len()) {
                described.offer_every_tag(corpus.tags.len(), corpus.prior_weight());
            }
            described
        });
    }
    for window in tokens.windows(5) {
        let Some(Token { tag: gold, .. }) = window[2] else {
            examples.end_sequence();
            *style = Style::default();
            continue;
        };
        let words = std::array::from_fn(|at| &described[&spelling(&window[at])]);
        words.iter().for_each(|word: &&WordFeatures| style.add(word.attributes.style));
        let place = Place { style: *style, is_first: window[1].is_none() };
        add_user_features(corpus, window, &words[2].attributes, examples);
        add_example(words, place, gold, corpus.prior_weight(), examples)?;
    }
    Ok(())
}

/// Adds the user-supplied features for the middle token of a window.
fn add_user_features(
    corpus: &Corpus,
    window: &[Option<Token>],
    here: &Attributes<String>,
    examples: &mut Examples,
) {
    for (index, name) in corpus.features.iter().enumerate() {
        let value =
            |at: usize| window[at].map_or(" ", |token| &corpus.values[token.values + index]);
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

impl WordFeatures {
    fn offer_every_tag(&mut self, tags: usize, prior_weight: PriorWeight) {
        let unlikely =
            (0..tags as Tag).filter(|&tag| self.candidates.iter().all(|entry| entry.0 != tag));
        let unlikely = Vec::from_iter(unlikely.map(|tag| (tag, prior_weight.floor_score())));
        self.candidates.extend(unlikely);
    }

    fn new(
        lexicon: &Lexicon,
        entry: Option<&lexicon::Entry>,
        prior_weight: PriorWeight,
        examples: &mut Examples,
    ) -> Self {
        let mut described = Self { attributes: Attributes::padding(), ..Self::default() };
        let Self { attributes, candidates, features: ids } = &mut described;
        if let Some(entry) = entry {
            attributes.set(entry);
            candidates.extend(entry.candidates(prior_weight));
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
    place: Place,
    gold: Tag,
    prior_weight: PriorWeight,
    examples: &mut Examples,
) -> Result<()> {
    let offered = &window[2].candidates;
    let missing =
        offered.iter().all(|entry| entry.0 != gold).then(|| (gold, prior_weight.floor_score()));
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
        features::of_place(&window[2].attributes, place, |[style, name], attributes| {
            examples.add(&[style, name, attributes[0], attributes.get(1).map_or("", |text| text)]);
        });
    }
    examples.end_position(gold, offered.iter().copied().chain(missing))
}
