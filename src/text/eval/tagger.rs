//! Measuring a tagger, by words and by whole entities.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::error::{Result, error};
use crate::text::internals::span_tags::spans;
use crate::text::{Sentence, Tagger, Word};

/// How a tagger did on words whose tags are known.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TaggerReport {
    /// How many words there were.
    pub words: usize,
    /// How many of them got their tag.
    pub correct: usize,
    /// How many were not in the tagger's training corpus, by [`Tagger::knows`].
    pub unknown_words: usize,
    /// How many of those got their tag.
    pub unknown_correct: usize,
    /// Every kind of mistake, commonest first.
    pub confusions: Vec<Confusion>,
    /// Whole entities, if the tags mark spans as `B-PER` and `I-PER` do.
    pub entities: Option<EntityReport>,
}

/// One tag given in place of another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Confusion {
    /// The corpus's tag.
    pub gold: String,
    /// The tagger's tag.
    pub predicted: String,
    /// How often.
    pub count: usize,
}

impl TaggerReport {
    /// The share of words that got their tag, from 0 to 1.
    pub fn accuracy(&self) -> f64 {
        share(self.correct, self.words)
    }

    /// The share of unknown words that got their tag, if there were any.
    pub fn unknown_accuracy(&self) -> Option<f64> {
        (self.unknown_words > 0).then(|| share(self.unknown_correct, self.unknown_words))
    }
}

impl Tagger {
    /// Tags the words of `gold`, and compares the tags with its own.
    pub fn evaluate<'a>(
        &self,
        gold: impl IntoIterator<Item = &'a Sentence>,
    ) -> Result<TaggerReport> {
        let (mut report, mut confusions) = (TaggerReport::default(), BTreeMap::new());
        report.entities = self.has_entities().then(EntityReport::default);
        let mut worker = self.worker();
        for (at, sentence) in gold.into_iter().enumerate() {
            let features = Vec::from_iter(
                (0..sentence.words().len()).map(|word| Vec::from_iter(sentence.features(word))),
            );
            let words = sentence
                .words()
                .zip(&features)
                .map(|(word, own)| Word::new(word).with_features(own));
            let tagged = sentence.check_tagged().and_then(|()| worker.tag(words));
            let predicted = tagged.map_err(|error| error.in_sequence(at))?;
            if let Some(entities) = &mut report.entities {
                entities.add(sentence.tags(), &predicted);
            }
            for ((word, gold), predicted) in sentence.words().zip(sentence.tags()).zip(predicted) {
                let (is_right, is_unknown) = (gold == predicted, !self.knows(word));
                report.words += 1;
                report.correct += usize::from(is_right);
                report.unknown_words += usize::from(is_unknown);
                report.unknown_correct += usize::from(is_unknown && is_right);
                if !is_right {
                    *confusions.entry((gold, predicted)).or_insert(0) += 1;
                }
            }
        }
        check_not_empty(report.words)?;
        report.confusions.extend(confusions.into_iter().map(|((gold, predicted), count)| {
            Confusion { gold: gold.into(), predicted: predicted.into(), count }
        }));
        report.confusions.sort_by_key(|confusion| Reverse(confusion.count));
        Ok(report)
    }
}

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
    fn add<'a>(&mut self, gold: impl Iterator<Item = &'a str>, predicted: &[&str]) {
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

/// `part / whole`, or 0 if `whole` is 0.
pub(super) fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

pub(super) fn check_not_empty(words: usize) -> Result<()> {
    if words == 0 {
        return Err(error!(InvalidInput, "there is nothing to evaluate: the corpus has no words"));
    }
    Ok(())
}
