//! Scoring whole entities, where tags such as `B-PER` and `I-PER` mark spans.
//!
//! Entities are found as CoNLL's `conlleval` and seqeval's default mode find them: a tag that
//! cannot continue the entity before it starts a new one.

use std::collections::BTreeMap;
use std::ops::Range;

use super::share::share;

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

    /// An empty report, if most of a tagger's `tags` mark spans.
    pub(super) fn for_tags<'a>(tags: impl Iterator<Item = &'a str> + Clone) -> Option<Self> {
        let tags = tags.filter(|&tag| tag != "O");
        let spans = tags.clone().filter_map(SpanTag::parse).count();
        (2 * spans > tags.count()).then(Self::default)
    }

    /// Counts the entities of one sentence.
    pub(super) fn add<'a>(&mut self, gold: impl Iterator<Item = &'a str>, predicted: &[&str]) {
        let gold = entities(gold);
        for (_, kind) in &gold {
            self.counts(kind).gold += 1;
        }
        for entity in entities(predicted.iter().copied()) {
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

/// A tag inside an entity, in BIO, BIOES, BMES or BILOU.
struct SpanTag<'a> {
    kind: &'a str,
    starts: bool,
    ends: bool,
}

impl<'a> SpanTag<'a> {
    fn parse(tag: &'a str) -> Option<Self> {
        let (prefix, kind) = tag.split_once(['-', '_']).unwrap_or((tag, "_"));
        let (starts, ends) = match prefix {
            "B" | "b" => (true, false),
            "I" | "i" | "M" | "m" => (false, false),
            "E" | "e" | "L" | "l" => (false, true),
            "S" | "s" | "U" | "u" => (true, true),
            _ => return None,
        };
        Some(Self { kind, starts, ends })
    }
}

/// The words and the type of each entity, in order.
fn entities<'a>(tags: impl Iterator<Item = &'a str>) -> Vec<(Range<usize>, &'a str)> {
    let mut entities: Vec<(Range<usize>, &str)> = Vec::new();
    let mut is_open = false;
    for (at, tag) in tags.map(SpanTag::parse).enumerate() {
        if let Some(tag) = &tag {
            match entities.last_mut() {
                Some((words, kind)) if is_open && !tag.starts && *kind == tag.kind => {
                    words.end += 1
                }
                _ => entities.push((at..at + 1, tag.kind)),
            }
        }
        is_open = tag.is_some_and(|tag| !tag.ends);
    }
    entities
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_that_cannot_continue_an_entity_starts_one() {
        let found = entities("I-A I-A B-A I-B O E-A S-A B-A E-A I-A".split(' '));
        let spans = [0..2, 2..3, 3..4, 5..6, 6..7, 7..9, 9..10];
        assert_eq!(found, Vec::from_iter(spans.into_iter().zip("A A B A A A A".split(' '))));
    }
}
