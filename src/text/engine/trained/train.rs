//! Learning where words end, from a corpus and perhaps a word list.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use foldhash::HashMap;

use super::features::add_features;
use super::keys::{Chunk, Keys};
use super::scorer::{Parameters, add_list};
use super::trie::{BANDS, MAX_WORD_UNITS, Node, Trie};
use super::units::{Kind, Rules, is_mark};
use crate::error::{Result, error};
use crate::memory;
use crate::text::corpus::{Sentence, Spacing, paragraphs, without_copies};
use crate::text::fold::fold_word;
use crate::text::linear::{Chain, Class, Examples, OnProgress, Schedule};
use crate::text::scan::{Bmes, script_name};

/// A script is cut anywhere if more than one word in this many starts inside a run of its letters.
const SPLIT_ONE_IN: usize = 50;
/// Compounds are split if more than one word in this many starts inside one, and at least
/// `MIN_COMPOUNDS` do.
const COMPOUND_ONE_IN: usize = 2000;
const MIN_COMPOUNDS: usize = 10;

/// The file version that has all of the engine's own fields. A tagger beside it needs a later one.
const ENGINE_VERSION: u64 = 3;

/// The share of training time that feature extraction takes.
const EXTRACTION_SHARE: f64 = 0.4;

/// A large corpus can spare its rarest features, and needs fewer epochs.
fn schedule(corpus: &[GoldCut]) -> Schedule {
    let is_large = corpus.iter().map(|cut| cut.starts.len()).sum::<usize>() > 400_000;
    Schedule {
        epochs: if is_large { 8 } else { 10 },
        rate: 0.2,
        damping: 0.5,
        margin: 2.0,
        dropout: 0.0,
        min_count: if is_large { 2 } else { 1 },
        min_new_gradient: 0.1,
        min_weight: 0.05,
    }
}

/// The passage that a sentence is held out with. Neighbouring sentences share rare words, so holding
/// out one sentence alone would make known words look more reliable than they are on new text.
fn passage_of(sentence: usize, corpus: &[GoldCut]) -> usize {
    sentence / (corpus.len() / 20).clamp(1, 20)
}

/// A word of a list, with its frequency if that is known.
type Listed<'a> = (&'a str, Option<u64>);

impl Rules {
    fn learn(corpus: &[GoldCut]) -> Self {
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
        rules.splits_compounds = compounds >= MIN_COMPOUNDS && compounds * COMPOUND_ONE_IN > words;
        rules.joining_marks = Some(joining_marks(corpus, &rules));
        rules
    }
}

/// A training corpus, with the rules for units that were learned from it.
pub(crate) struct GoldCuts<'a> {
    sentences: Vec<&'a Sentence>,
    cuts: Vec<GoldCut<'a>>,
    /// For each sentence, the first character of the next, if that follows after a space.
    next_starts: Vec<Option<char>>,
    units: Rules,
}

impl<'a> GoldCuts<'a> {
    pub fn of_words(corpus: &[&'a Sentence]) -> Result<Self> {
        Self::new(corpus, GoldCut::of_words)
    }

    /// A multiword token counts as one word.
    pub fn of_tokens(corpus: &[&'a Sentence]) -> Result<Self> {
        Self::new(corpus, GoldCut::of_tokens)
    }

    fn new(corpus: &[&'a Sentence], cut: fn(&'a Sentence) -> GoldCut<'a>) -> Result<Self> {
        check_memory(corpus)?;
        let sentences = without_copies(corpus)?;
        let cuts: Vec<GoldCut> = sentences.iter().map(|sentence| cut(sentence)).collect();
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
    pub fn unreachable_starts(&self) -> impl Iterator<Item = (&'a Sentence, Vec<usize>)> {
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
    corpus: &[GoldCut],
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

/// A sentence's text, and the bytes at which its words start.
struct GoldCut<'a> {
    text: Cow<'a, str>,
    starts: Vec<usize>,
}

impl<'a> GoldCut<'a> {
    fn of_words(sentence: &'a Sentence) -> Self {
        Self {
            text: sentence.text().into(),
            starts: sentence.spans().iter().map(|s| s.start).collect(),
        }
    }

    fn of_tokens(sentence: &'a Sentence) -> Self {
        Self {
            text: sentence.text().into(),
            starts: sentence.tokens().map(|t| t.span.start).collect(),
        }
    }

    fn chunks(&self) -> impl Iterator<Item = Range<usize>> {
        self.text.split_whitespace().map(|chunk| {
            let start = chunk.as_ptr().addr() - self.text.as_ptr().addr();
            start..start + chunk.len()
        })
    }

    /// Each word, with any white space after it.
    fn words(&self) -> impl Iterator<Item = &str> {
        let ends = self.starts.iter().copied().skip(1).chain([self.text.len()]);
        self.starts.iter().zip(ends).map(|(&start, end)| &self.text[start..end])
    }

    /// The gold label of each unit of `chunk`.
    fn labels(&self, chunk: &Chunk) -> Vec<Bmes> {
        let is_edge = |at: usize| {
            chunk.units[at..at + 2].iter().any(|unit| matches!(unit.kind, Kind::Edge | Kind::Alone))
                || self.starts.binary_search(&chunk.offsets[at]).is_ok()
        };
        (0..chunk.offsets.len()).map(|at| Bmes::new(is_edge(at), is_edge(at + 1))).collect()
    }

    /// For each word that starts inside a unit, calls `each` with the unit's first character and
    /// the word's first byte.
    fn starts_inside_units(&self, rules: &Rules, mut each: impl FnMut(char, usize)) {
        let mut starts = self.starts.iter().peekable();
        for Range { mut start, end } in self.chunks() {
            while let Some(first) = self.text[start..end].chars().next() {
                let unit = start..start + rules.unit_at(&self.text[..end], start).0.len();
                let begun = std::iter::from_fn(|| starts.next_if(|&&at| at < unit.end));
                begun.filter(|&&at| at > unit.start).for_each(|&at| each(first, at));
                start = unit.end;
            }
        }
    }
}

/// A mark counts as detached if it follows a space this many times more often than it touches its word.
const DETACHED: isize = 4;

/// The punctuation that the corpus has in words of several units, such as the dot of `etc.`.
fn joining_marks(corpus: &[GoldCut], rules: &Rules) -> String {
    let pieces = corpus.iter().flat_map(GoldCut::words).flat_map(str::split_whitespace);
    let joined = pieces.filter(|word| word.contains(is_mark) && rules.unit_at(word, 0).0 != *word);
    let marks = joined.flat_map(str::chars).filter(|&c| is_mark(c));
    BTreeSet::from_iter(marks).into_iter().collect()
}

/// Removes the space that a tokenised corpus puts beside punctuation, as in `cá , thịt`. Otherwise the
/// model would never see a mark that it has to split off.
fn attach_marks(corpus: &mut [GoldCut]) {
    let mut leads = HashMap::<String, isize>::default();
    for (word, mark) in corpus.iter().flat_map(with_tight_marks) {
        if let Some(mark) = mark {
            let is_spaced = word.ends_with(char::is_whitespace);
            *leads.entry(mark.into()).or_default() += if is_spaced { 1 } else { -DETACHED };
        }
    }
    leads.retain(|_, lead| *lead > 0);
    let is_detached = |mark: Option<&str>| mark.is_some_and(|mark| leads.contains_key(mark));
    for cut in corpus {
        if !with_tight_marks(cut).any(|(_, mark)| is_detached(mark)) {
            continue;
        }
        let mut text = String::new();
        let mut starts = Vec::new();
        for (word, mark) in with_tight_marks(cut) {
            starts.push(text.len());
            text.push_str(if is_detached(mark) { word.trim_end() } else { word });
        }
        *cut = GoldCut { text: text.into(), starts };
    }
}

/// Each word, with the mark that print would attach to it or to the next word, if there is one.
fn with_tight_marks<'c>(cut: &'c GoldCut) -> impl Iterator<Item = (&'c str, Option<&'c str>)> {
    let mut spacing = Spacing::default();
    let mut following =
        cut.words().map(str::trim_end).map(move |word| (word, spacing.is_before(word)));
    following.next();
    cut.words().map(move |word| {
        let touching = following.next().filter(|&(_, has_space)| !has_space);
        let is_marks = |word: &&str| !word.is_empty() && word.chars().all(is_mark);
        (word, touching.and_then(|(next, _)| [next, word.trim_end()].into_iter().find(is_marks)))
    })
}
