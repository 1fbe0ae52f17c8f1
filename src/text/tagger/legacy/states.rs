//! The tagger's hidden states, and the transitions between them.
//!
//! A state is a tag, split by whether its word has a capital. The commonest words get states of
//! their own, which gives a first-order model much of the context that it would otherwise lack.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::dense::{self, Hmm, State};
use crate::error::{Error, Result, error};
use crate::format::document::Version;
use crate::format::pairs::Pairs;
use crate::text::TagColumn;
use crate::text::internals::{CountRow, check_state_count, check_table_size};
use crate::text::linear::Weights;
use crate::text::tagger::counts::{SavedWords, Tag, check_counts};

/// Witten-Bell pseudo-counts per distinct successor: for backing off from a state to its tag, and
/// from a tag to the overall state frequencies.
const STATE_SMOOTHING: f64 = 3.0;
const TAG_SMOOTHING: f64 = 4.0;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Kind {
    Plain(Tag),
    Capital(Tag),
    /// A word in lower case.
    Word(Tag, Box<str>),
}

impl Kind {
    pub fn tag(&self) -> Tag {
        let (Kind::Plain(tag) | Kind::Capital(tag) | Kind::Word(tag, _)) = self;
        *tag
    }
}

#[derive(Clone, Debug)]
pub(super) struct States {
    /// The plain state of each tag comes first, at the tag's own index.
    pub kinds: Vec<Kind>,
    capital: Vec<Option<State>>,
    of_word: HashMap<Box<str>, Vec<(Tag, State)>>,
    /// Starts, transitions and ends.
    counts: dense::Counts,
    /// How often each state was seen, followed by the number of sentence ends.
    frequencies: Vec<f64>,
}

impl States {
    pub fn new(kinds: Vec<Kind>, counts: dense::Counts, tags: usize) -> Result<Self> {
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
    pub fn of<'a>(&'a self, word: &str, lower: &str) -> impl Fn(Tag) -> State + use<'a> {
        let own = self.of_word.get(lower).map_or(&[][..], |states| states);
        let has_capital = word.starts_with(char::is_uppercase);
        move |tag| {
            let own = own.iter().find(|entry| entry.0 == tag).map(|entry| entry.1);
            let capital = self.capital[usize::from(tag)].filter(|_| has_capital);
            own.or(capital).unwrap_or(State::new(tag.into()))
        }
    }

    pub fn frequency(&self, state: State) -> f64 {
        self.frequencies[state.index()]
    }

    /// Smooths each row, Witten-Bell style, toward what follows the other states of its tag, and
    /// that toward the state frequencies.
    pub fn hmm(&self) -> Result<Hmm> {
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
pub(in crate::text) struct CountFile {
    version: Version,
    pub column: TagColumn,
    pub tags: Vec<String>,
    states: Vec<Kind>,
    start: SavedCounts,
    transition: Pairs<u16, SavedCounts>,
    end: SavedCounts,
    pub words: SavedWords,
    /// In thousandths.
    pub weights: Weights,
}

impl CountFile {
    pub(super) fn states(&self) -> Result<States> {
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
