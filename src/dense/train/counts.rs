//! How often each start, transition, emission and end was seen, or is expected.

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use smallvec::SmallVec;

use crate::dense::tables::index::{Entry, State, Symbol, locate, lookup};
use crate::dense::tables::rows::Rows;
use crate::score::Score;

/// Counts that can be merged: the integer form of [`Counts`](crate::Counts).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Counts {
    pub(crate) start: CountRow,
    pub(crate) end: CountRow,
    /// By source state.
    pub(crate) transition: IndexMap<State, CountRow, RandomState>,
    /// By symbol.
    pub(crate) emission: IndexMap<Symbol, CountRow, RandomState>,
    pub(crate) likelihood: Score,
}

/// Counts by state, sorted. Most words have one tag or two, and need no allocation.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CountRow(SmallVec<[Entry; 2]>);

impl CountRow {
    #[inline]
    pub fn add(&mut self, state: State, count: f64) {
        if count <= 0.0 {
            return;
        }
        if self.0.last().is_none_or(|last| last.0 < state) {
            return self.0.push((state, count));
        }
        match locate(&self.0, state) {
            Ok(at) => self.0[at].1 += count,
            Err(at) => self.0.insert(at, (state, count)),
        }
    }

    pub fn get(&self, state: State) -> f64 {
        lookup(&self.0, state).unwrap_or(0.0)
    }

    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    fn absorb(&mut self, other: &CountRow, rename: &impl Fn(State) -> State) {
        other.0.iter().for_each(|&(state, count)| self.add(rename(state), count));
    }
}

impl Counts {
    /// No counts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts one labelled sequence.
    pub fn add(&mut self, sequence: impl IntoIterator<Item = (State, Symbol)>) {
        let mut previous = None;
        for (state, symbol) in sequence {
            match previous.replace(state) {
                None => self.start.add(state, 1.0),
                Some(from) => self.transition.entry(from).or_default().add(state, 1.0),
            }
            if symbol != Symbol::UNKNOWN {
                self.emission.entry(symbol).or_default().add(state, 1.0);
            }
        }
        if let Some(last) = previous {
            self.end.add(last, 1.0);
        }
    }

    /// Adds `other` to these.
    pub fn merge(&mut self, other: &Counts) {
        self.merge_renamed(other, |state| state, |symbol| symbol);
    }

    /// Adds counts whose indices belong to other lists of labels.
    pub(crate) fn merge_renamed(
        &mut self,
        other: &Counts,
        state: impl Fn(State) -> State,
        symbol: impl Fn(Symbol) -> Symbol,
    ) {
        self.start.absorb(&other.start, &state);
        self.end.absorb(&other.end, &state);
        for (&from, row) in &other.transition {
            self.transition.entry(state(from)).or_default().absorb(row, &state);
        }
        for (&emitted, row) in &other.emission {
            self.emission.entry(symbol(emitted)).or_default().absorb(row, &state);
        }
        self.likelihood = self.likelihood + other.likelihood;
    }

    /// How often a sequence starts in `state`.
    pub fn start(&self, state: State) -> f64 {
        self.start.get(state)
    }

    /// How often `to` follows `from`.
    pub fn transition(&self, from: State, to: State) -> f64 {
        self.transition.get(&from).map_or(0.0, |row| row.get(to))
    }

    /// How often `state` emits `symbol`.
    pub fn emission(&self, state: State, symbol: Symbol) -> f64 {
        self.emission.get(&symbol).map_or(0.0, |row| row.get(state))
    }

    /// How often a sequence ends in `state`.
    pub fn end(&self, state: State) -> f64 {
        self.end.get(state)
    }

    /// The likelihood of the sequences that gave expected counts. Labelled ones add nothing.
    pub fn likelihood(&self) -> Score {
        self.likelihood
    }

    /// One more than the largest state index, and than the largest symbol index.
    pub(crate) fn extent(&self) -> (usize, usize) {
        let rows = self.transition.values().chain(self.emission.values());
        let targets = rows.chain([&self.start, &self.end]).filter_map(|row| Some(row.0.last()?.0));
        let last_state = targets.chain(self.transition.keys().copied()).max();
        let last_symbol = self.emission.keys().max();
        (last_state.map_or(0, |s| s.index() + 1), last_symbol.map_or(0, |s| s.index() + 1))
    }

    /// The emission counts as `(symbol index, count)`, sorted, in a row for each of `states`.
    pub(crate) fn emissions_by_state(&self, states: usize) -> Rows<(usize, f64)> {
        let entries = self.emission.iter().flat_map(|(symbol, row)| {
            row.0.iter().map(|&(state, count)| (state.index(), (symbol.index(), count)))
        });
        let mut rows = Rows::grouped(states, entries);
        (0..states).for_each(|state| rows.row_mut(state).sort_unstable_by_key(|entry| entry.0));
        rows
    }
}
