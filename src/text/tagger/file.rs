//! The tagger file, version 1. It holds counts, which are far fewer than the smoothed tables.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};

use super::Tagger;
use super::lexicon::{Lexicon, Tag, TagCounts, WordCounts};
use super::states::{Kind, States};
use crate::dense::{self, CountRow, State};
use crate::error::{Error, Result, error};
use crate::format::document::{self, Document, Load, Save, Version};
use crate::format::pairs::Pairs;
use crate::model::Labels;
use crate::text::TagColumn;
use crate::text::linear::{Classifier, WeightTable};

/// Counts stay below this, so that no sum of them overflows.
const MAX_COUNT: u64 = 1 << 36;

/// Tags and states are given by their places in `tags` and `states`.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Tagger", deny_unknown_fields)]
struct TaggerFile {
    version: Version,
    column: TagColumn,
    tags: Vec<String>,
    states: Vec<Kind>,
    start: Row,
    transition: Pairs<u16, Row>,
    end: Row,
    words: Pairs<Box<str>, Row>,
    weights: WeightTable,
}

type Row = Pairs<u16, u64>;

impl Document for Tagger {}

impl Save for Tagger {
    fn to_ron(&self) -> Result<String> {
        let counts = &self.states.counts;
        let row = |row: &CountRow| {
            row.entries().iter().map(|&(state, n)| (state.packed(), n as u64)).collect()
        };
        document::print(&TaggerFile {
            version: Version,
            column: self.column,
            tags: self.tags.iter().cloned().collect(),
            states: self.states.kinds.clone(),
            start: row(&counts.start),
            transition: counts
                .transition
                .iter()
                .map(|(from, to)| (from.packed(), row(to)))
                .collect(),
            end: row(&counts.end),
            words: self
                .lexicon
                .words
                .iter()
                .map(|(word, counts)| (word.clone(), counts.iter().collect()))
                .collect(),
            weights: self.guesser.to_table(),
        })
    }
}

impl Load for Tagger {
    fn from_ron(text: &str) -> Result<Self> {
        let file: TaggerFile = document::parse(text, "Tagger", PhantomData)?;
        let mut tags = Labels::default();
        for tag in file.tags {
            tags.add_new(tag, "tags")?;
        }
        let state_row = |row: Row, place: &dyn Fn() -> String| {
            let mut counts = CountRow::default();
            checked(row, file.states.len(), place)?
                .for_each(|(state, n)| counts.add(State::unpack(state), n as f64));
            Ok::<_, Error>(counts)
        };
        let mut counts = dense::Counts::new();
        counts.start = state_row(file.start, &|| "start".into())?;
        counts.end = state_row(file.end, &|| "end".into())?;
        for (from, row) in file.transition.0 {
            let row = state_row(row, &|| format!("transition[{from}]"))?;
            if usize::from(from) >= file.states.len()
                || counts.transition.insert(State::unpack(from), row).is_some()
            {
                return Err(error!(
                    InvalidModel,
                    "transition: {from} is out of range, or is listed twice"
                ));
            }
        }
        let mut words = WordCounts::default();
        for (word, row) in file.words.0 {
            if words.contains_key(&word) {
                return Err(error!(InvalidModel, "words: {word:?} is listed twice"));
            }
            let mut counts = TagCounts::default();
            checked(row, tags.len(), &|| format!("words[{word:?}]"))?
                .for_each(|(tag, n): (Tag, _)| counts.add(tag, n));
            words.insert(word, counts);
        }
        let states = States::new(file.states, counts, tags.len())?;
        let guesser = Classifier::from_table(file.weights, tags.len())?;
        Self::assemble(tags, file.column, Lexicon::new(words), states, guesser)
    }
}

fn checked(
    row: Row,
    keys: usize,
    place: &dyn Fn() -> String,
) -> Result<std::vec::IntoIter<(u16, u64)>> {
    let is_valid =
        |&(key, count): &(u16, u64)| usize::from(key) < keys && (1..MAX_COUNT).contains(&count);
    if !row.0.is_sorted_by(|a, b| a.0 < b.0) || !row.0.iter().all(is_valid) {
        return Err(error!(
            InvalidModel,
            "{}: the keys must rise and be below {keys}, and the counts be from 1 to {MAX_COUNT}",
            place()
        ));
    }
    Ok(row.0.into_iter())
}
