//! Logistic regression over named features: where the tagger and the trained segmenter get the
//! emission scores that counts alone cannot give.

mod fit;

use std::fmt::{self, Write};

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use smallvec::SmallVec;

pub(super) use self::fit::{Coverage, Schedule, TrainingSet};
use crate::error::{Result, error};
use crate::format::pairs::Pairs;

/// Weights are kept in thousandths, so that a saved model scores exactly as a fresh one does.
const UNIT: f32 = 1000.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Classifier {
    features: IndexMap<Box<str>, Weights, RandomState>,
}

type Weights = SmallVec<[(u16, i16); 4]>;

/// A classifier's form in a file: by feature, then by class index.
pub(super) type WeightTable = Pairs<String, Pairs<u16, i16>>;

/// Spells out features one at a time, in a reused buffer.
pub(super) struct Features<'a> {
    name: &'a mut String,
    take: &'a mut dyn FnMut(&str),
}

impl Features<'_> {
    pub fn add(&mut self, parts: &[&str]) {
        self.name.clear();
        parts.iter().for_each(|part| self.name.push_str(part));
        (self.take)(self.name);
    }

    pub fn add_formatted(&mut self, name: fmt::Arguments) {
        self.name.clear();
        _ = self.name.write_fmt(name);
        (self.take)(self.name);
    }
}

impl Classifier {
    /// Sets `probabilities`, one for each class, from the features that `describe` adds.
    pub fn predict(
        &self,
        name: &mut String,
        probabilities: &mut [f64],
        describe: impl FnOnce(&mut Features),
    ) {
        probabilities.fill(0.0);
        let mut take = |feature: &str| {
            for &(class, weight) in self.features.get(feature).map_or(&[][..], |weights| weights) {
                probabilities[usize::from(class)] += f64::from(weight);
            }
        };
        describe(&mut Features { name, take: &mut take });
        let largest = probabilities.iter().copied().fold(f64::MIN, f64::max);
        probabilities.iter_mut().for_each(|p| *p = ((*p - largest) / f64::from(UNIT)).exp());
        let total: f64 = probabilities.iter().sum();
        probabilities.iter_mut().for_each(|p| *p /= total);
    }

    pub fn to_table(&self) -> WeightTable {
        let row = |weights: &Weights| weights.iter().copied().collect();
        self.features.iter().map(|(name, weights)| (name.to_string(), row(weights))).collect()
    }

    pub fn from_table(table: WeightTable, classes: usize) -> Result<Self> {
        let mut features = IndexMap::default();
        for (name, Pairs(weights)) in table.0 {
            let is_sorted = weights.is_sorted_by(|a, b| a.0 < b.0);
            if !is_sorted || weights.last().is_some_and(|last| usize::from(last.0) >= classes) {
                return Err(error!(
                    InvalidModel,
                    "weights[{name:?}]: the keys must rise, and be below {classes}"
                ));
            }
            if features.insert(name.as_str().into(), weights.into()).is_some() {
                return Err(error!(InvalidModel, "weights: {name:?} is listed twice"));
            }
        }
        Ok(Self { features })
    }
}
