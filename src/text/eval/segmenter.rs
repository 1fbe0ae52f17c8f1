//! Measuring a segmenter, as the evaluator of Universal Dependencies does.

use std::ops::Range;

use super::align::{PlacedWord, align};
use super::tagger::{check_not_empty, share};
use crate::error::Result;
use crate::text::corpus::{paragraphs, running_text};
use crate::text::{AnnotatedSentence, Annotator, Input, Segmenter, Sentence};

/// The features that the evaluator compares. It leaves out those of single languages.
const UNIVERSAL_FEATURES: [&str; 21] = [
    "Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender",
    "Mood", "NumType", "Number", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex",
    "Tense", "VerbForm", "Voice",
];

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
    /// How many of those that match have the corpus's lemma, if the segmenter has learned lemmas.
    pub correct_lemmas: Option<usize>,
    /// How many have the corpus's XPOS, if the segmenter has learned any.
    pub correct_xpos: Option<usize>,
    /// How many have the corpus's universal features, if the segmenter has learned FEATS.
    pub correct_feats: Option<usize>,
    /// The F1 of whole sentences, if they were found in running text.
    pub sentence_f1: Option<f64>,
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
        self.f1_of(self.correct_tags)
    }

    /// The F1 of words with their lemmas.
    pub fn lemma_f1(&self) -> Option<f64> {
        self.f1_of(self.correct_lemmas)
    }

    /// The F1 of words with their XPOS.
    pub fn xpos_f1(&self) -> Option<f64> {
        self.f1_of(self.correct_xpos)
    }

    /// The F1 of words with their universal features.
    pub fn feats_f1(&self) -> Option<f64> {
        self.f1_of(self.correct_feats)
    }

    fn f1_of(&self, correct: Option<usize>) -> Option<f64> {
        Some(share(2 * correct?, self.gold_words + self.predicted_words))
    }

    /// Counts a word that was cut rightly.
    fn count(&mut self, gold: &PlacedWord, predicted: &PlacedWord) {
        self.correct += 1;
        if let Some(count) = &mut self.correct_tags {
            *count += usize::from(gold.tag == predicted.tag);
        }
        let [lemmas, xpos, feats] =
            [0, 1, 2].map(|at| gold.analysis[at].zip(predicted.analysis[at]));
        if let Some((gold, predicted)) = lemmas {
            *self.correct_lemmas.get_or_insert(0) += usize::from(gold == predicted || gold == "_");
        }
        if let Some((gold, predicted)) = xpos {
            *self.correct_xpos.get_or_insert(0) += usize::from(gold == predicted);
        }
        if let Some((gold, predicted)) = feats {
            let is_right = universal(gold) == universal(predicted);
            *self.correct_feats.get_or_insert(0) += usize::from(is_right);
        }
    }
}

impl Segmenter {
    /// Cuts the [text](Sentence::text) of `gold`, and compares all that it has learned with the corpus, as
    /// the evaluator of Universal Dependencies does. If it has learned sentences and `gold` is from
    /// CoNLL-U, it is given whole paragraphs, and otherwise a sentence at a time.
    pub fn evaluate<'a>(
        &self,
        gold: impl IntoIterator<Item = &'a Sentence>,
    ) -> Result<SegmenterReport> {
        let gold = Vec::from_iter(gold);
        let is_running = self.has_learned_sentences()
            && gold.iter().all(|sentence| sentence.placement.is_some());
        let has_tags =
            self.has_tags() && gold.iter().all(|sentence| sentence.check_tagged().is_ok());
        let morphology = self
            .morphology()?
            .filter(|_| gold.iter().all(|sentence| sentence.analysis(0).is_some()));
        let mut report =
            SegmenterReport { correct_tags: has_tags.then_some(0), ..SegmenterReport::default() };
        let mut annotator = Annotator::new(self).with_lemmas()?;
        let mut predicted_sentences = 0;
        let mut correct_sentences = 0;
        let passages =
            if is_running { Vec::from_iter(paragraphs(&gold)) } else { gold.chunks(1).collect() };
        for passage in passages {
            let (text, starts) = running_text(passage);
            let mut words = Vec::new();
            let mut sentences: Vec<Range<usize>> = Vec::new();
            for (sentence, start) in passage.iter().zip(starts) {
                let first = words.len();
                words.extend(PlacedWord::all_of(sentence, start));
                if let Some((first, last)) = words.get(first).zip(words.last()) {
                    sentences.push(first.span.start..last.span.end);
                }
            }
            let input = if is_running { Input::document(&text) } else { Input::line(&text) };
            let found: Vec<_> = annotator.annotate(input).collect::<Result<_>>()?;
            predicted_sentences += found.len();
            for range in found.iter().map(AnnotatedSentence::range) {
                let at = sentences.binary_search_by_key(&range.start, |gold| gold.start);
                correct_sentences += usize::from(at.is_ok_and(|at| sentences[at] == range));
            }
            let tokens = found.iter().flat_map(AnnotatedSentence::tokens);
            let predicted =
                Vec::from_iter(tokens.flat_map(|token| PlacedWord::of_token(token, morphology)));
            report.gold_words += words.len();
            report.predicted_words += predicted.len();
            align(&words, &predicted, |gold, predicted| report.count(gold, predicted))?;
        }
        check_not_empty(report.gold_words)?;
        report.sentence_f1 =
            is_running.then(|| share(2 * correct_sentences, gold.len() + predicted_sentences));
        Ok(report)
    }
}

/// The universal features among `feats`, sorted.
fn universal(feats: &str) -> Vec<&str> {
    let is_universal = |feature: &&str| {
        feature.split('=').next().is_some_and(|name| UNIVERSAL_FEATURES.contains(&name))
    };
    let mut features = Vec::from_iter(feats.split('|').filter(is_universal));
    features.sort_unstable();
    features
}
