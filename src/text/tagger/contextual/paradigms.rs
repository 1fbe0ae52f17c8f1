//! Tags for a rare word from the other forms of its lemma.
//!
//! What is left of a word and of its lemma after their common start is an edit, such as `ies` to `y`.
//! If an edit turns a rare word into a known lemma, the word probably has a tag that the edit had in
//! the corpus. A saved tagger's weights depend on these rules, so they are part of the file format.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::error::{Result, error};
use crate::text::linear::{Fingerprint, NamedRows};
use crate::text::tagger::counts::{Tag, TagCounts, check_counts};

/// An edit leaves at least this many characters of a word.
const MIN_STEM_CHARS: usize = 2;
/// Longer endings are not looked up, so that a very long word does not take quadratic time.
const MAX_ENDING_BYTES: usize = 48;
/// A stem of this many bytes has weight 1. Longer ones seldom match by chance, and count for more.
const USUAL_STEM_BYTES: f32 = 4.0;
/// Paradigms are kept only if at least one word in this many differs from its lemma.
const INFLECTED_ONE_IN: usize = 50;

/// A set of parts of speech, with a bit for each.
type PartsOfSpeech = u32;
const MAX_PARTS_OF_SPEECH: usize = PartsOfSpeech::BITS as usize;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ParadigmsFile {
    /// How many words took each edit, by tag. An edit is named by any guide, the word's ending, a
    /// tab and the lemma's ending.
    edits: NamedRows<u64>,
    /// The lemmas of each part of speech, in lower case and separated by tabs. A single list holds
    /// for every tag. A guided tagger has none, and uses those of the tagger that guides it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lemmas: Vec<String>,
}

/// A word of the corpus under one of its tags, in lower case, with its lemma.
pub(super) struct Inflection {
    pub tag: Tag,
    part_of_speech: usize,
    lemma: String,
    /// The name of its edit, if the word and the lemma share a stem.
    edit: Option<String>,
    is_inflected: bool,
}

impl Inflection {
    pub fn new(guide: &str, word: &str, lemma: String, tag: Tag, part_of_speech: usize) -> Self {
        let shared = word.chars().zip(lemma.chars()).take_while(|(a, b)| a == b);
        let stem: usize = shared.clone().map(|(c, _)| c.len_utf8()).sum();
        let edit = (shared.count() >= MIN_STEM_CHARS && !word.contains('\t'))
            .then(|| [guide, &word[stem..], "\t", &lemma[stem..]].concat());
        Self { tag, part_of_speech, is_inflected: word != lemma, lemma, edit }
    }
}

/// Whether the words inflect enough for paradigms to say anything. Those of Chinese do not.
pub(super) fn are_useful<'a>(words: impl ExactSizeIterator<Item = &'a Inflection>) -> bool {
    words.len() < INFLECTED_ONE_IN * words.filter(|word| word.is_inflected).count()
}

impl ParadigmsFile {
    pub fn count<'a>(words: impl Iterator<Item = &'a Inflection>) -> Self {
        let mut counts = BTreeMap::<&str, TagCounts>::new();
        let mut lemmas = Vec::<BTreeSet<&str>>::new();
        for word in words {
            lemmas.resize(lemmas.len().max(word.part_of_speech + 1), BTreeSet::new());
            lemmas[word.part_of_speech].insert(&word.lemma);
            word.edit.iter().for_each(|edit| counts.entry(edit).or_default().add(word.tag, 1));
        }
        let mut edits = NamedRows::default();
        counts.iter().for_each(|(name, counts)| edits.push(name, counts.iter()));
        let lemmas = lemmas.into_iter().map(|list| Vec::from_iter(list).join("\t")).collect();
        Self { edits, lemmas }
    }
}

#[derive(Debug)]
pub(super) struct Paradigms {
    /// By the fingerprint of a guide and a word's ending.
    edits: HashMap<u64, SmallVec<[Edit; 1]>>,
    /// By the fingerprint of a lemma.
    lemmas: HashMap<u64, PartsOfSpeech>,
}

#[derive(Debug)]
struct Edit {
    lemma_ending: Fingerprint,
    /// Each tag of the edit, with the square root of its count.
    tags: SmallVec<[(Tag, f32); 2]>,
}

/// Tags with their weights, the heaviest first.
pub(super) type WeightedTags = SmallVec<[(Tag, f32); 2]>;

impl Paradigms {
    pub fn new(file: &ParadigmsFile, lemmas: &[String], tags: usize) -> Result<Self> {
        if lemmas.len() > MAX_PARTS_OF_SPEECH {
            return Err(error!(
                InvalidModel,
                "paradigms: there may be at most {MAX_PARTS_OF_SPEECH} lists of lemmas"
            ));
        }
        let mut paradigms = Self { edits: HashMap::default(), lemmas: HashMap::default() };
        for (name, counts) in file.edits.iter() {
            check_counts(counts, tags, &|| format!("edits[{name:?}]"))?;
            let Some((ending, lemma_ending)) = name.split_once('\t') else {
                return Err(error!(InvalidModel, "edits: {name:?} must have a tab"));
            };
            paradigms.edits.entry(Fingerprint::of(&[ending]).key()).or_default().push(Edit {
                lemma_ending: Fingerprint::of(&[lemma_ending]),
                tags: counts.iter().map(|&(tag, count)| (tag, (count as f32).sqrt())).collect(),
            });
        }
        for (index, list) in lemmas.iter().enumerate() {
            let bits = if lemmas.len() == 1 { PartsOfSpeech::MAX } else { 1 << index };
            for lemma in list.split_terminator('\t') {
                *paradigms.lemmas.entry(Fingerprint::of(&[lemma]).key()).or_default() |= bits;
            }
        }
        Ok(paradigms)
    }

    /// The tags under which some edit turns the word `lower` into a known lemma of the same part of
    /// speech.
    pub fn tags_of(&self, guide: &str, lower: &str) -> WeightedTags {
        let (mut found, guided) = (WeightedTags::new(), part_of_speech(guide));
        let cuts = lower.char_indices().map(|(at, _)| at).chain([lower.len()]);
        for cut in cuts.skip(MIN_STEM_CHARS).filter(|cut| lower.len() - cut <= MAX_ENDING_BYTES) {
            let (stem, ending) = lower.split_at(cut);
            let Some(edits) = self.edits.get(&Fingerprint::of(&[guide, ending]).key()) else {
                continue;
            };
            let (stem, scale) = (Fingerprint::of(&[stem]), (cut as f32 / USUAL_STEM_BYTES).powi(2));
            for Edit { lemma_ending, tags } in edits {
                let Some(known) = self.lemmas.get(&stem.followed_by(*lemma_ending).key()) else {
                    continue;
                };
                let fits = |tag: Tag| {
                    known >> (guided.unwrap_or(tag.into()) % MAX_PARTS_OF_SPEECH) & 1 == 1
                };
                for &(tag, weight) in tags.iter().filter(|entry| fits(entry.0)) {
                    match found.iter_mut().find(|entry| entry.0 == tag) {
                        Some(entry) => entry.1 += scale * weight,
                        None => found.push((tag, scale * weight)),
                    }
                }
            }
        }
        found.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        found
    }
}

/// A guide is the index of a tag of the guiding tagger, and a space.
pub(super) fn part_of_speech(guide: &str) -> Option<usize> {
    guide.trim_end().parse().ok()
}
