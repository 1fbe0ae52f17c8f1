//! Logistic regression over named features: where the tagger and the trained segmenter get the
//! emission scores that counts alone cannot give.

mod fit;

use std::borrow::Cow;

use foldhash::HashMap;
use smallvec::SmallVec;

pub(super) use self::fit::{Coverage, Schedule, TrainingSet};
use crate::error::{Result, error};
use crate::format::pairs::Pairs;

/// Weights are kept in thousandths, so that a saved model scores exactly as a fresh one does.
const UNIT: f32 = 1000.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Classifier {
    /// By [`fingerprint`], so that no name is spelt out or compared in order to predict.
    weights: HashMap<u64, Weights>,
    names: Vec<String>,
}

type Weights = SmallVec<[(u16, i16); 4]>;

/// A classifier's form in a file: by feature, then by class index.
pub(super) type WeightTable = Pairs<String, Pairs<u16, i16>>;

/// Takes the features of one example.
pub(super) trait Features {
    /// Adds the feature whose name is `parts` run together.
    fn add(&mut self, parts: &[&str]);
}

/// FNV-1a, which is the same however a name is divided into parts.
#[inline(always)]
fn fingerprint(parts: &[&str]) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for part in parts {
        for byte in part.bytes() {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
    hash
}

/// The features of an example to classify.
pub(super) struct Fingerprints(SmallVec<[u64; 32]>);

impl Features for Fingerprints {
    #[inline(always)]
    fn add(&mut self, parts: &[&str]) {
        self.0.push(fingerprint(parts));
    }
}

/// A small number in decimal, for a feature's name.
#[inline]
pub(super) fn numeral(number: impl Into<usize>) -> Cow<'static, str> {
    const SMALL: [&str; 20] = [
        "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "14", "15", "16",
        "17", "18", "19",
    ];
    let number = number.into();
    SMALL.get(number).map_or_else(|| number.to_string().into(), |&text| text.into())
}

impl Classifier {
    /// Sets `probabilities`, one for each class, from the features that `describe` adds.
    pub fn predict(&self, probabilities: &mut [f64], describe: impl FnOnce(&mut Fingerprints)) {
        let mut features = Fingerprints(SmallVec::new());
        describe(&mut features);
        // All are looked up before any is used, so that their cache misses overlap.
        let found: SmallVec<[&Weights; 32]> =
            features.0.iter().filter_map(|feature| self.weights.get(feature)).collect();
        probabilities.fill(0.0);
        for &(class, weight) in found.into_iter().flatten() {
            probabilities[usize::from(class)] += f64::from(weight);
        }
        let largest = probabilities.iter().copied().fold(f64::MIN, f64::max);
        probabilities.iter_mut().for_each(|p| *p = ((*p - largest) / f64::from(UNIT)).exp());
        let total: f64 = probabilities.iter().sum();
        probabilities.iter_mut().for_each(|p| *p /= total);
    }

    pub fn to_table(&self) -> WeightTable {
        let row = |name: &String| self.weights[&fingerprint(&[name])].iter().copied().collect();
        self.names.iter().map(|name| (name.clone(), row(name))).collect()
    }

    pub fn from_table(table: WeightTable, classes: usize) -> Result<Self> {
        let mut classifier = Self::default();
        for (name, Pairs(weights)) in table.0 {
            let is_sorted = weights.is_sorted_by(|a, b| a.0 < b.0);
            if !is_sorted || weights.last().is_some_and(|last| usize::from(last.0) >= classes) {
                return Err(error!(
                    InvalidModel,
                    "weights[{name:?}]: the keys must rise, and be below {classes}"
                ));
            }
            if classifier.weights.contains_key(&fingerprint(&[&name])) {
                return Err(error!(InvalidModel, "weights: {name:?} is listed twice"));
            }
            classifier.insert(name, weights.into());
        }
        Ok(classifier)
    }

    fn insert(&mut self, name: String, weights: Weights) {
        self.weights.insert(fingerprint(&[&name]), weights);
        self.names.push(name);
    }
}
