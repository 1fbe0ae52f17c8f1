//! Where counts came from: which model expected them, and of which shard.

use std::hash::Hasher;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

use crate::dense::{Counts, State, Tables};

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
pub(super) fn shard_fingerprint(name: &[u8], counts: &Counts) -> u64 {
    let mut hash = FnvHasher::default();
    hash.write(name);
    hash.write(&counts.likelihood.finite.to_le_bytes());
    let rows = counts.transition.values().chain(counts.emission.values());
    for (_, count) in rows.flat_map(|row| row.entries()) {
        hash.write(&count.to_le_bytes());
    }
    hash.finish()
}
