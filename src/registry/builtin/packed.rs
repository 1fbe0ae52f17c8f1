//! A built-in model of characters, in the tables that the build script made of its file.

use std::sync::Arc;

use crate::dense::tables::given::Indices;
use crate::dense::{Hmm, State, Symbol, Tables};
use crate::model::{About, Model};
use crate::score::Scale;

/// A table is a list of little-endian `u16`s, each a state, a symbol or an index in `weights`. In a
/// table of rows, each is its key, how many numbers it has, and those. The key of a weight is
/// written as the step from the one before, which compresses well.
pub(crate) struct PackedModel {
    pub description: &'static str,
    pub licence: &'static str,
    pub states: &'static [&'static str],
    /// The symbols, in order.
    pub characters: &'static str,
    /// The distinct log weights, as little-endian `f64`s.
    pub(super) weights: &'static [u8],
    pub(super) start: &'static [u8],
    pub(super) transition: &'static [u8],
    pub(super) emission: &'static [u8],
    pub(super) allowed: &'static [u8],
    pub(super) end: &'static [u8],
}

impl PackedModel {
    pub fn model(&self) -> Model<String, char> {
        let mut tables = self.tables_of_states();
        tables.symbols = self.characters.chars().count();
        tables.emission = self.emissions().map(|(state, row)| (state, row.collect())).collect();
        let states =
            |row: &[u8]| row.as_chunks().0.iter().map(|&state| State::new(number(state))).collect();
        tables.allowed =
            rows(self.allowed).map(|(symbol, row)| (Symbol::new(symbol), states(row))).collect();
        Model {
            states: self.states.iter().map(|&state| state.into()).collect(),
            symbols: self.characters.chars().collect(),
            hmm: Arc::new(hmm_of(tables)),
            about: About {
                description: Some(self.description.into()),
                licence: Some(self.licence.into()),
            },
        }
    }

    /// The model without any symbol, which is quick to make.
    #[cfg(feature = "jieba")]
    pub fn without_symbols(&self) -> Hmm {
        hmm_of(self.tables_of_states())
    }

    pub fn emissions(&self) -> impl Iterator<Item = (State, impl Iterator<Item = (Symbol, f64)>)> {
        rows(self.emission).map(|(state, row)| (State::new(state), self.entries(row, Symbol::new)))
    }

    fn tables_of_states(&self) -> Tables {
        let by_state = |row| Vec::from_iter(self.entries(row, State::new));
        Tables {
            start: by_state(self.start),
            transition: rows(self.transition)
                .map(|(from, row)| (State::new(from), by_state(row)))
                .collect(),
            end: Some(by_state(self.end)).filter(|end| !end.is_empty()),
            ..Tables::new(self.states.len(), 0, Scale::Log)
        }
    }

    fn entries<K>(
        &self,
        row: &'static [u8],
        key: impl Fn(usize) -> K,
    ) -> impl Iterator<Item = (K, f64)> {
        let weights = self.weights.as_chunks().0;
        let pairs = row.as_chunks::<4>().0.iter();
        let mut index = 0_u16;
        pairs.map(move |&[a, b, c, d]| {
            index = index.wrapping_add(u16::from_le_bytes([a, b]));
            (key(index.into()), f64::from_le_bytes(weights[number([c, d])]))
        })
    }
}

fn hmm_of(tables: Tables) -> Hmm {
    Hmm::new(tables, &Indices).expect("a built-in model is valid")
}

fn number(bytes: [u8; 2]) -> usize {
    u16::from_le_bytes(bytes).into()
}

fn rows(mut table: &'static [u8]) -> impl Iterator<Item = (usize, &'static [u8])> {
    std::iter::from_fn(move || {
        let (&[a, b, c, d], rest) = table.split_first_chunk()?;
        let (row, rest) = rest.split_at(2 * number([c, d]));
        table = rest;
        Some((number([a, b]), row))
    })
}
