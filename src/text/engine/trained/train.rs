//! Learning where words end, from a corpus and perhaps a word list.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::cut::{Cut, attach_marks, joining_marks};
use super::features::add_features;
use super::keys::{Chunk, Keys};
use super::scorer::{Parameters, add_list};
use super::trie::{BANDS, MAX_WORD_UNITS, Node, Trie};
use super::units::{Kind, Rules};
use crate::error::{Result, error};
use crate::memory;
use crate::text::corpus::{Sentence, paragraphs, without_copies};
use crate::text::fold::fold_word;
use crate::text::linear::{Chain, Class, Examples, OnProgress, Schedule};
use crate::text::scan::Bmes;
use crate::text::scan::script_name;

/// A script is cut anywhere if more than one word in this many starts inside a run of its letters.
const SPLIT_ONE_IN: usize = 50;
/// Compounds are split if more than one word in this many starts inside one, and at least
/// `LEAST_COMPOUNDS` do.
const COMPOUND_ONE_IN: usize = 2000;
const LEAST_COMPOUNDS: usize = 10;

/// The file version that has all of the engine's own fields. A tagger beside it needs a later one.
const ENGINE_VERSION: u64 = 3;

/// The share of training time that feature extraction takes.
const EXTRACTION_SHARE: f64 = 0.4;

/// A large corpus can spare its rarest features, and needs fewer epochs.
fn schedule(corpus: &[Cut]) -> Schedule {
    let is_large = corpus.iter().map(|cut| cut.starts.len()).sum::<usize>() > 400_000;
    Schedule {
        epochs: if is_large { 8 } else { 10 },
        rate: 0.2,
        damping: 0.5,
        margin: 2.0,
        dropout: 0.0,
        least_uses: if is_large { 2 } else { 1 },
        least_new_error: 0.1,
        least_weight: 0.05,
    }
}

/// The passage that a sentence is held out with. Neighbouring sentences share rare words, so holding
/// out one sentence alone would make known words look more reliable than they are on new text.
fn passage_of(sentence: usize, corpus: &[Cut]) -> usize {
    sentence / (corpus.len() / 20).clamp(1, 20)
}

/// A word of a list, with its frequency if that is known.
type Listed<'a> = (&'a str, Option<u64>);

impl Rules {
    fn learn(corpus: &[Cut]) -> Self {
        let words: usize = corpus.iter().map(|cut| cut.starts.len()).sum();
        let inner_starts = |rules: &Rules| {
            let mut by_script = BTreeMap::new();
            let mut count = |first: char, _| {
                let script = first.is_alphabetic().then(|| script_name(first));
                *by_script.entry(script).or_insert(0_usize) += 1;
            };
            corpus.iter().for_each(|cut| cut.starts_inside_units(rules, &mut count));
            by_script
        };
        let mut rules = Rules {
            splits_compounds: true,
            folds_quotes: true,
            splits_number_lists: true,
            ..Rules::default()
        };
        let often = inner_starts(&rules).into_iter().filter(|(_, n)| n * SPLIT_ONE_IN > words);
        rules.split_scripts = often.filter_map(|(script, _)| Some(script?.into())).collect();
        let [whole, split] = [false, true].map(|splits_compounds| {
            inner_starts(&Rules { splits_compounds, ..rules.clone() }).values().sum::<usize>()
        });
        let compounds = whole.saturating_sub(split);
        rules.splits_compounds =
            compounds >= LEAST_COMPOUNDS && compounds * COMPOUND_ONE_IN > words;
        rules.joining_marks = Some(joining_marks(corpus, &rules));
        rules
    }
}

/// A training corpus, with the rules for units that were learned from it.
pub(crate) struct Cuts<'a> {
    sentences: Vec<&'a Sentence>,
    cuts: Vec<Cut<'a>>,
    /// For each sentence, the first character of the next, if that follows after a space.
    next_starts: Vec<Option<char>>,
    units: Rules,
}

impl<'a> Cuts<'a> {
    pub fn of_words(corpus: &[&'a Sentence]) -> Result<Self> {
        Self::new(corpus, Cut::of_words)
    }

    /// A multiword token counts as one word.
    pub fn of_tokens(corpus: &[&'a Sentence]) -> Result<Self> {
        Self::new(corpus, Cut::of_tokens)
    }

    fn new(corpus: &[&'a Sentence], cut: fn(&'a Sentence) -> Cut<'a>) -> Result<Self> {
        check_memory(corpus)?;
        let sentences = without_copies(corpus)?;
        let cuts: Vec<Cut> = sentences.iter().map(|sentence| cut(sentence)).collect();
        let pairs = paragraphs(corpus).flat_map(|paragraph| paragraph.windows(2));
        let spaced =
            pairs.filter(|pair| pair[0].placement.is_some_and(|placement| !placement.touches_next));
        let next: HashMap<&str, char> = spaced
            .filter_map(|pair| Some((pair[0].text(), pair[1].text().chars().next()?)))
            .collect();
        let next_starts =
            sentences.iter().map(|sentence| next.get(sentence.text()).copied()).collect();
        Ok(Self { units: Rules::learn(&cuts), sentences, cuts, next_starts })
    }

    /// Each sentence, with the starts of the words that no cut can reach, as they lie inside a unit.
    pub fn missed(&self) -> impl Iterator<Item = (&'a Sentence, Vec<usize>)> {
        self.sentences.iter().zip(&self.cuts).map(|(&sentence, cut)| {
            let mut starts = Vec::new();
            cut.starts_inside_units(&self.units, |_, start| starts.push(start));
            (sentence, starts)
        })
    }

    pub fn learn(self, list: &[Listed], progress: &mut OnProgress) -> Result<Parameters> {
        let Self { mut cuts, units, next_starts, .. } = self;
        attach_marks(&mut cuts);
        let corpus = &cuts;
        if corpus.iter().all(|cut| cut.chunks().next().is_none()) {
            return Err(error!(
                InvalidInput,
                "there is nothing to train on: the corpus has no words"
            ));
        }
        let (mut keys, mut trie, listed) = (Keys::new(units.clone()), Trie::default(), bands(list));
        add_list(&listed, &mut keys, &mut trie);
        let (words, only_in) = add_corpus(corpus, &mut keys, &mut trie);

        let mut examples = Examples::default();
        let (mut chunk, mut pairs, mut covers) = (Chunk::default(), Vec::new(), Vec::new());
        let any_label = Bmes::ALL.map(|label| (label as Class, 0.0));
        for (sentence, cut) in corpus.iter().enumerate() {
            if sentence % 256 == 0 {
                progress(EXTRACTION_SHARE * sentence as f64 / corpus.len() as f64)?;
            }
            // A passage's own words are held out, or the model would learn that every word is known.
            let is_known = |node: &Node| {
                only_in.get(&node.id).is_some_and(|&s| s != Some(passage_of(sentence, corpus)))
            };
            // Without this, a full stop before a small letter would always seem an abbreviation's.
            let text = next_starts[sentence]
                .map_or(cut.text.clone(), |next| format!("{} {next}", cut.text).into());
            for bytes in cut.chunks() {
                keys.read(&text, [bytes].into_iter(), &mut chunk);
                if chunk.offsets.len() == 1 {
                    continue;
                }
                trie.find(&chunk.units, is_known, &mut pairs, &mut covers);
                for (at, label) in (1..).zip(cut.labels(&chunk)) {
                    if chunk.units[at].kind == Kind::Alone {
                        examples.end_position(label as Class, [(label as Class, 0.0)])?;
                        continue;
                    }
                    add_features(&keys, (&chunk, &covers), at, trie.has_list, &mut examples);
                    examples.end_position(label as Class, any_label)?;
                }
                examples.end_sequence();
            }
        }
        let fitting = &mut |done| progress(EXTRACTION_SHARE + (1.0 - EXTRACTION_SHARE) * done);
        let weights = examples.fit(legal_chain(), schedule(corpus), fitting)?.weights;
        Ok(Parameters { version: ENGINE_VERSION, units, words, listed, weights })
    }
}

/// Checks that there is memory for the corpus, before any example is made.
fn check_memory(corpus: &[&Sentence]) -> Result<()> {
    let longest = corpus.iter().map(|sentence| sentence.text().len()).max().unwrap_or_default();
    let cuts: usize = corpus.iter().map(|sentence| 160 + 48 * sentence.words().len()).sum();
    memory::check((cuts + 48 * longest) as u64)
}

/// Every legal transition is as good as another, so the decoder is the same for every segmenter.
fn legal_chain() -> Chain {
    let is_legal =
        |from, to| Bmes::is_legal(Bmes::ALL.get(from).copied(), Bmes::ALL.get(to).copied());
    Chain::new((0..4).collect(), 4, is_legal).without_weights()
}

/// Adds the corpus's words to the trie. Returns them, and for each node the one passage that has it, or
/// `None` if several do.
fn add_corpus(
    corpus: &[Cut],
    keys: &mut Keys,
    trie: &mut Trie,
) -> (String, HashMap<u32, Option<usize>>) {
    let (mut words, mut only_in, mut chunk) = (Vec::new(), HashMap::default(), Chunk::default());
    for (sentence, cut) in corpus.iter().enumerate() {
        let passage = passage_of(sentence, corpus);
        for bytes in cut.chunks() {
            keys.learn(&cut.text, bytes.clone(), &mut chunk);
            let mut end = 0;
            for len in cut.labels(&chunk).split_inclusive(|label| label.closes()).map(<[_]>::len) {
                end += len;
                if !(2..=MAX_WORD_UNITS).contains(&len) {
                    continue;
                }
                let node =
                    trie.update(chunk.inner()[end - len..end].iter().map(|unit| unit.key), |_| {});
                let first = only_in.entry(node.id).or_insert_with(|| {
                    let last_byte = chunk.offsets.get(end).map_or(bytes.end, |&offset| offset);
                    words.push(&cut.text[chunk.offsets[end - len]..last_byte]);
                    Some(passage)
                });
                *first = first.filter(|&first| first == passage);
            }
        }
    }
    (words.join(" "), only_in)
}

/// Divides a list by rank, so that the scale of its frequencies does not matter. Each band has
/// about a quarter as many words as the one below it, and equal frequencies share a band.
fn bands(list: &[Listed]) -> Vec<String> {
    let frequency = |entry: &Listed| entry.1.unwrap_or(0);
    let mut frequencies: Vec<u64> = list.iter().map(frequency).collect();
    frequencies.sort_unstable_by(|a, b| b.cmp(a));
    let mut bands = vec![String::new(); if list.is_empty() { 0 } else { BANDS.into() }];
    for entry in list {
        let word = fold_word(entry.0);
        if word.contains(char::is_whitespace) {
            continue;
        }
        let rank = frequencies.partition_point(|&other| other >= frequency(entry));
        let words = &mut bands[(list.len() / rank).ilog(4).min(u32::from(BANDS) - 1) as usize];
        words.extend([if words.is_empty() { "" } else { " " }, &word]);
    }
    bands
}
