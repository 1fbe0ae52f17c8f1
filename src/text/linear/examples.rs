//! Labelled sequences to train on, with their features as numbers.

use std::ops::Range;

use foldhash::HashMap;

use super::features::{Class, Features, Fingerprint, Names};
use crate::error::Result;
use crate::memory;

/// Weights are updated after at most this many positions, however long a sequence is.
const STRETCH: usize = 128;

/// About what training takes for each feature: its name, its entry in a map and its weights.
const FEATURE_BYTES: usize = 160;

/// A feature, by the order in which it was first seen.
pub(in crate::text) type FeatureId = u32;

#[derive(Debug, Default)]
pub(in crate::text) struct Examples {
    ids: HashMap<u64, FeatureId>,
    pub(super) names: Names,
    features: Vec<FeatureId>,
    candidates: Vec<(Class, f32)>,
    positions: Vec<Position>,
    pub(super) stretches: Vec<Stretch>,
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
pub(super) struct Stretch {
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

    pub(super) fn len(&self) -> usize {
        self.positions.len()
    }

    /// How many positions have each feature.
    pub(super) fn uses(&self) -> Vec<u32> {
        let mut uses = vec![0; self.ids.len()];
        self.features.iter().for_each(|&id| uses[id as usize] += 1);
        uses
    }

    pub(super) fn gold(&self, at: usize) -> Class {
        self.positions[at].gold
    }

    pub(super) fn features(&self, at: usize) -> &[FeatureId] {
        let start = at.checked_sub(1).map_or(0, |before| self.positions[before].features_end);
        &self.features[start..self.positions[at].features_end]
    }

    pub(super) fn candidates(&self, at: usize) -> &[(Class, f32)] {
        let start = at.checked_sub(1).map_or(0, |before| self.positions[before].candidates_end);
        &self.candidates[start..self.positions[at].candidates_end]
    }
}
