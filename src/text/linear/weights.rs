//! A trained model's weights: `Weights` as they are saved, and `Table` for fast scoring.

use std::ops::Range;

use foldhash::HashMap;
use serde::de::DeserializeSeed;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::features::{Class, Fingerprint};
use crate::error::{Result, error};
use crate::format::pairs::{Pairs, for_each_pair};
use crate::text::corpus::Strings;

/// Weights are whole hundredths, so that a saved model scores exactly as a fresh one does.
pub(in crate::text) const UNIT: f32 = 100.0;

/// In a file it is a map by feature name, then by class.
#[derive(Clone, Debug, Default)]
pub(in crate::text) struct Weights {
    names: Strings,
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
        self.names.push(name);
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

/// Up to this many classes, rows are stored densely and added with SIMD.
const MAX_DENSE_CLASSES: usize = 64;

const LANES: usize = 8;
type Lanes = [i16; LANES];

/// A handle to a feature's weights, which can be looked up once and used many times.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::text) struct Row {
    start: u32,
    end: u32,
}

#[derive(Debug)]
pub(in crate::text) struct Table {
    rows: HashMap<u64, Row>,
    layout: Layout,
}

#[derive(Debug)]
enum Layout {
    Full { width: usize, lanes: Vec<Lanes> },
    Sparse(Vec<(Class, i16)>),
}

/// A sum for each class. No trained model comes near to overflowing one.
#[derive(Clone, Debug, Default)]
pub(in crate::text) struct Sums(Vec<Lanes>);

impl Sums {
    pub fn make_room(&mut self, classes: usize) {
        self.0.resize(classes.div_ceil(LANES), Lanes::default());
    }

    #[inline(always)]
    pub fn get(&self, class: Class) -> i16 {
        self.0.as_flattened()[usize::from(class)]
    }

    #[inline(always)]
    pub fn set(&mut self, class: Class, sum: i16) {
        self.0.as_flattened_mut()[usize::from(class)] = sum;
    }
}

impl Table {
    /// Every class in `weights` must be below `classes`.
    pub fn new(weights: &Weights, classes: usize) -> Self {
        let mut layout = match classes {
            ..=MAX_DENSE_CLASSES => {
                Layout::Full { width: classes.div_ceil(LANES), lanes: Vec::new() }
            }
            _ => Layout::Sparse(Vec::new()),
        };
        let rows =
            weights.iter().map(|(name, row)| (Fingerprint::of(&[name]).key(), layout.push(row)));
        Self { rows: rows.collect(), layout }
    }

    #[inline(always)]
    pub fn find(&self, feature: Fingerprint) -> Option<Row> {
        self.rows.get(&feature.key()).copied()
    }

    /// Adds `rows` to `sums`. Only the sums of the `wanted` classes are guaranteed to be updated,
    /// so that a row with thousands of classes costs little more than a short one.
    #[inline(always)]
    pub fn add(&self, rows: &[Row], wanted: &[(Class, i16)], sums: &mut Sums) {
        match &self.layout {
            Layout::Full { lanes, .. } => {
                for (at, sum) in sums.0.iter_mut().enumerate() {
                    let mut total = *sum;
                    for row in rows {
                        let part = &lanes[row.start as usize + at];
                        for lane in 0..LANES {
                            total[lane] = total[lane].wrapping_add(part[lane]);
                        }
                    }
                    *sum = total;
                }
            }
            Layout::Sparse(entries) => {
                for row in rows {
                    add_sparse(&entries[row.start as usize..row.end as usize], wanted, sums);
                }
            }
        }
    }

    /// Stores the sum of `rows` as a new row. Returns `None` in the sparse layout, where it could
    /// be long.
    pub fn merge(&mut self, rows: &[Row], sums: &mut Sums) -> Option<Row> {
        if !matches!(self.layout, Layout::Full { .. }) {
            return None;
        }
        sums.0.fill(Lanes::default());
        self.add(rows, &[], sums);
        let merged = self.layout.push(&[]);
        if let Layout::Full { lanes, .. } = &mut self.layout {
            lanes[merged.start as usize..].copy_from_slice(&sums.0);
        }
        Some(merged)
    }
}

impl Layout {
    fn push(&mut self, row: &[(Class, i16)]) -> Row {
        let (start, end) = match self {
            Layout::Full { width, lanes } => {
                let start = lanes.len();
                lanes.resize(start + *width, Lanes::default());
                let full = lanes[start..].as_flattened_mut();
                row.iter().for_each(|&(class, weight)| full[usize::from(class)] = weight);
                (start, lanes.len())
            }
            Layout::Sparse(entries) => {
                entries.extend(row);
                (entries.len() - row.len(), entries.len())
            }
        };
        Row { start: start as u32, end: end as u32 }
    }
}

fn add_sparse(row: &[(Class, i16)], wanted: &[(Class, i16)], sums: &mut Sums) {
    let mut add =
        |(class, weight): (Class, i16)| sums.set(class, sums.get(class).wrapping_add(weight));
    if row.len() <= 8 * wanted.len() {
        return row.iter().copied().for_each(add);
    }
    for &(class, _) in wanted {
        if let Ok(at) = row.binary_search_by_key(&class, |entry| entry.0) {
            add(row[at]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_layouts_give_the_same_sums() {
        let mut weights = Weights::default();
        weights
            .insert("long", &Vec::from_iter((0..40).map(|class| (class, 7 - class as i16))))
            .unwrap();
        weights.insert("short", &[(2, 100), (39, -5)]).unwrap();
        for classes in [40, 1000] {
            let (table, mut sums) = (Table::new(&weights, classes), Sums::default());
            sums.make_room(classes);
            let rows = [&["lo", "ng"][..], &["short"]]
                .map(|name| table.find(Fingerprint::of(name)).unwrap());
            table.add(&rows, &[(2, 0), (39, 0)], &mut sums);
            assert_eq!([sums.get(2), sums.get(39)], [105, -37]);
        }
    }
}
