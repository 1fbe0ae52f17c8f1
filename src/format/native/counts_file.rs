//! The counts file. Version 2 adds `expected_by`, and version 3 `shards`.

use std::collections::BTreeSet;
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::document::{self, Document, Load, Save};
use super::kind::ModelKind;
use super::pairs::Pairs;
use super::parsing::ReadLabel;
use crate::dense::{self, CountRow, State, Symbol, check_state_count};
use crate::error::{Result, error};
use crate::model::{Label, Labels};
use crate::score::Score;
use crate::train::{Counts, Origin};

/// The version in which counts are saved. Every version up to it loads.
const COUNTS_VERSION: u64 = 3;

/// Counts stay below this, so that no sum of them overflows.
const MAX_COUNT: f64 = 1e100;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Counts", deny_unknown_fields)]
struct CountsFile<S, O> {
    version: u64,
    #[serde(default, skip_serializing_if = "Origin::is_unknown")]
    expected_by: Origin,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    shards: BTreeSet<u64>,
    finite_log_prob: f64,
    floor_hits: u64,
    states: Vec<S>,
    start: Pairs<S, f64>,
    transition: Pairs<S, Pairs<S, f64>>,
    /// By symbol, then by state.
    emission: Pairs<O, Pairs<S, f64>>,
    end: Pairs<S, f64>,
}

impl<S, O> Document for Counts<S, O> {
    const KIND: ModelKind = ModelKind::Counts;
}

impl Document for dense::Counts {
    const KIND: ModelKind = ModelKind::Counts;
}

impl<S: Label + Serialize, O: Label + Serialize> Save for Counts<S, O> {
    fn to_ron(&self) -> Result<String> {
        let Counts { states, symbols, counts, origin, shards } = self;
        check_state_count(states.len())?;
        let row = |row: &CountRow| {
            row.entries().iter().map(|&(state, count)| (states.of_state(state), count)).collect()
        };
        let transitions = |(&from, to): (&State, _)| (states.of_state(from), row(to));
        let emitted = |at| counts.emission.get(&Symbol::new(at)).map_or(Pairs(Vec::new()), row);
        document::print(&CountsFile {
            version: COUNTS_VERSION,
            expected_by: *origin,
            shards: shards.clone(),
            finite_log_prob: counts.likelihood.finite_log_prob(),
            floor_hits: counts.likelihood.floor_hits(),
            states: states.iter().collect(),
            start: row(&counts.start),
            transition: counts.transition.iter().map(transitions).collect(),
            emission: symbols.iter().zip((0..).map(emitted)).collect(),
            end: row(&counts.end),
        })
    }
}

/// The labels in the file are the indices.
impl Save for dense::Counts {
    fn to_ron(&self) -> Result<String> {
        let (states, _) = self.extent();
        check_state_count(states)?;
        let symbols: Labels<usize> = self.emission.keys().map(|symbol| symbol.index()).collect();
        let mut counts = dense::Counts::new();
        counts.merge_renamed(self, |state| state, |symbol| symbols.symbol(&symbol.index()));
        Counts { states: (0..states).collect(), symbols, counts, ..Counts::new() }.to_ron()
    }
}

impl<S: Label + DeserializeOwned, O: Label + DeserializeOwned> Load for Counts<S, O> {
    fn from_ron(text: &str) -> Result<Self> {
        let file: CountsFile<ReadLabel<S>, ReadLabel<O>> =
            document::parse(text, "Counts", COUNTS_VERSION, PhantomData)?;
        document::check_version(file.version, COUNTS_VERSION)?;
        check_state_count(file.states.len())?;
        if !file.finite_log_prob.is_finite() || file.floor_hits > u64::MAX / 2 {
            return Err(error!(InvalidModel, "finite_log_prob or floor_hits is out of range"));
        }
        let mut loaded = Counts { origin: file.expected_by, shards: file.shards, ..Counts::new() };
        let Counts { states, symbols, counts, .. } = &mut loaded;
        for ReadLabel(state, ..) in file.states {
            states.add_new(state, "states")?;
        }
        counts.likelihood = Score { hits: file.floor_hits, finite: file.finite_log_prob };
        counts.start = read_row(states, file.start, "start")?;
        counts.end = read_row(states, file.end, "end")?;
        for (ReadLabel(from, ..), row) in file.transition.0 {
            let row = read_row(states, row, &format!("transition[{from:?}]"))?;
            if counts.transition.insert(declared(states, &from, "transition")?, row).is_some() {
                return Err(error!(InvalidModel, "transition: {from:?} is listed twice"));
            }
        }
        for (ReadLabel(symbol, ..), row) in file.emission.0 {
            let row = read_row(states, row, &format!("emission[{symbol:?}]"))?;
            let symbol = Symbol::new(symbols.add_new(symbol, "emission")?);
            if !row.entries().is_empty() {
                counts.emission.insert(symbol, row);
            }
        }
        Ok(loaded)
    }
}

impl Load for dense::Counts {
    fn from_ron(text: &str) -> Result<Self> {
        let Counts { states, symbols, counts, .. } = Counts::<usize, usize>::from_ron(text)?;
        let mut indexed = dense::Counts::new();
        indexed.merge_renamed(
            &counts,
            |at| State::new(*states.of_state(at)),
            |at| Symbol::new(*symbols.of_symbol(at)),
        );
        Ok(indexed)
    }
}

fn declared<S: Label>(states: &Labels<S>, state: &S, place: &str) -> Result<State> {
    let undeclared =
        |_| error!(InvalidModel, "{place}: the state {state:?} is not declared in `states`");
    states.state(state).map_err(undeclared)
}

fn read_row<S: Label>(
    states: &Labels<S>,
    row: Pairs<ReadLabel<S>, f64>,
    place: &str,
) -> Result<CountRow> {
    let mut counts = CountRow::default();
    for (ReadLabel(label, ..), count) in row.0 {
        let state = declared(states, &label, place)?;
        if !(0.0..=MAX_COUNT).contains(&count) {
            return Err(error!(InvalidModel, "{place}[{label:?}]: {count:?} is not a count"));
        }
        if counts.get(state) > 0.0 {
            return Err(error!(InvalidModel, "{place}: {label:?} is listed twice"));
        }
        counts.add(state, count);
    }
    Ok(counts)
}
