//! Scoring a word by its counts and its spelling.

use std::marker::PhantomData;
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use super::file::CountedFile;
use super::guess;
use super::lexicon::{Lexicon, Spelling};
use super::states::States;
use crate::dense::{Hmm, State};
use crate::error::Result;
use crate::format::document;
use crate::format::pairs::Pairs;
use crate::memory;
use crate::text::TagColumn;
use crate::text::internals::Labels;
use crate::text::tagger::columns::Columns;
use crate::text::tagger::counts::{SavedCounts, Tag, TagCounts, load_tags, load_words};
use crate::text::tagger::punctuation::PunctuationTags;

/// The guess from a word's spelling counts as this many sightings of it.
const GUESS_COUNT: f64 = 0.5;
/// At most this much of the guess comes straight from the same word in another case.
const OTHER_CASES_SHARE: f64 = 0.25;
/// A tag less likely than this, against the word's best, is no candidate.
const LEAST_SHARE: f64 = 1e-3;

type Candidates = SmallVec<[(State, f64); 4]>;

pub(in crate::text) struct Counted {
    file: CountedFile,
    pub tags: Arc<Labels<String>>,
    pub hmm: Hmm,
    lexicon: Lexicon,
    states: States,
    punctuation: PunctuationTags,
    known: HashMap<Box<str>, Candidates>,
}

impl Counted {
    pub fn from_ron(text: &str) -> Result<Self> {
        let file: CountedFile = document::parse(text, "Tagger", 1, PhantomData)?;
        let tags = Arc::new(load_tags(&file.tags)?);
        let (words, states) = (load_words(&file.words, file.tags.len())?, file.states()?);
        file.weights.check_classes(file.tags.len())?;
        let (lexicon, punctuation, hmm) =
            (Lexicon::new(&words), PunctuationTags::new(&words), states.hmm()?);
        let mut counted =
            Self { file, tags, hmm, lexicon, states, punctuation, known: HashMap::default() };
        let mut bytes = 0;
        let mut growth = memory::Growth::default();
        for (word, counts) in words {
            let candidates = counted.score(&word, &counts, None);
            bytes += size_of_val(&candidates[..]) as u64;
            growth.check(bytes / 4)?;
            counted.known.insert(word, candidates);
        }
        Ok(counted)
    }

    pub fn to_ron(&self) -> Result<String> {
        document::print(&self.file)
    }

    pub fn column(&self) -> TagColumn {
        self.file.column
    }

    pub fn words(&self) -> &Pairs<Box<str>, SavedCounts> {
        &self.file.words
    }

    pub fn knows(&self, word: &str) -> bool {
        self.known.contains_key(word)
    }

    pub fn tag_of(&self, state: State) -> Tag {
        self.states.kinds[state.index()].tag()
    }

    /// Adds a word's column.
    pub fn push(&self, word: &str, fixed: Option<Tag>, columns: &mut Columns) -> Result<()> {
        if let Some(tag) = fixed {
            columns.push(&[(self.states.of(word, &word.to_lowercase())(tag), 0.0)])
        } else if let Some(candidates) = self.known.get(word) {
            columns.push(candidates)
        } else {
            columns.push(&self.score(word, &TagCounts::default(), self.punctuation.fitting(word)))
        }
    }

    /// Scores the `only` tags, or else the likely ones, by P(tag | word) over the state's count,
    /// which by Bayes' rule ranks paths as P(word | state) would.
    fn score(&self, word: &str, counts: &TagCounts, only: Option<&[Tag]>) -> Candidates {
        let spelling = self.lexicon.spelling(word, counts);
        let mut weights = self.guess(&spelling);
        let others = &spelling.others;
        let trust = OTHER_CASES_SHARE * others.total() as f64 / (others.total() + 1) as f64;
        weights.iter_mut().for_each(|weight| *weight *= GUESS_COUNT * (1.0 - trust));
        others
            .shares()
            .for_each(|(tag, share)| weights[usize::from(tag)] += GUESS_COUNT * trust * share);
        counts.iter().for_each(|(tag, count)| weights[usize::from(tag)] += count as f64);

        let total: f64 = weights.iter().sum();
        let least = weights.iter().copied().fold(0.0, f64::max) * LEAST_SHARE;
        let state_of = self.states.of(word, &spelling.lower);
        let likely = (0..)
            .zip(weights)
            .filter(|(tag, weight)| only.map_or(*weight >= least, |only| only.contains(tag)));
        let score = |(tag, weight): (Tag, f64)| {
            let state = state_of(tag);
            (state, (weight.max(f64::MIN_POSITIVE) / total / self.states.frequency(state)).ln())
        };
        likely.map(score).collect()
    }

    /// Each tag's probability, by logistic regression.
    fn guess(&self, spelling: &Spelling) -> SmallVec<[f64; 32]> {
        let mut scores: SmallVec<[f64; 32]> = smallvec![0.0; self.file.tags.len()];
        guess::describe(&self.lexicon, spelling, &mut |name: &[&str]| {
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
}
