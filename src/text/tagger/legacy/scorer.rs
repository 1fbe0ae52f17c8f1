//! Emission scores from the tag counts of a word, smoothed by a model of spelling for unknown words.

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use super::states::{CountFile, States};
use crate::dense::{Hmm, State};
use crate::error::Result;
use crate::memory;
use crate::text::linear::{Features, numeral};
use crate::text::scan::looks_like_address;
use crate::text::tagger::columns::Columns;
use crate::text::tagger::contextual::case;
use crate::text::tagger::counts::{PunctuationTags, Tag, TagCounts, WordIndex, index_words};

/// The pseudo-count with which the spelling model smooths a word's tag counts.
const SPELLING_PSEUDO_COUNT: f64 = 0.5;
/// The maximum share of that pseudo-count that goes to the same word in other letter cases.
const OTHER_CASES_SHARE: f64 = 0.25;
/// A tag is dropped if its probability is below this fraction of the best tag's.
const MIN_PROBABILITY_RATIO: f64 = 1e-3;

type Candidates = SmallVec<[(State, f64); 4]>;

pub(in crate::text) struct CountScorer {
    pub file: CountFile,
    pub hmm: Hmm,
    /// The counts, summed over the words that are alike in lower case.
    caseless: HashMap<Box<str>, TagCounts>,
    states: States,
    punctuation: PunctuationTags,
    known: WordIndex,
    /// For each known word.
    candidates: Vec<Candidates>,
}

impl CountScorer {
    pub fn new(file: CountFile) -> Result<Self> {
        let known = index_words(&file.words, file.tags.len())?;
        let states = file.states()?;
        file.weights.check_classes(file.tags.len())?;
        let mut caseless: HashMap<Box<str>, TagCounts> = HashMap::default();
        for (word, counts) in file.words.iter() {
            let sums = caseless.entry(word.to_lowercase().into()).or_default();
            counts.iter().for_each(|&(tag, count)| sums.add(tag, count));
        }
        let (punctuation, hmm) = (PunctuationTags::new(&file.words), states.hmm()?);
        let mut counted =
            Self { file, hmm, caseless, states, punctuation, known, candidates: Vec::new() };
        let mut bytes = 0;
        let mut growth = memory::Growth::default();
        for (word, counts) in counted.file.words.iter() {
            let candidates = counted.score(word, &counts.into(), None);
            bytes += size_of_val(&candidates[..]) as u64;
            growth.check(bytes / 4)?;
            counted.candidates.push(candidates);
        }
        Ok(counted)
    }

    pub fn knows(&self, word: &str) -> bool {
        self.known.contains_key(word.as_bytes())
    }

    pub fn tag_of(&self, state: State) -> Tag {
        self.states.kinds[state.index()].tag()
    }

    /// Adds a word's column.
    pub fn push(&self, word: &str, fixed: Option<Tag>, columns: &mut Columns) -> Result<()> {
        if let Some(tag) = fixed {
            columns.push(&[(self.states.of(word, &word.to_lowercase())(tag), 0.0)])
        } else if let Some(candidates) =
            self.known.get(word.as_bytes()).map(|&at| &self.candidates[at])
        {
            columns.push(candidates)
        } else {
            columns.push(&self.score(word, &TagCounts::default(), self.punctuation.fitting(word)))
        }
    }

    /// Scores the `only` tags, or else the likely ones, as P(tag | word) / count(state). By Bayes'
    /// rule this ranks paths as P(word | state) would.
    fn score(&self, word: &str, counts: &TagCounts, only: Option<&[Tag]>) -> Candidates {
        let lower = word.to_lowercase();
        let others = self.caseless.get(&*lower).map(|all| all.without(counts)).unwrap_or_default();
        let mut weights = self.spelling_probabilities(word, &lower, &others);
        let trust = OTHER_CASES_SHARE * others.total() as f64 / (others.total() + 1) as f64;
        weights.iter_mut().for_each(|weight| *weight *= SPELLING_PSEUDO_COUNT * (1.0 - trust));
        others.shares().for_each(|(tag, share)| {
            weights[usize::from(tag)] += SPELLING_PSEUDO_COUNT * trust * share
        });
        counts.iter().for_each(|(tag, count)| weights[usize::from(tag)] += count as f64);

        let total: f64 = weights.iter().sum();
        let least = weights.iter().copied().fold(0.0, f64::max) * MIN_PROBABILITY_RATIO;
        let state_of = self.states.of(word, &lower);
        let likely = (0..)
            .zip(weights)
            .filter(|(tag, weight)| only.map_or(*weight >= least, |only| only.contains(tag)));
        let score = |(tag, weight): (Tag, f64)| {
            let state = state_of(tag);
            (state, (weight.max(f64::MIN_POSITIVE) / total / self.states.frequency(state)).ln())
        };
        likely.map(score).collect()
    }

    /// Each tag's probability, by logistic regression. `others` counts the word in other letter cases.
    fn spelling_probabilities(
        &self,
        word: &str,
        lower: &str,
        others: &TagCounts,
    ) -> SmallVec<[f64; 32]> {
        let mut scores: SmallVec<[f64; 32]> = smallvec![0.0; self.file.tags.len()];
        self.spelling_features(word, lower, others, &mut |name: &[&str]| {
            for &(tag, weight) in self.file.weights.of(name) {
                scores[usize::from(tag)] += f64::from(weight);
            }
        });
        let largest = scores.iter().copied().fold(f64::MIN, f64::max);
        scores.iter_mut().for_each(|score| *score = ((*score - largest) / 1000.0).exp());
        let total: f64 = scores.iter().sum();
        scores.iter_mut().for_each(|score| *score /= total);
        scores
    }

    /// Adds the features of the spelling model. Their names are part of the file format.
    fn spelling_features(
        &self,
        word: &str,
        lower: &str,
        others: &TagCounts,
        features: &mut impl Features,
    ) {
        let shape = shape(word);
        let len = lower.chars().count();
        features.add(&["any"]);
        features.add(&["shape:", &shape]);
        features.add(&["length:", &shape, " ", &numeral(len.min(8))]);

        let mut has_stem = false;
        for (taken, (at, _)) in (1..=5).zip(lower.char_indices().rev()) {
            let (stem, ending) = lower.split_at(at);
            features.add(&["ends:", ending]);
            if taken <= 2 {
                features.add(&["shape-ends:", &shape, " ", ending]);
            }
            // Three bytes are three letters of Latin, or one character of Han.
            let stem_counts =
                (!has_stem && stem.len() >= 3).then(|| self.caseless.get(stem)).flatten();
            if let Some(tag) = stem_counts.and_then(|counts| counts.commonest()) {
                features.add(&["stem:", &numeral(tag), " ", ending]);
                has_stem = true;
            }
        }
        for (at, c) in lower.char_indices().take(4) {
            let end = at + c.len_utf8();
            features.add(&["starts:", &lower[..end]]);
            if len <= 4 && !lower[..at].contains(c) {
                features.add(&["has:", &lower[at..end]]);
            }
        }

        let case = &shape[..1];
        match others.commonest() {
            Some(tag) => features.add(&["mostly:", case, " ", &numeral(tag)]),
            None => features.add(&["mostly:", case]),
        }
        for (tag, _) in others.shares().filter(|&(_, share)| share > 0.15) {
            features.add(&["often:", &numeral(tag)]);
        }
    }
}

/// A code for the letter case, followed by flags for digits, a hyphen, and a web or mail address.
fn shape(word: &str) -> String {
    let mut shape = String::from(match case(word) {
        "9" | "$" => ".",
        code => code,
    });
    let flags = [
        (word.contains(char::is_numeric), '9'),
        (word.contains('-'), '-'),
        (looks_like_address(word), '@'),
    ];
    shape.extend(flags.into_iter().filter_map(|(applies, flag)| applies.then_some(flag)));
    shape
}
