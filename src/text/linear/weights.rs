//! A trained model's weights: `Weights` as they are saved, and `Table` for fast scoring.

use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::features::{Class, Fingerprint, Parts};
use super::rows::NamedRows;
use crate::error::{Result, error};

/// Weights are whole hundredths, so that a saved model scores exactly as a fresh one does.
pub(in crate::text) const UNIT: f32 = 100.0;

/// In a file it is a map by feature name, then by class. Clones share their storage.
#[derive(Clone, Debug)]
pub(in crate::text) struct Weights(Arc<Indexed>);

#[derive(Debug)]
struct Indexed {
    rows: NamedRows<i16>,
    index: HashMap<Key, Row>,
}

/// The fingerprint of a feature's name, aligned so that an entry of the index takes 12 bytes, not 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(Rust, packed(4))]
struct Key(u64);

impl Weights {
    /// Checks the rows, and indexes them by name.
    pub(super) fn new(rows: NamedRows<i16>) -> Result<Self> {
        let mut index = HashMap::with_capacity_and_hasher(rows.len(), Default::default());
        for (at, (name, row)) in (0..).zip(rows.iter()) {
            if !row.is_sorted_by(|a, b| a.0 < b.0) {
                return Err(error!(InvalidModel, "weights[{name:?}]: the keys must rise"));
            }
            if index.insert(Key(Fingerprint::of(&[name]).key()), Row(at)).is_some() {
                return Err(error!(InvalidModel, "weights: {name:?} is listed twice"));
            }
        }
        Ok(Self(Arc::new(Indexed { rows, index })))
    }

    /// Refuses a file's weights if they name a class that its model lacks.
    pub fn check_classes(&self, classes: usize) -> Result<()> {
        let is_valid = |row: &[(Class, i16)]| row.last().is_none_or(|e| usize::from(e.0) < classes);
        match self.iter().find(|(_, row)| !is_valid(row)) {
            Some((name, _)) => {
                Err(error!(InvalidModel, "weights[{name:?}]: the keys must be below {classes}"))
            }
            None => Ok(()),
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &[(Class, i16)])> {
        self.0.rows.iter()
    }

    /// The weights of the feature whose name is `parts` run together.
    #[inline(always)]
    pub fn of(&self, parts: &[&str]) -> &[(Class, i16)] {
        self.of_feature(Fingerprint::of(parts))
    }

    #[inline(always)]
    pub fn of_feature(&self, feature: Fingerprint) -> &[(Class, i16)] {
        self.find(feature).map_or(&[], |row| self.row(row))
    }

    #[inline(always)]
    fn find(&self, feature: Fingerprint) -> Option<Row> {
        self.0.index.get(&Key(feature.key())).copied()
    }

    #[inline(always)]
    fn row(&self, row: Row) -> &[(Class, i16)] {
        self.0.rows.row(row.0 as usize)
    }
}

impl Serialize for Weights {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        self.0.rows.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Weights {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(NamedRows::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

/// Up to this many classes, rows are stored densely and added with SIMD.
const MAX_DENSE_CLASSES: usize = 64;

const LANES: usize = 8;
type Lanes = [i16; LANES];

/// A handle to a feature's weights, which can be looked up once and used many times.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::text) struct Row(u32);

/// Weights, with a dense copy of each row if there are few classes.
#[derive(Debug)]
pub(in crate::text) struct Table {
    weights: Weights,
    dense: Option<DenseRows>,
    parts: Option<Parts>,
}

/// A weight for each class, row after row, and then [`LANES`] of padding. The last lanes of a row
/// overlap the next row, which only changes sums that belong to no class.
#[derive(Debug)]
struct DenseRows {
    classes: usize,
    weights: Vec<i16>,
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
    /// Every class in `weights` must be below `classes`. Room is reserved for `merges` calls to
    /// [`merge`](Self::merge), since growing the table would copy it.
    pub fn new(weights: &Weights, classes: usize, merges: usize) -> Self {
        let dense = (classes <= MAX_DENSE_CLASSES).then(|| {
            let len = classes * weights.iter().len() + LANES;
            let mut dense = Vec::with_capacity(len + classes * merges);
            dense.resize(len, 0);
            for (at, (_, row)) in weights.iter().enumerate() {
                let full = &mut dense[at * classes..];
                row.iter().for_each(|&(class, weight)| full[usize::from(class)] = weight);
            }
            DenseRows { classes, weights: dense }
        });
        Self { weights: weights.clone(), dense, parts: None }
    }

    /// A table whose `weights` are keyed by part. Its [`Sums`] need room for the classes and, after
    /// them, for the parts.
    pub fn of_parts(weights: &Weights, parts: &Parts) -> Self {
        Self { weights: weights.clone(), dense: None, parts: Some(parts.clone()) }
    }

    #[inline(always)]
    pub fn find(&self, feature: Fingerprint) -> Option<Row> {
        self.weights.find(feature)
    }

    /// Adds `rows` to `sums`. Only the sums of the `wanted` classes are guaranteed to be updated,
    /// so that a row with thousands of classes costs little more than a short one.
    #[inline(always)]
    pub fn add(&self, rows: &[Row], wanted: &[(Class, i16)], sums: &mut Sums) {
        let Some(DenseRows { classes, weights }) = &self.dense else {
            let sums = sums.0.as_flattened_mut();
            let rows = rows.iter().map(|&row| self.weights.row(row));
            return match &self.parts {
                Some(parts) => add_parts(rows, parts, wanted, sums),
                None => rows.for_each(|row| add_sparse(row, wanted, sums)),
            };
        };
        for (at, sum) in sums.0.iter_mut().enumerate() {
            let mut total = *sum;
            for row in rows {
                let part = &weights[row.0 as usize * classes + at * LANES..][..LANES];
                for lane in 0..LANES {
                    total[lane] = total[lane].wrapping_add(part[lane]);
                }
            }
            *sum = total;
        }
    }

    /// A row that is the sum of `rows`. Returns `None` without dense rows, since the sum could be
    /// long.
    pub fn merge(&mut self, rows: &[Row], sums: &mut Sums) -> Option<Row> {
        self.dense.as_ref()?;
        if let [row] = rows {
            return Some(*row);
        }
        sums.0.fill(Lanes::default());
        self.add(rows, &[], sums);
        let DenseRows { classes, weights } = self.dense.as_mut()?;
        let start = weights.len() - LANES;
        weights.resize(start + *classes + LANES, 0);
        weights[start..][..*classes].copy_from_slice(&sums.0.as_flattened()[..*classes]);
        Some(Row((start / *classes) as u32))
    }
}

fn add_parts<'a>(
    rows: impl Iterator<Item = &'a [(Class, i16)]>,
    parts: &Parts,
    wanted: &[(Class, i16)],
    sums: &mut [i16],
) {
    let (of_classes, of_parts) = sums.split_at_mut(parts.classes());
    of_parts.fill(0);
    for &(part, weight) in rows.flatten() {
        of_parts[usize::from(part)] = of_parts[usize::from(part)].wrapping_add(weight);
    }
    for &(class, _) in wanted {
        let sum = &mut of_classes[usize::from(class)];
        *sum = parts.of(class).fold(*sum, |sum, part| sum.wrapping_add(of_parts[part]));
    }
}

#[inline(always)]
fn add_sparse(row: &[(Class, i16)], wanted: &[(Class, i16)], sums: &mut [i16]) {
    let mut add = |(class, weight): (Class, i16)| {
        let sum = &mut sums[usize::from(class)];
        *sum = sum.wrapping_add(weight);
    };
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
        let mut rows = NamedRows::default();
        rows.push("long", (0..40).map(|class| (class, 7 - class as i16)));
        rows.push("short", [(2, 100), (39, -5)]);
        let weights = Weights::new(rows).unwrap();
        for classes in [40, 41, 1000] {
            let (table, mut sums) = (Table::new(&weights, classes, 0), Sums::default());
            sums.make_room(classes);
            let rows = [&["lo", "ng"][..], &["short"]]
                .map(|name| table.find(Fingerprint::of(name)).unwrap());
            table.add(&rows, &[(2, 0), (39, 0)], &mut sums);
            assert_eq!([sums.get(2), sums.get(39)], [105, -37]);
        }
    }
}
