//! Scoring the labels of a chunk. Weights are merged at loading, so that one look-up for a unit and one
//! for a pair give their contributions to all the units around them.

use std::ops::Range;

use super::features::{CONTEXTS, KIND_GRAMS, Name, contexts, kind_gram};
use super::keys::{Chunk, Keys, Unit};
use super::label_scores::{LabelScores, word_ends};
use super::trie::{BANDS, Cover, MAX_WORD_UNITS, Node, Trie};
use super::units::{Kind, Rules};
use crate::error::{Result, error};
use crate::text::linear::Weights;

/// The latest version of a segmenter's file. Every version up to it loads.
pub(crate) const SEGMENTER_VERSION: u64 = 4;

/// Scale factor from summed weights to log odds. It also tempers the overconfidence of margin training.
/// It has few binary digits, so the decoder's sums and ties are exact.
const SCALE: f64 = 91.0 / 16384.0;

pub(crate) struct Scorer {
    keys: Keys,
    trie: Trie,
    /// By key, then by slot.
    of_units: Vec<[LabelScores; 3]>,
    of_kinds: Vec<[LabelScores; 3]>,
    of_contexts: Box<[LabelScores; CONTEXTS]>,
}

/// The buffers of scoring.
#[derive(Clone, Debug, Default)]
pub(super) struct Scoring {
    chunk: Chunk,
    pairs: Vec<Node>,
    covers: Vec<Cover>,
    /// For each unit, with the edges.
    scores: Vec<LabelScores>,
    choices: Vec<u8>,
    ends: Vec<usize>,
}

impl Scorer {
    pub fn new(file: &Parameters) -> Result<Self> {
        file.weights.check_classes(4)?;
        if file.listed.len() > BANDS.into() {
            return Err(error!(InvalidModel, "listed: there are at most {BANDS} bands"));
        }
        let (mut keys, mut trie) = (Keys::new(file.units.clone()), Trie::default());
        let (mut of_units, mut of_kinds) =
            (Vec::new(), vec![<[LabelScores; 3]>::default(); KIND_GRAMS]);
        let mut of_contexts = Box::new([LabelScores::default(); CONTEXTS]);
        for (name, row) in file.weights.iter() {
            let mut weights = [0; 4];
            row.iter().for_each(|&(label, weight)| weights[usize::from(label)] = weight);
            let labels = LabelScores::of(weights);
            match Name::parse(name) {
                Some(Name::Unit { slot, key }) => {
                    let key = keys.intern(key) as usize;
                    of_units.resize(keys.len(), <[LabelScores; 3]>::default());
                    of_units[key][slot] = labels;
                }
                Some(Name::Pair { slot, keys: pair }) => {
                    let pair = pair.map(|key| keys.intern(key));
                    trie.update(pair.into_iter(), |node| node.weights[slot] = labels);
                }
                Some(Name::Kinds { slot, gram }) => of_kinds[gram][slot] = labels,
                Some(Name::Context(context)) => of_contexts[context] = labels,
                None => return Err(error!(InvalidModel, "weights: {name:?} is not a feature")),
            }
        }
        let mut chunk = Chunk::default();
        for word in file.words.split_whitespace() {
            keys.learn(word, 0..word.len(), &mut chunk);
            if chunk.inner().len() <= MAX_WORD_UNITS {
                trie.update(chunk.inner().iter().map(|unit| unit.key), |node| {
                    node.is_in_corpus = true
                });
            }
        }
        add_list(&file.listed, &mut keys, &mut trie);
        of_units.resize(keys.len(), Default::default());
        keys.shrink();
        Ok(Self { keys, trie, of_units, of_kinds, of_contexts })
    }

    /// Calls `each` with the offset and the scores of every unit of `parts`, which are adjacent.
    #[inline]
    pub(super) fn score(
        &self,
        text: &str,
        parts: impl Iterator<Item = Range<usize>>,
        scoring: &mut Scoring,
        mut each: impl FnMut(usize, [f64; 4]),
    ) {
        self.keys.read(text, parts, &mut scoring.chunk);
        self.score_chunk(scoring);
        for (&offset, labels) in scoring.chunk.offsets.iter().zip(&scoring.scores[1..]) {
            each(offset, labels.weights().map(|weight| SCALE * weight as f64));
        }
    }

    /// Calls `each` with the bytes of every word of a stretch without white space.
    #[inline]
    pub(super) fn cut(
        &self,
        text: &str,
        bytes: Range<usize>,
        scoring: &mut Scoring,
        mut each: impl FnMut(Range<usize>),
    ) {
        self.keys.read(text, [bytes.clone()].into_iter(), &mut scoring.chunk);
        self.score_chunk(scoring);
        let Scoring { chunk, scores, choices, ends, .. } = scoring;
        word_ends(&scores[1..scores.len() - 1], choices, ends);
        let mut start = bytes.start;
        for &last in ends.iter().rev() {
            let end = chunk.offsets.get(last + 1).map_or(bytes.end, |&next| next);
            each(std::mem::replace(&mut start, end)..end);
        }
    }

    #[inline(never)]
    fn score_chunk(&self, Scoring { chunk, pairs, covers, scores, .. }: &mut Scoring) {
        let (units, is_address, has_list) =
            (&chunk.units[..], chunk.is_address, self.trie.has_list);
        scores.clear();
        scores.resize(units.len(), LabelScores::ALONE);
        if units.len() <= 3 {
            return;
        }
        self.trie.find(units, |node| node.is_in_corpus, pairs, covers);
        let of_unit = |unit: Unit| self.of_units[unit.key as usize];
        // The n-gram weights summed so far for this unit and for the next.
        let (edge, first) = (of_unit(units[0]), of_unit(units[1]));
        let mut here = edge[2].plus(first[1]).plus(pairs[0].weights[1]);
        let mut next = first[2];
        let mut before = LabelScores::default();
        let windows = units.windows(3).zip(covers.windows(3)).zip(&pairs[1..]);
        for (at, ((near, covers), pair)) in (1..).zip(windows) {
            let (right, kinds) =
                (of_unit(near[2]), self.of_kinds[kind_gram([near[0], near[1], near[2]])]);
            scores[at - 1] = before.plus(kinds[0]);
            before = here.plus(right[0]).plus(pair.weights[0]).plus(kinds[1]);
            contexts(near, covers, is_address, has_list, |context| {
                before = before.plus(self.of_contexts[context])
            });
            (here, next) = (next.plus(right[1]).plus(pair.weights[1]).plus(kinds[2]), right[2]);
        }
        scores[units.len() - 2] = before;
        for (score, unit) in scores.iter_mut().zip(units) {
            *score = if unit.kind == Kind::Alone { LabelScores::ALONE } else { *score };
        }
    }
}

/// Adds the words of a word list, by frequency band.
pub(super) fn add_list(bands: &[String], keys: &mut Keys, trie: &mut Trie) {
    let mut chunk = Chunk::default();
    for (band, words) in (1..).zip(bands) {
        for word in words.split_whitespace() {
            keys.learn(word, 0..word.len(), &mut chunk);
            trie.add_listed(chunk.inner(), band);
        }
    }
}

#[derive(Clone)]
pub(crate) struct Parameters {
    /// The version of the file that holds them.
    pub version: u64,
    pub units: Rules,
    /// The words of the corpus that have several units, with spaces between them.
    pub words: String,
    /// The words of each band of a word list in the same way, from the rarest band up.
    pub listed: Vec<String>,
    /// The classes are B, M, E and S, in that order.
    pub weights: Weights,
}
