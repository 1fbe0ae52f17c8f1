//! The tagger of version 1 files: an HMM estimated from counts. Emissions are a word's tag counts,
//! smoothed by a model of spelling for unknown words.
//!
//! A state is a tag, split by whether its word has a capital. The commonest words get states of
//! their own, which gives a first-order model much of the context that it would otherwise lack.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::columns::Columns;
use super::contextual::case;
use super::counts::{
    PunctuationTags, SavedWords, Tag, TagCounts, WordIndex, check_counts, index_words,
};
use crate::dense::{self, Hmm, State};
use crate::error::{Error, Result, error};
use crate::format::document::Version;
use crate::format::pairs::Pairs;
use crate::memory;
use crate::text::TagColumn;
use crate::text::internals::{CountRow, check_state_count, check_table_size};
use crate::text::linear::{Features, Weights, numeral};
use crate::text::scan::looks_like_address;

/// The pseudo-count with which the spelling model smooths a word's tag counts.
const SPELLING_PSEUDO_COUNT: f64 = 0.5;
/// The maximum share of that pseudo-count that goes to the same word in other letter cases.
const OTHER_CASES_SHARE: f64 = 0.25;
/// A tag is dropped if its probability is below this fraction of the best tag's.
const MIN_PROBABILITY_RATIO: f64 = 1e-3;

type Candidates = SmallVec<[(State, f64); 4]>;

pub(super) struct CountScorer {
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
        let others_share = OTHER_CASES_SHARE * others.total() as f64 / (others.total() + 1) as f64;
        weights
            .iter_mut()
            .for_each(|weight| *weight *= SPELLING_PSEUDO_COUNT * (1.0 - others_share));
        others.shares().for_each(|(tag, share)| {
            weights[usize::from(tag)] += SPELLING_PSEUDO_COUNT * others_share * share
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

/// Witten-Bell pseudo-counts per distinct successor: for backing off from a state to its tag, and
/// from a tag to the overall state frequencies.
const STATE_SMOOTHING: f64 = 3.0;
const TAG_SMOOTHING: f64 = 4.0;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Kind {
    Plain(Tag),
    Capital(Tag),
    /// A word in lower case.
    Word(Tag, Box<str>),
}

impl Kind {
    fn tag(&self) -> Tag {
        let (Kind::Plain(tag) | Kind::Capital(tag) | Kind::Word(tag, _)) = self;
        *tag
    }
}

#[derive(Clone, Debug)]
struct States {
    /// The plain state of each tag comes first, at the tag's own index.
    kinds: Vec<Kind>,
    capital: Vec<Option<State>>,
    of_word: HashMap<Box<str>, Vec<(Tag, State)>>,
    /// Starts, transitions and ends.
    counts: dense::Counts,
    /// How often each state was seen, followed by the number of sentence ends.
    frequencies: Vec<f64>,
}

impl States {
    fn new(kinds: Vec<Kind>, counts: dense::Counts, tags: usize) -> Result<Self> {
        check_state_count(kinds.len())?;
        check_table_size(kinds.len(), kinds.len())?;
        let has_plain_first = (0..tags).all(|tag| kinds.get(tag) == Some(&Kind::Plain(tag as Tag)));
        if tags == 0 || !has_plain_first || kinds.iter().any(|kind| usize::from(kind.tag()) >= tags)
        {
            return Err(error!(
                InvalidModel,
                "states: they must start with each tag's plain one, and use no other tags"
            ));
        }
        let (mut capital, mut of_word) = (vec![None; tags], HashMap::<_, Vec<_>>::default());
        for (state, kind) in (0..).map(State::new).zip(&kinds) {
            match kind {
                Kind::Plain(_) => {}
                Kind::Capital(tag) => capital[usize::from(*tag)] = Some(state),
                Kind::Word(tag, word) => {
                    of_word.entry(word.clone()).or_default().push((*tag, state))
                }
            }
        }
        // Start above zero, so that a state that was never seen is still possible.
        let mut frequencies = vec![0.1; kinds.len() + 1];
        for from in (0..=kinds.len()).map(State::new) {
            outcomes(&counts, from, kinds.len()).for_each(|(to, count)| frequencies[to] += count);
        }
        Ok(Self { kinds, capital, of_word, counts, frequencies })
    }

    /// The state that `word` is in for each tag.
    fn of<'a>(&'a self, word: &str, lower: &str) -> impl Fn(Tag) -> State + use<'a> {
        let own = self.of_word.get(lower).map_or(&[][..], |states| states);
        let has_capital = word.starts_with(char::is_uppercase);
        move |tag| {
            let own = own.iter().find(|entry| entry.0 == tag).map(|entry| entry.1);
            let capital = self.capital[usize::from(tag)].filter(|_| has_capital);
            own.or(capital).unwrap_or(State::new(tag.into()))
        }
    }

    fn frequency(&self, state: State) -> f64 {
        self.frequencies[state.index()]
    }

    /// Smooths each row, Witten-Bell style, toward what follows the other states of its tag, and
    /// that toward the state frequencies.
    fn hmm(&self) -> Result<Hmm> {
        let count = self.kinds.len();
        let total: f64 = self.frequencies.iter().sum();
        let overall: Vec<f64> =
            self.frequencies.iter().map(|frequency| frequency / total).collect();
        let row_of = |from: usize| {
            let mut row = vec![0.0; count + 1];
            outcomes(&self.counts, State::new(from), count).for_each(|(to, seen)| row[to] = seen);
            row
        };
        let mut by_tag = vec![vec![0.0; count + 1]; self.capital.len()];
        for (from, kind) in self.kinds.iter().enumerate() {
            // Square roots keep one frequent word from dominating its tag's distribution.
            let sums = &mut by_tag[usize::from(kind.tag())];
            outcomes(&self.counts, State::new(from), count)
                .for_each(|(to, seen)| sums[to] += seen.sqrt());
        }
        by_tag.iter_mut().for_each(|row| smooth(row, &overall, TAG_SMOOTHING));

        let entries = |row: Vec<f64>| (0..count).map(State::new).zip(row);
        let mut start = row_of(count);
        smooth(&mut start, &overall, STATE_SMOOTHING);
        let mut builder = Hmm::builder(count, 0).start(entries(start));
        for (from, kind) in self.kinds.iter().enumerate() {
            let mut row = row_of(from);
            smooth(&mut row, &by_tag[usize::from(kind.tag())], STATE_SMOOTHING);
            builder = builder
                .end([(State::new(from), row[count])])
                .transition(State::new(from), entries(row));
        }
        builder.build()
    }
}

/// The successors of `from`, with their counts. The index `edge`, one past the last state, stands
/// for the start of a sentence as a source and for its end as a successor.
fn outcomes(
    counts: &dense::Counts,
    from: State,
    edge: usize,
) -> impl Iterator<Item = (usize, f64)> {
    let row = if from.index() == edge { Some(&counts.start) } else { counts.transition.get(&from) };
    let transitions =
        row.into_iter().flat_map(|row| row.entries()).map(|&(to, count)| (to.index(), count));
    transitions.chain([(edge, counts.end(from))])
}

/// Turns counts into probabilities, adding `weight` counts of `prior` for each outcome seen.
fn smooth(row: &mut [f64], prior: &[f64], weight: f64) {
    let added = weight * row.iter().filter(|&&count| count > 0.0).count().max(1) as f64;
    let total = row.iter().sum::<f64>() + added;
    row.iter_mut().zip(prior).for_each(|(count, prior)| *count = (*count + added * prior) / total);
}

/// Counts by the index of a state.
type SavedCounts = Pairs<u16, u64>;

/// Tags and states are given by their indices in `tags` and `states`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename = "Tagger", deny_unknown_fields)]
pub(super) struct CountFile {
    version: Version,
    pub column: TagColumn,
    pub tags: Vec<String>,
    states: Vec<Kind>,
    start: SavedCounts,
    transition: Pairs<u16, SavedCounts>,
    end: SavedCounts,
    pub words: SavedWords,
    /// In thousandths.
    weights: Weights,
}

impl CountFile {
    fn states(&self) -> Result<States> {
        let state_row = |row: &SavedCounts, location: &dyn Fn() -> String| {
            check_counts(&row.0, self.states.len(), location)?;
            let mut counts = CountRow::default();
            row.0.iter().for_each(|&(state, n)| counts.add(State::unpack(state), n as f64));
            Ok::<_, Error>(counts)
        };
        let mut counts = dense::Counts::new();
        counts.start = state_row(&self.start, &|| "start".into())?;
        counts.end = state_row(&self.end, &|| "end".into())?;
        for (from, row) in &self.transition.0 {
            let row = state_row(row, &|| format!("transition[{from}]"))?;
            if usize::from(*from) >= self.states.len()
                || counts.transition.insert(State::unpack(*from), row).is_some()
            {
                return Err(error!(
                    InvalidModel,
                    "transition: {from} is out of range, or is listed twice"
                ));
            }
        }
        States::new(self.states.clone(), counts, self.tags.len())
    }
}
