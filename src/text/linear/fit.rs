//! Training a linear-chain conditional random field (CRF) by AdaGrad, with a softmax-margin loss.
//!
//! A weight is created only when its feature and class first have a large gradient. The model
//! therefore grows with the hard cases in the corpus, and not with features times classes.

use std::ops::Range;

use foldhash::HashMap;

use super::chain::{Cell, Chain, Group, Marginals};
use super::features::{Class, Features, Fingerprint, Parts};
use super::rows::NamedRows;
use super::weights::{UNIT, Weights};
use crate::error::Result;
use crate::memory;
use crate::text::corpus::Strings;

/// Smaller gradients are ignored.
const MIN_GRADIENT: f32 = 0.02;
/// A position whose gradients are all below this is skipped for [`SKIPPED_EPOCHS`]. Most positions
/// are.
const CONVERGED_GRADIENT: f32 = 0.005;
const SKIPPED_EPOCHS: u8 = 3;
/// A class that scores this far below a position's best class is pruned.
const BEAM: f32 = 9.0;
/// Keeps the exponential of a transition's weight far from overflow.
const MAX_TRANSITION_WEIGHT: f32 = 20.0;

/// A tiny corpus gets extra epochs, so that there are about this many updates.
const MIN_UPDATES: usize = 240;
/// Weights are updated after at most this many positions, however long a sequence is.
const MAX_CHUNK_LEN: usize = 128;

/// The estimated training memory for each feature: its name, its map entry and its weights.
const FEATURE_BYTES: usize = 160;

/// A feature, by the order in which it was first seen.
pub(in crate::text) type FeatureId = u32;

#[derive(Debug, Default)]
pub(in crate::text) struct Examples {
    ids: HashMap<u64, FeatureId>,
    names: Strings,
    features: Vec<FeatureId>,
    candidates: Vec<(Class, f32)>,
    positions: Vec<Position>,
    chunks: Vec<Chunk>,
    /// Checks the memory limit as examples are added.
    growth: memory::Growth,
}

#[derive(Debug)]
struct Position {
    gold: Class,
    features_end: usize,
    candidates_end: usize,
}

/// A sequence, or part of a long one, with the gold classes just before and after it, if any.
#[derive(Debug)]
struct Chunk {
    positions: Range<usize>,
    before: Option<Class>,
    after: Option<Class>,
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
    /// Interns a feature, so that many positions can add it by its ID.
    #[inline]
    pub fn id(&mut self, parts: &[&str]) -> FeatureId {
        let next = self.ids.len() as FeatureId;
        *self.ids.entry(Fingerprint::of(parts).key()).or_insert_with(|| {
            self.names.push_joined(parts);
            next
        })
    }

    pub fn add_ids(&mut self, ids: &[FeatureId]) {
        self.features.extend(ids);
    }

    /// Ends a position. Each candidate class has a prior score, to which the feature weights are
    /// added. `gold` must be among them.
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
        let first = self.chunks.last().map_or(0, |chunk| chunk.positions.end);
        let all = &self.positions;
        self.chunks.extend((first..all.len()).step_by(MAX_CHUNK_LEN).map(|start| Chunk {
            positions: start..all.len().min(start + MAX_CHUNK_LEN),
            before: (start > first).then(|| all[start - 1].gold),
            after: all.get(start + MAX_CHUNK_LEN).map(|position| position.gold),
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

/// Receives the fraction of the work that is done. An error from it ends the training.
pub(in crate::text) type OnProgress<'a> = dyn FnMut(f64) -> Result<()> + 'a;

/// The hyperparameters of training.
#[derive(Clone, Copy, Debug)]
pub(in crate::text) struct Schedule {
    pub epochs: usize,
    pub rate: f32,
    /// AdaGrad's initial accumulator. It damps a weight's first steps, which keeps rare features
    /// small.
    pub damping: f32,
    /// The score added to every wrong class in training, so that the gold class learns to win
    /// clearly.
    pub margin: f32,
    /// The share of a position's features that is hidden in each epoch, so that the model does not
    /// lean on a few of them.
    pub dropout: f32,
    /// A feature that occurs at fewer positions than this gets no weight.
    pub min_count: u32,
    /// A smaller gradient than this creates no new weight.
    pub min_new_gradient: f32,
    /// Smaller weights than this are dropped. They hardly affect the answers, and would be most of
    /// the file.
    pub min_weight: f32,
}

/// The trained weights.
#[derive(Debug)]
pub(in crate::text) struct Fitted {
    pub weights: Weights,
    /// The transition weights that survive pruning, with a row for each group and one for the
    /// boundary.
    pub transitions: Vec<Vec<(Group, i16)>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Parameter {
    class: Class,
    weight: f32,
    squared_gradients: f32,
    /// The weight averaged over the later epochs, which is more stable than its final value.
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
    /// Each feature's parameters, sorted by class.
    rows: Vec<Vec<Parameter>>,
    uses: Vec<u32>,
    transitions: Vec<Parameter>,
    /// For each position, the number of epochs for which it is still assumed to be classified
    /// correctly.
    epochs_to_skip: Vec<u8>,
    epoch: usize,
    scores: Vec<f32>,
    part_scores: Vec<f32>,
    /// The gradient of each class, or of each part, at one position.
    gradients: Vec<(Class, f32)>,
    marginals: Marginals,
    transition_gradients: Vec<(usize, f32)>,
}

impl Examples {
    /// Trains on the examples, and reports the fraction done to `progress`. Training is
    /// deterministic.
    pub fn fit(
        &self,
        chain: Chain,
        schedule: Schedule,
        progress: &mut OnProgress,
    ) -> Result<Fitted> {
        let epochs = schedule.epochs.max(MIN_UPDATES / self.chunks.len().max(1));
        let schedule = Schedule { epochs, ..schedule };
        let uses = self.uses();
        let mut learner = Learner {
            examples: self,
            schedule,
            rows: vec![Vec::new(); uses.len()],
            uses,
            epochs_to_skip: vec![0; self.len()],
            transitions: chain.factors.iter().map(|&factor| Parameter::of_factor(factor)).collect(),
            epoch: 0,
            scores: vec![0.0; chain.classes()],
            part_scores: vec![0.0; chain.parts.as_ref().map_or(0, Parts::count)],
            gradients: Vec::new(),
            chain,
            marginals: Marginals::default(),
            transition_gradients: Vec::new(),
        };
        let mut order: Vec<&Chunk> =
            self.chunks.iter().filter(|chunk| learner.is_legal(chunk)).collect();
        let averaged = schedule.epochs - schedule.epochs / 3;
        for epoch in 0..schedule.epochs {
            learner.epoch = epoch;
            order.sort_by_cached_key(|each| shuffle_key(each.positions.start + epoch * self.len()));
            for (done, chunk) in order.iter().enumerate() {
                if done % 1024 == 0 {
                    let epochs = epoch as f64 + done as f64 / order.len() as f64;
                    progress(epochs / schedule.epochs as f64)?;
                }
                learner.learn(chunk);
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

impl<'a> Learner<'a> {
    /// Whether the gold path is legal. An annotation error can break the tag scheme, and such a
    /// sequence is skipped.
    fn is_legal(&self, chunk: &Chunk) -> bool {
        let golds = chunk.positions.clone().map(|at| Some(self.examples.gold(at)));
        let mut from = self.chain.group(chunk.before);
        golds.chain([chunk.after]).map(|class| self.chain.group(class)).all(|to| {
            self.chain.factors[self.chain.index(std::mem::replace(&mut from, to), to)] > 0.0
        })
    }

    fn learn(&mut self, chunk: &Chunk) {
        let ends = [chunk.before, chunk.after];
        let [before, after] = ends.map(|class| Cell::new(0, self.chain.group(class), true, 1.0));
        self.marginals.clear();
        self.marginals.push([before]);
        chunk.positions.clone().for_each(|at| self.score(at));
        self.marginals.push([after]);

        self.marginals.forward_backward(&self.chain, |index, gradient| {
            if self.chain.has_weights && gradient.abs() >= MIN_GRADIENT {
                self.transition_gradients.push((index, gradient));
            }
        });
        for (index, gradient) in self.transition_gradients.drain(..) {
            let parameter = &mut self.transitions[index];
            parameter.step(gradient, &self.schedule);
            parameter.weight =
                parameter.weight.clamp(-MAX_TRANSITION_WEIGHT, MAX_TRANSITION_WEIGHT);
            self.chain.factors[index] = parameter.weight.exp();
        }
        (1..).zip(chunk.positions.clone()).for_each(|(column, at)| self.update(column, at));
    }

    /// The features of the position `at` that dropout leaves in this epoch.
    fn after_dropout(&self, at: usize) -> impl Iterator<Item = usize> + Clone + use<'a> {
        let seed = shuffle_key(at + self.epoch * self.examples.len());
        let threshold = (f64::from(self.schedule.dropout) * u64::MAX as f64) as u64;
        let ids = self.examples.features(at).iter().map(|&id| id as usize);
        ids.filter(move |&id| {
            threshold == 0 || shuffle_key((seed >> 32) as usize ^ id) >= threshold
        })
    }

    /// Adds the column of the position `at`.
    fn score(&mut self, at: usize) {
        let (candidates, gold) = (self.examples.candidates(at), self.examples.gold(at));
        if candidates.len() == 1 || self.epochs_to_skip[at] > 0 {
            return self.marginals.push([Cell::new(gold, self.chain.group(Some(gold)), true, 1.0)]);
        }
        let rows = self.after_dropout(at).map(|id| &self.rows[id][..]);
        let (scores, scale) = (&mut self.scores[..], 1.0 / (1.0 - self.schedule.dropout));
        for &(class, prior) in candidates {
            scores[usize::from(class)] = prior + self.schedule.margin * f32::from(class != gold);
        }
        if let Some(parts) = &self.chain.parts {
            let sums = &mut self.part_scores[..];
            sums.fill(0.0);
            rows.flatten().for_each(|each| sums[usize::from(each.class)] += each.weight);
            for &(class, _) in candidates {
                let sum: f32 = parts.of(class).map(|part| sums[part]).sum();
                scores[usize::from(class)] += scale * sum;
            }
        } else {
            rows.for_each(|row| add_row(row, scale, candidates, scores));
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
        if cells.iter().all(|cell| cell.gradient().abs() < CONVERGED_GRADIENT) {
            self.epochs_to_skip[at] =
                self.epochs_to_skip[at].checked_sub(1).unwrap_or(SKIPPED_EPOCHS);
            return;
        }
        self.gradients.clear();
        if let Some(parts) = &self.chain.parts {
            // The gradients of rival classes cancel out in the parts that they share.
            self.part_scores.fill(0.0);
            for cell in cells {
                parts.of(cell.class).for_each(|part| self.part_scores[part] += cell.gradient());
            }
            self.gradients.extend((0..=Class::MAX).zip(self.part_scores.iter().copied()));
        } else {
            self.gradients.extend(cells.iter().map(|cell| (cell.class, cell.gradient())));
        }
        self.gradients.retain(|(_, gradient)| gradient.abs() >= MIN_GRADIENT);
        for id in self.after_dropout(at).filter(|&id| self.uses[id] >= self.schedule.min_count) {
            let row = &mut self.rows[id];
            for &(class, gradient) in &self.gradients {
                let found = match row.binary_search_by_key(&class, |each| each.class) {
                    Ok(found) => found,
                    Err(_) if gradient.abs() < self.schedule.min_new_gradient => continue,
                    Err(index) => {
                        row.insert(index, Parameter { class, ..Parameter::default() });
                        index
                    }
                };
                row[found].step(gradient, &self.schedule);
            }
        }
    }

    fn finish(self) -> Result<Fitted> {
        let is_kept = |each: &Parameter| each.mean.abs() >= self.schedule.min_weight;
        let mut rows = NamedRows::default();
        for (name, mut row) in self.examples.names.iter().zip(self.rows) {
            row.retain(is_kept);
            if !row.is_empty() {
                rows.push(name, row.iter().map(|each| (each.class, each.rounded())));
            }
        }
        let transitions = self.transitions.chunks(self.chain.width()).map(|row| {
            let kept = row.iter().enumerate().filter(|(_, each)| is_kept(each));
            kept.map(|(to, each)| (to, each.rounded())).collect()
        });
        Ok(Fitted { weights: Weights::new(rows)?, transitions: transitions.collect() })
    }
}

/// Adds a feature's weights to the scores of the `candidates`. A long row is searched, not read whole.
#[inline]
fn add_row(row: &[Parameter], scale: f32, candidates: &[(Class, f32)], scores: &mut [f32]) {
    let mut add = |each: &Parameter| scores[usize::from(each.class)] += scale * each.weight;
    if row.len() <= 16 * candidates.len() {
        return row.iter().for_each(add);
    }
    for &(class, _) in candidates {
        if let Ok(found) = row.binary_search_by_key(&class, |each| each.class) {
            add(&row[found]);
        }
    }
}

/// A fixed hash for shuffling and dropout, so that training gives the same model every time.
fn shuffle_key(index: usize) -> u64 {
    let mixed = (index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
