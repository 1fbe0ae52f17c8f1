//! Scoring whole entities, where tags such as `B-PER` and `I-PER` mark spans.

use std::collections::BTreeMap;

use super::share::share;
use crate::text::internals::span_tags::spans;

/// How a tagger did on whole entities. One is right if its type and both its ends are.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EntityReport {
    /// The counts of each type, such as `PER`. Tags without a type, a bare `B` or `I`, have `_`.
    pub by_type: BTreeMap<String, EntityCounts>,
}

/// How many entities there were, of one type or of all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EntityCounts {
    /// In the corpus.
    pub gold: usize,
    /// In the tagger's answer.
    pub predicted: usize,
    /// In both.
    pub correct: usize,
}

impl EntityCounts {
    /// The share of the tagger's entities that are right, from 0 to 1.
    pub fn precision(&self) -> f64 {
        share(self.correct, self.predicted)
    }

    /// The share of the corpus's entities that it found.
    pub fn recall(&self) -> f64 {
        share(self.correct, self.gold)
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(&self) -> f64 {
        share(2 * self.correct, self.gold + self.predicted)
    }
}

impl EntityReport {
    /// The counts of all types together, which give the micro average.
    pub fn total(&self) -> EntityCounts {
        self.by_type.values().fold(EntityCounts::default(), |sum, each| EntityCounts {
            gold: sum.gold + each.gold,
            predicted: sum.predicted + each.predicted,
            correct: sum.correct + each.correct,
        })
    }

    /// Counts the entities of one sentence.
    pub(super) fn add<'a>(&mut self, gold: impl Iterator<Item = &'a str>, predicted: &[&str]) {
        let gold = spans(gold);
        for (_, kind) in &gold {
            self.counts(kind).gold += 1;
        }
        for entity in spans(predicted.iter().copied()) {
            let found = gold.binary_search_by_key(&entity.0.start, |(words, _)| words.start);
            let counts = self.counts(entity.1);
            counts.predicted += 1;
            counts.correct += usize::from(found.is_ok_and(|at| gold[at] == entity));
        }
    }

    fn counts(&mut self, kind: &str) -> &mut EntityCounts {
        self.by_type.entry(kind.into()).or_default()
    }
}
