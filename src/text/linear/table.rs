//! Weights laid out for adding many rows quickly.

use foldhash::HashMap;

use super::features::{Class, Fingerprint};
use super::weights::Weights;

/// With no more classes than this, every row has a weight for each, and is added by vectors.
const FEW_CLASSES: usize = 64;

const LANES: usize = 8;
type Lanes = [i16; LANES];

/// Where a feature's weights are, for those who look it up once and use it often.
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
            ..=FEW_CLASSES => Layout::Full { width: classes.div_ceil(LANES), lanes: Vec::new() },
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

    /// Adds `rows` to `sums`. Only the sums of `wanted` are kept right, so that a row of thousands
    /// costs little more than a short one.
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

    /// One row that is the sum of `rows`, unless it could be long.
    pub fn merge(&mut self, rows: &[Row], sums: &mut Sums) -> Option<Row> {
        matches!(self.layout, Layout::Full { .. }).then_some(())?;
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
