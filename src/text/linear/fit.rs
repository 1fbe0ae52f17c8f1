//! Fitting weights to examples, as a conditional random field with a margin, by AdaGrad.
//!
//! A weight exists only once its feature has been part of a clear error for its class, so the
//! model grows with what is hard in the corpus, and not with features times classes.

use std::ops::Range;

use foldhash::HashMap;

use super::chain::{Cell, Chain, Group, Marginals};
use super::features::{Class, Features, Fingerprint, Names};
use super::weights::{UNIT, Weights};
use crate::error::Result;
use crate::memory;

/// A smaller error changes no weight.
const LEAST_ERROR: f32 = 0.02;
/// A position with a smaller error is not scored for so many epochs. Most are like that.
const SETTLED_ERROR: f32 = 0.005;
const REST: u8 = 3;
/// A class that scores this far below a position's best is passed over.
const BEAM: f32 = 9.0;
/// Keeps the exponential of a transition's weight far from overflow.
const LARGEST_TRANSITION: f32 = 20.0;

/// A corpus of a few sentences gets more epochs, until about so many stretches have been learned.
const LEAST_STEPS: usize = 240;

/// How a model is fitted.
#[derive(Clone, Copy, Debug)]
pub(in crate::text) struct Schedule {
    pub epochs: usize,
    pub rate: f32,
    /// Damps the first steps of a weight, which keeps rare features small.
    pub damping: f32,
    /// What every wrong class is given in training, so that the right one learns to win clearly.
    pub margin: f32,
    /// A feature that fewer positions have gets no weight.
    pub least_uses: u32,
    /// A smaller error makes no new weight.
    pub least_new_error: f32,
    /// Smaller weights change next to nothing, and would be most of the file.
    pub least_weight: f32,
}

/// What training gives.
#[derive(Debug)]
pub(in crate::text) struct Fitted {
    pub weights: Weights,
    /// For each group and then the edge, the weights of the transitions from it that are not small.
    pub transitions: Vec<Vec<(Group, i16)>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Parameter {
    class: Class,
    weight: f32,
    squared_gradients: f32,
    /// The mean of the weight at the ends of the later epochs, which is steadier than the last.
    mean: f32,
}

impl Parameter {
    fn of_factor(factor: f32) -> Self {
        Self { weight: if factor > 0.0 { factor.ln() } else { 0.0 }, ..Self::default() }
    }

    #[inline]
    fn step(&mut self, gradient: f32, schedule: &Schedule) {
        self.squared_gradients += gradient * gradient;
        self.weight -=
            schedule.rate * gradient / (self.squared_gradients + schedule.damping).sqrt();
    }

    fn rounded(&self) -> i16 {
        (self.mean * UNIT).round() as i16
    }
}

struct Learner<'a> {
    examples: &'a Examples,
    schedule: Schedule,
    chain: Chain,
    /// By feature, sorted by class.
    rows: Vec<Vec<Parameter>>,
    uses: Vec<u32>,
    transitions: Vec<Parameter>,
    /// By position: for how many more epochs it is taken to be right without a look.
    rests: Vec<u8>,
    scores: Vec<f32>,
    marginals: Marginals,
    transition_errors: Vec<(usize, f32)>,
}

impl Examples {
    /// Tells `progress` the share of the work that is done. The result is the same every time.
    pub fn fit(
        &self,
        chain: Chain,
        schedule: Schedule,
        progress: &mut OnProgress,
    ) -> Result<Fitted> {
        let epochs = schedule.epochs.max(LEAST_STEPS / self.stretches.len().max(1));
        let schedule = Schedule { epochs, ..schedule };
        let uses = self.uses();
        let mut learner = Learner {
            examples: self,
            schedule,
            rows: vec![Vec::new(); uses.len()],
            uses,
            rests: vec![0; self.len()],
            transitions: chain.factors.iter().map(|&factor| Parameter::of_factor(factor)).collect(),
            scores: vec![0.0; chain.classes()],
            chain,
            marginals: Marginals::default(),
            transition_errors: Vec::new(),
        };
        let mut order: Vec<&Stretch> =
            self.stretches.iter().filter(|stretch| learner.is_legal(stretch)).collect();
        let averaged = schedule.epochs - schedule.epochs / 3;
        for epoch in 0..schedule.epochs {
            order.sort_by_cached_key(|each| scatter(each.positions.start + epoch * self.len()));
            for (done, stretch) in order.iter().enumerate() {
                if done % 1024 == 0 {
                    let epochs = epoch as f64 + done as f64 / order.len() as f64;
                    progress(epochs / schedule.epochs as f64)?;
                }
                learner.learn(stretch);
            }
            if epoch + averaged >= schedule.epochs {
                for parameter in learner.rows.iter_mut().flatten().chain(&mut learner.transitions) {
                    parameter.mean += parameter.weight / averaged as f32;
                }
            }
        }
        learner.finish()
    }
}

impl Learner<'_> {
    /// A slip in the corpus can break the rules of its own tags. Nothing is learned from it.
    fn is_legal(&self, stretch: &Stretch) -> bool {
        let golds = stretch.positions.clone().map(|at| Some(self.examples.gold(at)));
        let mut from = self.chain.group(stretch.before);
        golds.chain([stretch.after]).map(|class| self.chain.group(class)).all(|to| {
            self.chain.factors[self.chain.index(std::mem::replace(&mut from, to), to)] > 0.0
        })
    }

    fn learn(&mut self, stretch: &Stretch) {
        let ends = [stretch.before, stretch.after];
        let [before, after] = ends.map(|class| Cell::new(0, self.chain.group(class), true, 1.0));
        self.marginals.clear();
        self.marginals.push([before]);
        stretch.positions.clone().for_each(|at| self.score(at));
        self.marginals.push([after]);

        self.marginals.solve(&self.chain, |index, error| {
            if self.chain.has_weights && error.abs() >= LEAST_ERROR {
                self.transition_errors.push((index, error));
            }
        });
        for (index, error) in self.transition_errors.drain(..) {
            let parameter = &mut self.transitions[index];
            parameter.step(error, &self.schedule);
            parameter.weight = parameter.weight.clamp(-LARGEST_TRANSITION, LARGEST_TRANSITION);
            self.chain.factors[index] = parameter.weight.exp();
        }
        (1..).zip(stretch.positions.clone()).for_each(|(column, at)| self.update(column, at));
    }

    /// Adds the column of the position `at`.
    fn score(&mut self, at: usize) {
        let (candidates, gold) = (self.examples.candidates(at), self.examples.gold(at));
        if candidates.len() == 1 || self.rests[at] > 0 {
            return self.marginals.push([Cell::new(gold, self.chain.group(Some(gold)), true, 1.0)]);
        }
        let scores = &mut self.scores[..];
        for &(class, prior) in candidates {
            scores[usize::from(class)] = prior + self.schedule.margin * f32::from(class != gold);
        }
        for row in self.examples.features(at).iter().map(|&id| &self.rows[id as usize]) {
            if row.len() <= 16 * candidates.len() {
                row.iter().for_each(|each| scores[usize::from(each.class)] += each.weight);
                continue;
            }
            for &(class, _) in candidates {
                if let Ok(found) = row.binary_search_by_key(&class, |each| each.class) {
                    scores[usize::from(class)] += row[found].weight;
                }
            }
        }
        let scored = candidates.iter().map(|&(class, _)| (class, scores[usize::from(class)]));
        let best = scored.clone().map(|(_, score)| score).fold(f32::MIN, f32::max);
        let live = scored.filter(|&(class, score)| class == gold || score > best - BEAM);
        self.marginals.push(live.map(|(class, score)| {
            let potential = (score - best).max(-2.0 * BEAM).exp();
            Cell::new(class, self.chain.group(Some(class)), class == gold, potential)
        }));
    }

    fn update(&mut self, column: usize, at: usize) {
        let cells = self.marginals.column(column);
        if cells.iter().all(|cell| cell.error().abs() < SETTLED_ERROR) {
            self.rests[at] = self.rests[at].checked_sub(1).unwrap_or(REST);
            return;
        }
        for cell in cells {
            let error = cell.error();
            if error.abs() < LEAST_ERROR {
                continue;
            }
            for &id in self.examples.features(at) {
                if self.uses[id as usize] < self.schedule.least_uses {
                    continue;
                }
                let row = &mut self.rows[id as usize];
                let found = match row.binary_search_by_key(&cell.class, |each| each.class) {
                    Ok(found) => found,
                    Err(_) if error.abs() < self.schedule.least_new_error => continue,
                    Err(index) => {
                        row.insert(index, Parameter { class: cell.class, ..Parameter::default() });
                        index
                    }
                };
                row[found].step(error, &self.schedule);
            }
        }
    }

    fn finish(self) -> Result<Fitted> {
        let (mut weights, mut kept) = (Weights::default(), Vec::new());
        for (name, row) in self.examples.names.iter().zip(self.rows) {
            let large = row.iter().filter(|each| each.mean.abs() >= self.schedule.least_weight);
            kept.clear();
            kept.extend(large.map(|each| (each.class, each.rounded())));
            if !kept.is_empty() {
                weights.insert(name, &kept)?;
            }
        }
        let transitions = self.transitions.chunks(self.chain.width()).map(|row| {
            let large = row
                .iter()
                .enumerate()
                .filter(|(_, each)| each.mean.abs() >= self.schedule.least_weight);
            large.map(|(to, each)| (to, each.rounded())).collect()
        });
        Ok(Fitted { weights, transitions: transitions.collect() })
    }
}

/// A fixed hash, so that training gives the same model every time.
fn scatter(index: usize) -> u64 {
    let mixed = (index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Weights are updated after at most this many positions, however long a sequence is.
const STRETCH: usize = 128;

/// About what training takes for each feature: its name, its entry in a map and its weights.
const FEATURE_BYTES: usize = 160;

/// A feature, by the order in which it was first seen.
pub(in crate::text) type FeatureId = u32;

#[derive(Debug, Default)]
pub(in crate::text) struct Examples {
    ids: HashMap<u64, FeatureId>,
    names: Names,
    features: Vec<FeatureId>,
    candidates: Vec<(Class, f32)>,
    positions: Vec<Position>,
    stretches: Vec<Stretch>,
    /// The size at which memory is next asked for.
    growth: memory::Growth,
}

#[derive(Debug)]
struct Position {
    gold: Class,
    features_end: usize,
    candidates_end: usize,
}

/// A sequence or a part of one, with the right classes on either side of it, if there are any.
#[derive(Debug)]
struct Stretch {
    pub positions: Range<usize>,
    pub before: Option<Class>,
    pub after: Option<Class>,
}

/// Adds a feature to the position that is being described.
impl Features for Examples {
    #[inline]
    fn add(&mut self, parts: &[&str]) {
        let id = self.id(parts);
        self.features.push(id);
    }
}

impl Examples {
    /// A number for a feature that many positions will have.
    #[inline]
    pub fn id(&mut self, parts: &[&str]) -> FeatureId {
        let next = self.ids.len() as FeatureId;
        *self.ids.entry(Fingerprint::of(parts).key()).or_insert_with(|| {
            self.names.push(parts);
            next
        })
    }

    pub fn add_ids(&mut self, ids: &[FeatureId]) {
        self.features.extend(ids);
    }

    /// Ends a position. Each candidate comes with a score to which its weights are added, and
    /// `gold` is one of them.
    pub fn end_position(
        &mut self,
        gold: Class,
        candidates: impl IntoIterator<Item = (Class, f32)>,
    ) -> Result<()> {
        self.candidates.extend(candidates);
        let (features_end, candidates_end) = (self.features.len(), self.candidates.len());
        self.positions.push(Position { gold, features_end, candidates_end });
        let bytes = self.ids.len() * FEATURE_BYTES
            + size_of_val(&self.features[..])
            + size_of_val(&self.candidates[..])
            + size_of_val(&self.positions[..]);
        self.growth.check(bytes as u64)
    }

    /// Makes a sequence of the positions since the last one.
    pub fn end_sequence(&mut self) {
        let first = self.stretches.last().map_or(0, |stretch| stretch.positions.end);
        let all = &self.positions;
        self.stretches.extend((first..all.len()).step_by(STRETCH).map(|start| Stretch {
            positions: start..all.len().min(start + STRETCH),
            before: (start > first).then(|| all[start - 1].gold),
            after: all.get(start + STRETCH).map(|position| position.gold),
        }));
    }

    fn len(&self) -> usize {
        self.positions.len()
    }

    /// How many positions have each feature.
    fn uses(&self) -> Vec<u32> {
        let mut uses = vec![0; self.ids.len()];
        self.features.iter().for_each(|&id| uses[id as usize] += 1);
        uses
    }

    fn gold(&self, at: usize) -> Class {
        self.positions[at].gold
    }

    fn features(&self, at: usize) -> &[FeatureId] {
        let start = at.checked_sub(1).map_or(0, |before| self.positions[before].features_end);
        &self.features[start..self.positions[at].features_end]
    }

    fn candidates(&self, at: usize) -> &[(Class, f32)] {
        let start = at.checked_sub(1).map_or(0, |before| self.positions[before].candidates_end);
        &self.candidates[start..self.positions[at].candidates_end]
    }
}

/// Takes the share of the work that is done. An error from it ends the training.
pub(in crate::text) type OnProgress<'a> = dyn FnMut(f64) -> Result<()> + 'a;
