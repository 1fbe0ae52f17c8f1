//! A trained segmenter: each unit's place in its word is scored from the units around it, and the
//! decoder finds the best legal sequence of places.

mod features;
mod vocabulary;

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use self::features::{Unit, describe, script_name};
use self::vocabulary::Vocabulary;
use super::marks::Text;
use super::roles::Bmes;
use super::rules::unspaced_chunks;
use super::run::Run;
use crate::dense::{Hmm, State};
use crate::error::{Result, error};
use crate::format::document::{self, Version};
use crate::score::{MIN_FLOAT, Scale};
use crate::text::Sentence;
use crate::text::linear::{Classifier, Coverage, Schedule, TrainingSet, WeightTable};

/// A script is cut inside its Unicode words if more than one word in this many starts there.
const SPLIT_ONE_IN: usize = 50;

/// Each boundary is scored twice, by the unit on either side.
const SCORE_WEIGHT: f64 = 0.5;

const SCHEDULE: Schedule = Schedule { epochs: 10, rate: 0.3, damping: 0.5, decay: 0.1 };

#[derive(Clone, Debug)]
pub(super) struct Trained {
    /// The scripts whose Unicode words the corpus cuts into. Any other's are units, and stay whole.
    split_scripts: Vec<String>,
    vocabulary: Vocabulary,
    classifier: Classifier,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Segmenter", deny_unknown_fields)]
struct SegmenterFile {
    version: Version,
    split_scripts: Vec<String>,
    words: Vec<Box<str>>,
    /// The classes are B, M, E and S, in that order.
    weights: WeightTable,
}

/// The four places, with every legal move equally good and the rest impossible.
pub(super) fn legal_moves() -> Result<Hmm> {
    let states = |wanted: fn(Bmes) -> bool| {
        Bmes::ALL
            .into_iter()
            .filter(move |&place| wanted(place))
            .map(|place| (State::new(place as usize), 0.0))
    };
    let builder =
        Hmm::builder(4, 0).scale(Scale::Log).start(states(Bmes::opens)).end(states(Bmes::closes));
    let with_moves = Bmes::ALL.into_iter().fold(builder, |builder, from| {
        let to = states(if from.closes() { Bmes::opens } else { |place| !place.opens() });
        builder.transition(State::new(from as usize), to)
    });
    with_moves.build()
}

impl Trained {
    pub fn learn(corpus: &[&Sentence]) -> Result<Self> {
        let split_scripts = split_scripts(corpus);
        let mut trained = Self {
            split_scripts,
            vocabulary: Vocabulary::default(),
            classifier: Classifier::default(),
        };
        let chunks: Vec<Vec<Chunk>> =
            corpus.iter().map(|sentence| trained.chunks(sentence)).collect();
        if chunks.iter().all(Vec::is_empty) {
            return Err(error!(
                InvalidInput,
                "there is nothing to train on: the corpus has no words"
            ));
        }
        trained.vocabulary = chunks.iter().flatten().flat_map(Chunk::words).collect();

        let mut examples = TrainingSet::new(Bmes::ALL.len(), Coverage::EveryClass);
        for sentence in &chunks {
            // A sentence's own words are left out, or known words would seem never to fail.
            let own: Vocabulary = sentence.iter().flat_map(Chunk::words).collect();
            for Chunk { units, places } in sentence {
                let known = trained.vocabulary.find(units, |word| own.count(word));
                for (at, &place) in places.iter().enumerate() {
                    describe(units, at, known[at], examples.example([(place as u16, 1.0)]));
                }
            }
        }
        trained.classifier = examples.fit(SCHEDULE);
        Ok(trained)
    }

    fn chunks<'t>(&self, sentence: &'t Sentence) -> Vec<Chunk<'t>> {
        let (text, mut offsets) = (Text::new(sentence.text()), Vec::new());
        let label = |bytes| {
            let units = self.units(&text, bytes, &mut offsets);
            let is_edge =
                |at: usize| at == 0 || at == units.len() || starts_word(sentence, offsets[at]);
            let places =
                (0..units.len()).map(|at| Bmes::new(is_edge(at), is_edge(at + 1))).collect();
            Chunk { units, places }
        };
        unspaced_chunks(text.text, 0..text.text.len()).map(label).collect()
    }

    /// Makes `run` of a chunk without white space.
    pub fn fill(&self, text: &Text, chunk: Range<usize>, run: &mut Run) {
        run.clear();
        let mut offsets = Vec::new();
        let units = self.units(text, chunk.clone(), &mut offsets);
        let mut scores = [0.0; 4];
        for (at, known) in self.vocabulary.find(&units, |_| 0).into_iter().enumerate() {
            self.classifier.predict(&mut scores, |features| describe(&units, at, known, features));
            run.push_scored(offsets[at], &scores.map(|p| (SCORE_WEIGHT * p.ln()).max(MIN_FLOAT)));
        }
        run.end_at(chunk.end);
    }

    fn units<'t>(
        &self,
        text: &Text<'t, '_>,
        chunk: Range<usize>,
        offsets: &mut Vec<usize>,
    ) -> Vec<Unit<'t>> {
        offsets.clear();
        for part in text.parts(chunk.clone()) {
            for (at, word) in text.text[part.clone()].split_word_bound_indices() {
                if self.split_scripts.iter().any(|script| script == script_name(word)) {
                    offsets.extend(
                        word.grapheme_indices(true).map(|(inner, _)| part.start + at + inner),
                    );
                } else {
                    offsets.push(part.start + at);
                }
            }
        }
        offsets.push(chunk.end);
        offsets
            .windows(2)
            .map(|edges| Unit::new(&text.text[edges[0]..edges[1]], &self.split_scripts))
            .collect()
    }

    pub fn from_ron(text: &str) -> Result<Self> {
        let SegmenterFile { split_scripts, words, weights, .. } =
            document::parse(text, "Segmenter", PhantomData)?;
        Ok(Self {
            split_scripts,
            vocabulary: words.into_iter().collect(),
            classifier: Classifier::from_table(weights, Bmes::ALL.len())?,
        })
    }

    pub fn to_ron(&self) -> Result<String> {
        let (split_scripts, weights) = (self.split_scripts.clone(), self.classifier.to_table());
        document::print(&SegmenterFile {
            version: Version,
            split_scripts,
            words: self.vocabulary.words().map(Into::into).collect(),
            weights,
        })
    }
}

/// A stretch of a training sentence without white space.
struct Chunk<'t> {
    units: Vec<Unit<'t>>,
    places: Vec<Bmes>,
}

impl Chunk<'_> {
    fn words(&self) -> impl Iterator<Item = Box<str>> {
        let mut units = self.units.iter();
        let lengths = self.places.split_inclusive(|place| place.closes()).map(<[_]>::len);
        lengths.filter_map(move |len| {
            let word: String = units.by_ref().take(len).map(|unit| &*unit.key).collect();
            vocabulary::LENGTHS.contains(&len).then(|| word.into())
        })
    }
}

fn starts_word(sentence: &Sentence, offset: usize) -> bool {
    sentence.spans().binary_search_by_key(&offset, |word| word.start).is_ok()
}

fn split_scripts(corpus: &[&Sentence]) -> Vec<String> {
    let mut inner_starts = BTreeMap::new();
    for sentence in corpus {
        for (at, word) in sentence.text().split_word_bound_indices() {
            let inner =
                word.char_indices().skip(1).filter(|&(inner, _)| starts_word(sentence, at + inner));
            *inner_starts.entry(script_name(word)).or_insert(0) += inner.count();
        }
    }
    let words: usize = corpus.iter().map(|sentence| sentence.words().len()).sum();
    inner_starts
        .into_iter()
        .filter(|&(_, count)| count * SPLIT_ONE_IN > words)
        .map(|(script, _)| script.into())
        .collect()
}
