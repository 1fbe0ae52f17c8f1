//! The run-time form of a trained segmenter. Its weights are merged at loading, so that one lookup
//! for a unit and one for a pair give their say on all the units around them.

use std::ops::Range;

use super::features::{FACTS, KIND_GRAMS, Name, SLOTS, facts, kind_gram};
use super::file::SegmenterFile;
use super::keys::{Chunk, Keys};
use super::trie::{BANDS, Cover, LONGEST, Node, Trie};
use super::units::{ALONE, Kind};
use crate::error::{Result, error};
use crate::text::linear::UNIT;

/// Training with a margin makes scores too sure. Divided by this, they are log odds.
const TEMPERATURE: f32 = 1.8;

/// Weights for B, M, E and S.
type Places = [i16; 4];

/// A gram's weights for each of its slots.
type Window = [Places; SLOTS];

pub(super) struct Scorer {
    keys: Keys,
    trie: Trie,
    has_list: bool,
    /// By key.
    of_units: Vec<Window>,
    /// By [`Node::window`]. The first is empty.
    of_pairs: Vec<Window>,
    of_kinds: Vec<Window>,
    of_facts: Box<[Places; FACTS]>,
}

/// The buffers of scoring.
#[derive(Clone, Debug, Default)]
pub(in crate::text::segmenter) struct Scratch {
    chunk: Chunk,
    pairs: Vec<Node>,
    covers: Vec<Cover>,
    /// For each unit, the sum of the grams that start there.
    windows: Vec<Window>,
}

impl Scorer {
    pub fn new(file: &SegmenterFile) -> Result<Self> {
        file.weights.check_classes(4)?;
        if file.listed.len() > BANDS.into() {
            return Err(error!(InvalidModel, "listed: there are at most {BANDS} bands"));
        }
        let (mut keys, mut trie) = (Keys::new(file.units.clone()), Trie::default());
        let (mut of_units, mut of_pairs) = (Vec::new(), vec![Window::default()]);
        let (mut of_kinds, mut of_facts) =
            (vec![Window::default(); KIND_GRAMS], Box::new([[0; 4]; FACTS]));
        for (name, weights) in file.weights.iter() {
            let places: &mut Places = match Name::parse(name) {
                Some(Name::Unit { slot, key }) => {
                    let key = keys.intern(key) as usize;
                    of_units.resize(keys.len(), Window::default());
                    &mut of_units[key][slot]
                }
                Some(Name::Pair { slot, keys: pair }) => {
                    let next = of_pairs.len() as u32;
                    let pair = trie.update(pair.map(|key| keys.intern(key)).into_iter(), |node| {
                        node.window = if node.window == 0 { next } else { node.window };
                    });
                    of_pairs.extend((pair.window == next).then(Window::default));
                    &mut of_pairs[pair.window as usize][slot]
                }
                Some(Name::Kinds { slot, gram }) => &mut of_kinds[gram][slot],
                Some(Name::Fact(fact)) => &mut of_facts[fact],
                None => return Err(error!(InvalidModel, "weights: {name:?} is not a feature")),
            };
            weights.iter().for_each(|&(place, weight)| places[usize::from(place)] = weight);
        }
        let mut chunk = Chunk::default();
        for word in file.words.split_whitespace() {
            keys.learn(word, 0..word.len(), &mut chunk);
            if chunk.inner().len() <= LONGEST {
                trie.update(chunk.inner().iter().map(|unit| unit.key), |node| {
                    node.is_in_corpus = true
                });
            }
        }
        add_list(&file.listed, &mut keys, &mut trie);
        of_units.resize(keys.len(), Window::default());
        let has_list = !file.listed.is_empty();
        Ok(Self { keys, trie, has_list, of_units, of_pairs, of_kinds, of_facts })
    }

    /// Calls `each` with the offset and the scores of every unit of `parts`, which are adjacent.
    #[inline]
    pub fn score(
        &self,
        text: &str,
        parts: impl Iterator<Item = Range<usize>>,
        scratch: &mut Scratch,
        mut each: impl FnMut(usize, [f64; 4]),
    ) {
        self.keys.read(text, parts, &mut scratch.chunk);
        if let [offset] = scratch.chunk.offsets[..] {
            return each(offset, ALONE);
        }
        self.look_up(scratch);
        let Scratch { chunk, covers, windows, .. } = scratch;
        let scale = 1.0 / f64::from(UNIT * TEMPERATURE);
        for (at, (&offset, near)) in (1..).zip(chunk.offsets.iter().zip(windows.windows(SLOTS))) {
            let mut sums = add(add(near[0][3], near[1][2]), add(near[2][1], near[3][0]));
            facts(chunk, covers, at, self.has_list, |fact| sums = add(sums, self.of_facts[fact]));
            let is_alone = chunk.units[at].kind == Kind::Alone;
            each(offset, if is_alone { ALONE } else { sums.map(|sum| scale * f64::from(sum)) });
        }
    }

    #[inline(never)]
    fn look_up(&self, Scratch { chunk, pairs, covers, windows }: &mut Scratch) {
        let units = &chunk.units[..];
        self.trie.find(units, |node| node.is_in_corpus, pairs, covers);
        // An empty window comes first, so that the first unit has as many before it as the rest.
        windows.clear();
        windows.push(Window::default());
        windows.extend(units.iter().map(|unit| self.of_units[unit.key as usize]));
        for (window, pair) in windows[1..].iter_mut().zip(pairs) {
            add_window(window, &self.of_pairs[pair.window as usize]);
        }
        for (window, gram) in windows[1..].iter_mut().zip(units.windows(3)) {
            add_window(window, &self.of_kinds[kind_gram([gram[0], gram[1], gram[2]])]);
        }
    }
}

/// Adds the words of each band of a list.
pub(super) fn add_list(bands: &[String], keys: &mut Keys, trie: &mut Trie) {
    let mut chunk = Chunk::default();
    for (band, words) in (1..).zip(bands) {
        for word in words.split_whitespace() {
            keys.learn(word, 0..word.len(), &mut chunk);
            trie.add_listed(chunk.inner(), band);
        }
    }
}

#[inline(always)]
fn add(a: Places, b: Places) -> Places {
    std::array::from_fn(|place| a[place].saturating_add(b[place]))
}

#[inline(always)]
fn add_window(sums: &mut Window, window: &Window) {
    let pairs = sums.as_flattened_mut().iter_mut().zip(window.as_flattened());
    pairs.for_each(|(sum, &weight)| *sum = sum.saturating_add(weight));
}
