//! Fitting a classifier to examples.

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use smallvec::SmallVec;

use super::{Classifier, Features, UNIT, Weights, fingerprint};

/// How a classifier is fitted.
#[derive(Clone, Copy, Debug)]
pub(in crate::text) struct Schedule {
    pub epochs: usize,
    pub rate: f32,
    /// Damps the first steps of a weight, which keeps rare features small.
    pub damping: f32,
    /// The pull toward zero that each weight gets in an epoch.
    pub decay: f32,
}

/// The classes for which a feature gets a weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::text) enum Coverage {
    EveryClass,
    /// Less exact, but its size does not grow with the number of classes.
    SeenClasses,
}

/// Examples, with their features as numbers.
#[derive(Debug)]
pub(in crate::text) struct TrainingSet {
    classes: usize,
    coverage: Coverage,
    /// By fingerprint.
    features: IndexMap<u64, Feature, RandomState>,
    examples: Vec<Example>,
}

#[derive(Debug)]
struct Feature {
    name: String,
    parameters: SmallVec<[Parameter; 4]>,
    /// How many examples have it.
    uses: u32,
}

#[derive(Debug)]
struct Example {
    features: Vec<u32>,
    /// The share of each of its classes. They sum to 1.
    target: SmallVec<[(u16, f32); 2]>,
}

#[derive(Clone, Copy, Debug)]
struct Parameter {
    class: u16,
    weight: f32,
    squared_gradients: f32,
}

impl TrainingSet {
    pub fn new(classes: usize, coverage: Coverage) -> Self {
        Self { classes, coverage, features: IndexMap::default(), examples: Vec::new() }
    }

    /// Starts an example with these shares of its classes. Its features are added next.
    pub fn example(&mut self, target: impl IntoIterator<Item = (u16, f32)>) -> &mut impl Features {
        self.examples.push(Example {
            features: Vec::with_capacity(20),
            target: target.into_iter().collect(),
        });
        self
    }

    /// AdaGrad, over the examples in a scattered but fixed order.
    pub fn fit(mut self, schedule: Schedule) -> Classifier {
        let mut order: Vec<usize> = (0..self.examples.len()).collect();
        let mut errors = vec![0.0_f32; self.classes];
        for epoch in 0..schedule.epochs {
            order.sort_by_cached_key(|&at| scatter(at + epoch * self.examples.len()));
            for example in order.iter().map(|&at| &self.examples[at]) {
                errors.fill(0.0);
                for parameter in
                    example.features.iter().flat_map(|&at| &self.features[at as usize].parameters)
                {
                    errors[usize::from(parameter.class)] += parameter.weight;
                }
                let largest = errors.iter().copied().fold(f32::MIN, f32::max);
                errors.iter_mut().for_each(|score| *score = (*score - largest).exp());
                let total: f32 = errors.iter().sum();
                errors.iter_mut().for_each(|score| *score /= total);
                example
                    .target
                    .iter()
                    .for_each(|&(class, share)| errors[usize::from(class)] -= share);

                for &at in &example.features {
                    let Feature { parameters, uses, .. } = &mut self.features[at as usize];
                    let decay = schedule.decay / *uses as f32;
                    for Parameter { class, weight, squared_gradients } in parameters {
                        let gradient = errors[usize::from(*class)] + decay * *weight;
                        *squared_gradients += gradient * gradient;
                        *weight -= schedule.rate * gradient
                            / (*squared_gradients + schedule.damping).sqrt();
                    }
                }
            }
        }
        let mut classifier = Classifier::default();
        for Feature { name, parameters, .. } in self.features.into_values() {
            let rounded = parameters.iter().map(|p| (p.class, (p.weight * UNIT).round() as i16));
            // Weights this small change next to nothing, and would be much of the file.
            let weights: Weights =
                rounded.filter(|&(_, weight)| weight.unsigned_abs() >= 20).collect();
            if !weights.is_empty() {
                classifier.insert(name, weights);
            }
        }
        classifier
    }
}

impl Features for TrainingSet {
    fn add(&mut self, parts: &[&str]) {
        let Some(example) = self.examples.last_mut() else { return };
        let entry = self.features.entry(fingerprint(parts));
        example.features.push(entry.index() as u32);
        let Feature { parameters, uses, .. } = entry.or_insert_with(|| Feature {
            name: parts.concat(),
            parameters: SmallVec::new(),
            uses: 0,
        });
        *uses += 1;
        let everywhere =
            if self.coverage == Coverage::EveryClass { self.classes as u16 } else { 0 };
        for class in (0..everywhere).chain(example.target.iter().map(|entry| entry.0)) {
            if let Err(at) = parameters.binary_search_by_key(&class, |parameter| parameter.class) {
                parameters.insert(at, Parameter { class, weight: 0.0, squared_gradients: 0.0 });
            }
        }
    }
}

/// A fixed hash, so that training gives the same model every time.
fn scatter(index: usize) -> u64 {
    let mixed = (index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
