//! Counts by label, and the fingerprints that say which model and which shards they came from.

use std::collections::BTreeSet;
use std::hash::Hasher;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

use crate::dense::train::Estimator;
use crate::dense::{self, State, Symbol, Tables};
use crate::error::Result;
use crate::model::{About, Key, Label, Labels, Model};
use crate::score::Score;

/// How often each start, transition, emission and end was seen, or is expected.
///
/// Count labelled sequences with [`add`](Self::add), or take
/// [`Model::expected_counts`] of bare ones. Either kind can be saved, loaded and merged, so the
/// shards of a corpus can be counted on different machines.
///
/// ```
/// use hmmkit::{Counts, Estimator};
///
/// let mut counts: Counts<String, String> = Counts::new();
/// counts.add([("NOUN", "fish"), ("VERB", "swim")]);
/// counts.add([("NOUN", "people"), ("VERB", "fish")]);
/// let model = counts.estimate(Estimator::new())?;
/// assert_eq!(model.decoder().decode(["fish", "fish"])?.states(), ["NOUN", "VERB"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Counts<S, O> {
    pub(crate) states: Labels<S>,
    pub(crate) symbols: Labels<O>,
    pub(crate) counts: dense::Counts,
    pub(crate) origin: Origin,
    /// The fingerprints of the named shards that were added up here.
    pub(crate) shards: BTreeSet<u64>,
}

impl<S, O> Default for Counts<S, O> {
    fn default() -> Self {
        Self {
            states: Labels::default(),
            symbols: Labels::default(),
            counts: dense::Counts::new(),
            origin: Origin::Unknown,
            shards: BTreeSet::new(),
        }
    }
}

impl<S: Label, O: Label> Counts<S, O> {
    /// No counts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts one sequence of `(state, symbol)` pairs.
    pub fn add(&mut self, sequence: impl IntoIterator<Item = (impl Key<S>, impl Key<O>)>) {
        self.counts.add(sequence.into_iter().map(|(state, symbol)| {
            let state = State::new(self.states.intern_key(&state));
            (state, Symbol::new(self.symbols.intern_key(&symbol)))
        }));
    }

    /// Adds `other` to these. The two may have different states and symbols.
    pub fn merge(&mut self, other: &Self) {
        let states: Vec<usize> = other.states.iter().map(|s| self.states.intern_key(s)).collect();
        let symbols: Vec<usize> =
            other.symbols.iter().map(|s| self.symbols.intern_key(s)).collect();
        self.counts.merge_renamed(
            &other.counts,
            |state| State::new(states[state.index()]),
            |symbol| Symbol::new(symbols[symbol.index()]),
        );
        self.origin = self.origin.merged(other.origin);
        self.shards.extend(&other.shards);
    }

    /// Marks these as the counts of the shard called `name`, such as its path. Sums and files keep
    /// the mark, for [`overlap`](Self::overlap). Counts that are empty or have a mark stay as they are.
    #[must_use]
    pub fn with_shard_name(mut self, name: impl AsRef<[u8]>) -> Self {
        if self.shards.is_empty() && !self.counts.start.entries().is_empty() {
            self.shards.insert(shard_fingerprint(name.as_ref(), &self.counts));
        }
        self
    }

    /// Whether these and `other` both hold a shard of the same [name](Self::with_shard_name) and the
    /// same counts, so that merging them would count it twice.
    pub fn overlap(&self, other: &Self) -> bool {
        !self.shards.is_disjoint(&other.shards)
    }

    /// Whether `model`, and no other, gave the expected counts among these. Labelled counts, and
    /// those from a file of version 1, belong to any model that has their states.
    pub fn belong_to(&self, model: &Model<S, O>) -> bool {
        self.states().all(|state| model.states.state(state).is_ok())
            && (self.origin.is_unknown()
                || self.origin == Origin::of(model.hmm.tables())
                    && model.symbols().all(|symbol| self.symbols.symbol(symbol) != Symbol::UNKNOWN))
    }

    /// Estimates a model from these counts. Its states come in order of first occurrence.
    pub fn estimate(&self, estimator: Estimator) -> Result<Model<S, O>> {
        let tables =
            self.counts.estimate_tables(self.states.len(), self.symbols.len(), estimator)?;
        Model::assemble(self.states.clone(), &self.symbols, tables, About::default())
    }

    /// The states, in order of first occurrence.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &S> + Clone {
        self.states.iter()
    }

    /// The symbols, in order of first occurrence.
    pub fn symbols(&self) -> impl ExactSizeIterator<Item = &O> + Clone {
        self.symbols.iter()
    }

    /// How often a sequence starts in `state`.
    pub fn start(&self, state: impl Key<S>) -> f64 {
        self.counts.start(self.states.state_or_none(&state))
    }

    /// How often `to` follows `from`.
    pub fn transition(&self, from: impl Key<S>, to: impl Key<S>) -> f64 {
        self.counts.transition(self.states.state_or_none(&from), self.states.state_or_none(&to))
    }

    /// How often `state` emits `symbol`.
    pub fn emission(&self, state: impl Key<S>, symbol: impl Key<O>) -> f64 {
        self.counts.emission(self.states.state_or_none(&state), self.symbols.symbol(&symbol))
    }

    /// How often a sequence ends in `state`.
    pub fn end(&self, state: impl Key<S>) -> f64 {
        self.counts.end(self.states.state_or_none(&state))
    }

    /// The likelihood of the sequences that gave expected counts. Labelled ones add nothing.
    pub fn likelihood(&self) -> Score {
        self.counts.likelihood()
    }
}

/// The model that expected some counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Origin {
    /// Labelled counts, or those of a file of version 1.
    #[default]
    Unknown,
    /// The model with this fingerprint.
    Model(u64),
    SeveralModels,
}

impl Origin {
    /// Files hold the fingerprint, so it is the same on every machine and in every release.
    pub fn of(tables: &Tables) -> Self {
        let mut hash = FnvHasher::default();
        // A marker opens each table and each row, so that no entry passes for one of the next.
        let mut add = |key: usize, value: f64| {
            hash.write(&(key as u32).to_le_bytes());
            hash.write(&value.to_le_bytes());
        };
        let mut add_row = |table: u8, key: usize, row: &mut dyn Iterator<Item = (usize, f64)>| {
            add(key, 1e300 * f64::from(table));
            row.for_each(|(key, value)| add(key, value));
        };
        let by_state = |&(state, value): &(State, f64)| (state.index(), value);
        add_row(1, tables.scale as usize, &mut tables.start.iter().map(by_state));
        for (from, row) in &tables.transition {
            add_row(2, from.index(), &mut row.iter().map(by_state));
        }
        for (state, row) in &tables.emission {
            let mut row = row.iter().map(|&(symbol, value)| (symbol.index(), value));
            add_row(3, state.index(), &mut row);
        }
        for (symbol, states) in &tables.allowed {
            add_row(4, symbol.index(), &mut states.iter().map(|state| (state.index(), 0.0)));
        }
        if let Some(row) = &tables.end {
            add_row(5, 0, &mut row.iter().map(by_state));
        }
        if let Some(backoff) = &tables.backoff {
            add_row(6, 0, &mut backoff.from.iter().map(by_state));
            add_row(6, 1, &mut backoff.to.iter().map(by_state));
        }
        Self::Model(hash.finish())
    }

    pub fn merged(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unknown, known) | (known, Self::Unknown) => known,
            _ if self == other => self,
            _ => Self::SeveralModels,
        }
    }

    pub fn is_unknown(&self) -> bool {
        *self == Self::Unknown
    }
}

/// Tells shards apart by name, since two may hold the same text, and by their counts, since two
/// machines may use the same name. Files hold it, so it is the same in every release.
fn shard_fingerprint(name: &[u8], counts: &dense::Counts) -> u64 {
    let mut hash = FnvHasher::default();
    hash.write(name);
    hash.write(&counts.likelihood.finite.to_le_bytes());
    let rows = counts.transition.values().chain(counts.emission.values());
    for (_, count) in rows.flat_map(|row| row.entries()) {
        hash.write(&count.to_le_bytes());
    }
    hash.finish()
}
