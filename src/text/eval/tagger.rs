//! Measuring a tagger.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::entities::EntityReport;
use super::share::{check_not_empty, share};
use crate::error::Result;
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
