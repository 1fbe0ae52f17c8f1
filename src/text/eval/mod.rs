//! Measuring a tagger or a segmenter against a labelled corpus.

mod align;
mod entities;
mod share;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use self::align::{PlacedWord, align};
pub use self::entities::{EntityCounts, EntityReport};
use self::share::share;
use super::{Segmenter, Sentence, Tagger, Word};
use crate::error::{Result, error};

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

/// How a segmenter did on text whose words are known.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SegmenterReport {
    /// How many words the corpus has.
    pub gold_words: usize,
    /// How many the segmenter cut.
    pub predicted_words: usize,
    /// How many of those match a word of the corpus: by their offsets in the text, or inside a
    /// multiword token by their spelling.
    pub correct: usize,
    /// How many of those also have the corpus's tag, if both it and the segmenter have tags.
    pub correct_tags: Option<usize>,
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

impl SegmenterReport {
    /// The share of the segmenter's words that are right, from 0 to 1.
    pub fn precision(&self) -> f64 {
        share(self.correct, self.predicted_words)
    }

    /// The share of the corpus's words that it found.
    pub fn recall(&self) -> f64 {
        share(self.correct, self.gold_words)
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(&self) -> f64 {
        share(2 * self.correct, self.gold_words + self.predicted_words)
    }

    /// The F1 of words with their tags, if there are tags on both sides.
    pub fn tag_f1(&self) -> Option<f64> {
        Some(share(2 * self.correct_tags?, self.gold_words + self.predicted_words))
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

impl Segmenter {
    /// Cuts the [text](Sentence::text) of `gold`, and compares the words and tags with its own as the
    /// evaluator of Universal Dependencies does.
    pub fn evaluate<'a>(
        &self,
        gold: impl IntoIterator<Item = &'a Sentence>,
    ) -> Result<SegmenterReport> {
        let (mut report, mut worker) = (SegmenterReport::default(), self.worker());
        let (mut has_tags, mut correct_tags) = (self.has_tags(), 0);
        for sentence in gold {
            let words: Vec<_> = PlacedWord::all_of(sentence).collect();
            let tokens = worker.cut(sentence.text());
            let predicted: Vec<_> = tokens.iter().flat_map(PlacedWord::of_token).collect();
            report.gold_words += words.len();
            report.predicted_words += predicted.len();
            has_tags &= sentence.check_tagged().is_ok();
            align(&words, &predicted, |gold, predicted| {
                report.correct += 1;
                correct_tags += usize::from(gold.tag == predicted.tag);
            })?;
        }
        check_not_empty(report.gold_words)?;
        Ok(SegmenterReport { correct_tags: has_tags.then_some(correct_tags), ..report })
    }
}

fn check_not_empty(words: usize) -> Result<()> {
    if words == 0 {
        return Err(error!(InvalidInput, "there is nothing to evaluate: the corpus has no words"));
    }
    Ok(())
}
