//! A trained model's weights: for each feature, a sparse row by class.

use std::ops::Range;

use foldhash::HashMap;
use serde::de::DeserializeSeed;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::features::{Class, Fingerprint, Names};
use crate::error::{Result, error};
use crate::format::pairs::{Pairs, for_each_pair};

/// Weights are whole hundredths, so that a saved model scores exactly as a fresh one does.
pub(in crate::text) const UNIT: f32 = 100.0;

/// In a file it is a map by feature name, then by class.
#[derive(Clone, Debug, Default)]
pub(in crate::text) struct Weights {
    names: Names,
    rows: HashMap<u64, Range<u32>>,
    entries: Vec<(Class, i16)>,
}

impl Weights {
    pub(super) fn insert(&mut self, name: &str, row: &[(Class, i16)]) -> Result<()> {
        if !row.is_sorted_by(|a, b| a.0 < b.0) {
            return Err(error!(InvalidModel, "weights[{name:?}]: the keys must rise"));
        }
        let start = self.entries.len() as u32;
        self.entries.extend(row);
        let row = start..self.entries.len() as u32;
        if self.rows.insert(Fingerprint::of(&[name]).key(), row).is_some() {
            return Err(error!(InvalidModel, "weights: {name:?} is listed twice"));
        }
        self.names.push(&[name]);
        Ok(())
    }

    /// Refuses a file's weights if they name a class that its model lacks.
    pub fn check_classes(&self, classes: usize) -> Result<()> {
        let is_valid = |row: &[(Class, i16)]| row.iter().all(|e| usize::from(e.0) < classes);
        if is_valid(&self.entries) {
            return Ok(());
        }
        let name = self.iter().find(|(_, row)| !is_valid(row)).map_or("", |(name, _)| name);
        Err(error!(InvalidModel, "weights[{name:?}]: the keys must be below {classes}"))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &[(Class, i16)])> {
        self.names.iter().map(|name| (name, self.of(&[name])))
    }

    /// The weights of the feature whose name is `parts` run together.
    #[inline(always)]
    pub fn of(&self, parts: &[&str]) -> &[(Class, i16)] {
        let row = self.rows.get(&Fingerprint::of(parts).key());
        row.map_or(&[], |row| &self.entries[row.start as usize..row.end as usize])
    }
}

impl Serialize for Weights {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        serializer.collect_map(self.iter().map(|(name, row)| (name, Pairs(row.to_vec()))))
    }
}

impl<'de> Deserialize<'de> for Weights {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut weights = Self::default();
        for_each_pair(|name: String, row: Pairs<Class, i16>| weights.insert(&name, &row.0))
            .deserialize(deserializer)?;
        Ok(weights)
    }
}
