//! Tagging words with a counted HMM.

mod file;
mod guess;
mod lexicon;
mod states;
mod train;
mod worker;

use std::fmt;
use std::ops::Range;

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use self::lexicon::{Lexicon, Tag, TagCounts};
use self::states::States;
pub use self::worker::{TaggerWorker, Taggings, Word};
use super::TagColumn;
use super::linear::Classifier;
use crate::dense::tables::given::check_table_size;
use crate::dense::{Hmm, State};
use crate::error::Result;
use crate::model::Labels;

/// The guess from a word's spelling counts as this many sightings of it.
const GUESS_COUNT: f64 = 0.5;
/// At most this much of the guess comes straight from the same word in another case.
const OTHER_CASES_SHARE: f64 = 0.25;
/// A tag less likely than this, against the word's best, is no candidate.
const LEAST_SHARE: f64 = 1e-3;

/// Gives each word of a sentence a tag. It is immutable: share it, and make a
/// [worker](Tagger::worker) for each thread.
///
/// ```
/// use hmmkit::text::{Sentence, Tagger};
///
/// let corpus = [
///     Sentence::tagged([("the", "DET"), ("dog", "NOUN"), ("barks", "VERB")]),
///     Sentence::tagged([("a", "DET"), ("cat", "NOUN"), ("sleeps", "VERB")]),
/// ];
/// let tagger = Tagger::train(&corpus)?;
/// assert_eq!(tagger.worker().tag(["a", "dog", "swims"])?, ["DET", "NOUN", "VERB"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone)]
pub struct Tagger {
    tags: Labels<String>,
    column: TagColumn,
    lexicon: Lexicon,
    states: States,
    guesser: Classifier,
    hmm: Hmm,
    /// Where each word of the lexicon has its `candidates`. Keys inline save cache misses.
    known: HashMap<SmallVec<[u8; 16]>, Range<u32>>,
    candidates: Vec<(State, f64)>,
}

impl Tagger {
    fn assemble(
        tags: Labels<String>,
        column: TagColumn,
        lexicon: Lexicon,
        states: States,
        guesser: Classifier,
    ) -> Result<Self> {
        let (hmm, known, candidates) = (states.hmm()?, HashMap::default(), Vec::new());
        let mut tagger = Self { tags, column, lexicon, states, guesser, hmm, known, candidates };
        for (word, counts) in &tagger.lexicon.words {
            let start = tagger.candidates.len() as u32;
            tagger.candidates.extend(tagger.score(word, counts));
            check_table_size(1, tagger.candidates.len())?;
            tagger.known.insert(word.as_bytes().into(), start..tagger.candidates.len() as u32);
        }
        // Lays out the tables now, so that the first sentence is as quick as the rest.
        tagger.worker().tag(["", ""])?;
        Ok(tagger)
    }

    /// Records which CoNLL-U column the tags belong in. It is saved with the tagger.
    #[must_use]
    pub fn with_column(self, column: TagColumn) -> Self {
        Self { column, ..self }
    }

    /// The CoNLL-U column that the tags belong in. It is XPOS if the corpus was read from
    /// there or if any tag is not a universal one, and otherwise UPOS.
    pub fn column(&self) -> TagColumn {
        self.column.fitting(self.tags())
    }

    /// The tags, in the order in which the corpus first used them.
    pub fn tags(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.tags.iter().map(String::as_str)
    }

    /// The words of the training corpus, each once.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.lexicon.words.keys().map(|word| &**word)
    }

    /// Whether the training corpus had `word`, spelt exactly so.
    pub fn knows(&self, word: &str) -> bool {
        self.known.contains_key(word.as_bytes())
    }

    fn tag_of(&self, state: State) -> &str {
        self.tags.of_state(State::unpack(self.states.kinds[state.index()].tag()))
    }

    /// Scores each likely tag by P(tag | word) over its state's count, which by Bayes' rule ranks
    /// paths as P(word | state) would.
    fn score(&self, word: &str, counts: &TagCounts) -> SmallVec<[(State, f64); 16]> {
        let spelling = self.lexicon.spelling(word, counts);
        let mut weights: SmallVec<[f64; 32]> = smallvec![0.0; self.tags.len()];
        self.guesser
            .predict(&mut weights, |features| guess::describe(&self.lexicon, &spelling, features));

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
        let likely = (0..).zip(weights).filter(|&(_, weight): &(Tag, f64)| weight >= least);
        let score = |(tag, weight): (Tag, f64)| {
            let state = state_of(tag);
            (state, (weight / total / self.states.frequency(state)).ln())
        };
        let mut candidates: SmallVec<_> = likely.map(score).collect();
        candidates.sort_unstable_by_key(|&(state, _): &(State, f64)| state);
        candidates
    }
}

impl fmt::Debug for Tagger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tagger")
            .field("tags", &self.tags.len())
            .field("words", &self.lexicon.words.len())
            .finish_non_exhaustive()
    }
}
