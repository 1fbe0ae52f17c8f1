//! A model's tables as they were given, and their validation.

use crate::dense::tables::backoff::Backoff;
use crate::dense::tables::index::{Entry, State, Symbol};
use crate::error::{Result, error};
use crate::limits::{MAX_ENTRIES, MAX_LOG_WEIGHT, MAX_STATES};
use crate::memory;
use crate::score::{IMPOSSIBLE, Scale};

/// Every entry in its own order and scale, so that saving gives back each bit.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tables {
    pub states: usize,
    pub symbols: usize,
    pub scale: Scale,
    pub start: Vec<Entry>,
    pub transition: Vec<(State, Vec<Entry>)>,
    pub backoff: Option<GivenBackoff>,
    pub emission: Vec<(State, Vec<(Symbol, f64)>)>,
    pub allowed: Vec<(Symbol, Vec<State>)>,
    pub end: Option<Vec<Entry>>,
}

/// The two factors of each transition that is not listed: its source's, and its target's.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GivenBackoff {
    pub from: Vec<Entry>,
    pub to: Vec<Entry>,
}

/// What messages call a state or a symbol.
pub(crate) trait Names {
    fn state(&self, state: State) -> String;
    fn symbol(&self, symbol: Symbol) -> String;
}

pub(crate) struct Indices;

impl Names for Indices {
    fn state(&self, state: State) -> String {
        state.index().to_string()
    }

    fn symbol(&self, symbol: Symbol) -> String {
        symbol.index().to_string()
    }
}

pub(crate) fn check_state_count(states: usize) -> Result<()> {
    if states > MAX_STATES {
        return Err(error!(LimitExceeded, "too many states: the limit is {MAX_STATES}"));
    }
    Ok(())
}

/// Bytes for each entry: in the given tables, the sorted ones and the kernels' layouts together.
pub(crate) const ENTRY_BYTES: u64 = 64;

/// Refuses to fill in a table that would be too large.
pub(crate) fn check_table_size(rows: usize, columns: usize) -> Result<()> {
    if rows.saturating_mul(columns) > MAX_ENTRIES {
        return Err(error!(
            LimitExceeded,
            "a full table of {rows} by {columns} is past the limit of {MAX_ENTRIES} entries"
        ));
    }
    memory::check((rows * columns) as u64 * ENTRY_BYTES)
}

impl Tables {
    pub fn new(states: usize, symbols: usize, scale: Scale) -> Self {
        Self {
            states,
            symbols,
            scale,
            start: Vec::new(),
            transition: Vec::new(),
            backoff: None,
            emission: Vec::new(),
            allowed: Vec::new(),
            end: None,
        }
    }

    /// A row's log weights by state.
    pub fn spread(&self, row: &[Entry]) -> Vec<f64> {
        let mut weights = vec![IMPOSSIBLE; self.states];
        row.iter()
            .for_each(|&(state, value)| weights[state.index()] = self.scale.log_weight(value));
        weights
    }

    pub fn log_factors(&self) -> Option<Backoff> {
        let given = self.backoff.as_ref()?;
        Some(Backoff { from: self.spread(&given.from), to: self.spread(&given.to) })
    }

    /// A copy on the scale of logs.
    pub fn in_logs(&self) -> Self {
        let mut logs = Self { scale: Scale::Log, ..self.clone() };
        if self.scale != Scale::Log {
            logs.weights_mut().for_each(|value| *value = self.scale.log_weight(*value));
        }
        logs
    }

    /// Every weight, of every table.
    pub fn weights_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        let transitions = self.transition.iter_mut().map(|row| &mut row.1);
        let factors =
            self.backoff.iter_mut().flat_map(|backoff| [&mut backoff.from, &mut backoff.to]);
        let by_state =
            transitions.chain(factors).chain([&mut self.start]).chain(&mut self.end).flatten();
        let emissions = self.emission.iter_mut().flat_map(|row| &mut row.1);
        by_state.map(|entry| &mut entry.1).chain(emissions.map(|entry| &mut entry.1))
    }

    pub fn validate(&self, names: &dyn Names) -> Result<()> {
        check_state_count(self.states)?;
        if self.symbols > MAX_ENTRIES {
            return Err(error!(LimitExceeded, "too many symbols: the limit is {MAX_ENTRIES}"));
        }
        let mut states = RowChecker::new(self.states, self.scale, State::index, |s| names.state(s));
        let mut symbols =
            RowChecker::new(self.symbols, self.scale, Symbol::index, |s| names.symbol(s));

        states.check_weights(&self.start, || "start".into())?;
        states.check(self.transition.iter().map(|row| row.0), || "transition".into())?;
        for (from, row) in &self.transition {
            states.check_weights(row, || format!("transition[{}]", names.state(*from)))?;
        }
        if let Some(GivenBackoff { from, to }) = &self.backoff {
            for (name, row) in [("backoff.from", from), ("backoff.to", to)] {
                states.check_weights(row, || name.into())?;
                // Two such factors would make a weight that is neither at the floor nor clear of it.
                let is_near_floor = |log: f64| log != IMPOSSIBLE && log < -MAX_LOG_WEIGHT;
                if let Some((state, value)) =
                    row.iter().find(|entry| is_near_floor(self.scale.log_weight(entry.1)))
                {
                    let state = names.state(*state);
                    return Err(error!(
                        InvalidModel,
                        "{name}[{state}]: {value:?} is too small for a factor: the least is {:e}",
                        -MAX_LOG_WEIGHT
                    ));
                }
            }
        }
        states.check(self.emission.iter().map(|row| row.0), || "emission".into())?;
        for (state, row) in &self.emission {
            symbols.check_weights(row, || format!("emission[{}]", names.state(*state)))?;
        }
        symbols.check(self.allowed.iter().map(|row| row.0), || "allowed".into())?;
        for (symbol, set) in &self.allowed {
            states.check(set.iter().copied(), || format!("allowed[{}]", names.symbol(*symbol)))?;
        }
        states.check_weights(self.end.as_deref().unwrap_or_default(), || "end".into())?;

        if self.start.iter().all(|&(_, value)| self.scale.log_weight(value) == IMPOSSIBLE) {
            return Err(error!(InvalidModel, "start: no state can start a path"));
        }
        Ok(())
    }
}

/// Checks rows whose keys are all states or all symbols.
struct RowChecker<K, F> {
    scale: Scale,
    index: fn(K) -> usize,
    name: F,
    /// The row in which each key was last seen, which saves clearing between rows.
    seen_in: Vec<u32>,
    row: u32,
}

impl<K: Copy, F: Fn(K) -> String> RowChecker<K, F> {
    fn new(count: usize, scale: Scale, index: fn(K) -> usize, name: F) -> Self {
        Self { scale, index, name, seen_in: vec![0; count], row: 0 }
    }

    fn check(
        &mut self,
        keys: impl Iterator<Item = K>,
        location: impl Fn() -> String,
    ) -> Result<()> {
        self.row += 1;
        let count = self.seen_in.len();
        for key in keys {
            let problem = match self.seen_in.get_mut((self.index)(key)) {
                None => format!("is out of range: there are {count}"),
                Some(row) if *row == self.row => "is listed twice".into(),
                Some(row) => {
                    *row = self.row;
                    continue;
                }
            };
            return Err(error!(InvalidModel, "{}: {} {problem}", location(), (self.name)(key)));
        }
        Ok(())
    }

    fn check_weights(&mut self, row: &[(K, f64)], location: impl Fn() -> String) -> Result<()> {
        self.check(row.iter().map(|entry| entry.0), &location)?;
        for &(key, value) in row {
            if let Some(objection) = self.scale.objection(value) {
                let location = location();
                let key = (self.name)(key);
                return Err(error!(InvalidModel, "{location}[{key}]: {value:?} is {objection}"));
            }
        }
        Ok(())
    }
}
