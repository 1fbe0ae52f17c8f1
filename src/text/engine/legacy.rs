//! The segmenter of version 1 files, which scores the B/M/E/S labels of each unit by logistic
//! regression. A unit is a Unicode word, or a grapheme in a script that the corpus splits further.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::Range;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use crate::error::Result;
use crate::format::document::{self, Version};
use crate::text::fold::quotes_like;
use crate::text::linear::{Features, Weights, numeral};
use crate::text::scan::{has_case, script_name, stands_alone};

/// Weights are in thousandths, and each boundary is scored twice, by the unit on either side.
const SCALE: f64 = 0.5 / 1000.0;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Segmenter", deny_unknown_fields)]
struct File {
    version: Version,
    /// The scripts whose Unicode words are split into graphemes. In other scripts a word is one
    /// unit.
    split_scripts: Vec<String>,
    words: Vec<Box<str>>,
    /// The classes are B, M, E and S, in that order.
    weights: Weights,
}

pub(crate) struct Scorer {
    file: File,
    /// The training words, each as the concatenated keys of its units.
    vocabulary: HashSet<Box<str>>,
}

impl Scorer {
    pub fn from_ron(text: &str) -> Result<Self> {
        let file: File = document::parse(text, "Segmenter", 1, PhantomData)?;
        file.weights.check_classes(4)?;
        Ok(Self { vocabulary: file.words.iter().cloned().collect(), file })
    }

    pub fn to_ron(&self) -> Result<String> {
        document::print(&self.file)
    }

    /// Makes a unit. A quotation mark that training never saw is replaced by a similar one that it
    /// did.
    fn unit<'t>(&self, text: &'t str) -> Unit<'t> {
        let mut unit = Unit::new(text, &self.file.split_scripts);
        let is_known = |key: &str| !self.file.weights.of(&["0:", key]).is_empty();
        let known = quotes_like(&unit.key).find(|quote| is_known(quote));
        if let Some(quote) = known.filter(|_| !is_known(&unit.key)) {
            unit.key = quote.into();
        }
        unit
    }

    /// Calls `each` with the offset and the scores of every unit of `parts`, which are adjacent.
    pub fn score(
        &self,
        text: &str,
        parts: impl Iterator<Item = Range<usize>>,
        mut each: impl FnMut(usize, [f64; 4]),
    ) {
        // Each unit, and whether it is punctuation that was taken out of a Unicode word.
        let mut pieces: Vec<(&str, bool)> = Vec::new();
        for word in parts.flat_map(|part| text[part].split_word_bounds()) {
            let script = script_name(word.chars().next().unwrap_or_default());
            if self.file.split_scripts.iter().any(|split| split == script) {
                pieces.extend(word.graphemes(true).map(|unit| (unit, false)));
                continue;
            }
            let mut start = 0;
            if word.starts_with(char::is_alphanumeric) {
                for (at, mark) in
                    word.grapheme_indices(true).filter(|&(at, _)| stands_alone(word, at))
                {
                    pieces.extend([(&word[start..at], false), (mark, true)]);
                    start = at + mark.len();
                }
            }
            pieces.push((&word[start..], false));
        }
        pieces.retain(|(unit, _)| !unit.is_empty());

        let units = Vec::from_iter(pieces.iter().map(|piece| self.unit(piece.0)));
        for (at, known) in known_words(&self.vocabulary, &units).into_iter().enumerate() {
            let mut scores = [0.0; 4];
            extract_features(&units, at, known, &mut |name: &[&str]| {
                for &(label, weight) in self.file.weights.of(name) {
                    scores[usize::from(label)] += f64::from(weight);
                }
            });
            let scores = scores.map(|score| SCALE * score);
            let total = scores.iter().map(|score| (2.0 * score).exp()).sum::<f64>().ln() / 2.0;
            let (unit, is_alone) = pieces[at];
            let offset = unit.as_ptr().addr() - text.as_ptr().addr();
            each(
                offset,
                if is_alone { [-1e4, -1e4, -1e4, 0.0] } else { scores.map(|score| score - total) },
            );
        }
    }
}

/// The normalised text of a unit, and its character type.
struct Unit<'t> {
    key: Cow<'t, str>,
    kind: &'static str,
}

impl<'t> Unit<'t> {
    /// Folds width, and lets one key stand for all numbers and one for all words of an alphabet.
    fn new(unit: &'t str, split_scripts: &[String]) -> Self {
        let first = unit.chars().next().unwrap_or_default();
        let kind = match first {
            _ if first.is_alphabetic() => script_name(first),
            _ if first.is_numeric() => "Number",
            _ => "Sign",
        };
        let is_whole_word = has_case(first) && !split_scripts.iter().any(|s| s == kind);
        let narrow = |c: char| match c {
            '！'..='～' => char::from((c as u32 - '！' as u32) as u8 + b'!'),
            _ => c,
        };
        let key = match unit {
            _ if is_whole_word || kind == "Number" => kind.into(),
            _ if narrow(first) != first => unit.chars().map(narrow).collect(),
            _ => unit.into(),
        };
        Self { key, kind }
    }
}

/// The maximum length of a vocabulary word, in units.
const MAX_WORD_UNITS: usize = 8;

/// Word lengths are capped at this value in features.
const MAX_LENGTH_FEATURE: u8 = 4;

/// The lengths of the longest vocabulary words that start at, end at, contain or border one unit. A
/// length is 0 if there is no such word.
#[derive(Clone, Copy, Debug, Default)]
struct KnownWords {
    starts: u8,
    ends: u8,
    inside: u8,
    ends_before: u8,
    starts_after: u8,
}

fn known_words(vocabulary: &HashSet<Box<str>>, units: &[Unit]) -> Vec<KnownWords> {
    let (mut known, mut word) = (vec![KnownWords::default(); units.len()], String::new());
    for start in 0..units.len() {
        word.clear();
        for (end, unit) in units.iter().enumerate().skip(start).take(MAX_WORD_UNITS) {
            word.push_str(&unit.key);
            if end > start && vocabulary.contains(&*word) {
                let len = MAX_LENGTH_FEATURE.min((end - start + 1) as u8);
                known[start].starts = len;
                known[end].ends = known[end].ends.max(len);
                known[start + 1..end]
                    .iter_mut()
                    .for_each(|unit| unit.inside = unit.inside.max(len));
            }
        }
    }
    for at in 1..units.len() {
        (known[at].ends_before, known[at - 1].starts_after) =
            (known[at - 1].ends, known[at].starts);
    }
    known
}

/// Adds the features of the unit at `at`. Their names are part of the file format.
fn extract_features(units: &[Unit], at: usize, known: KnownWords, features: &mut impl Features) {
    let unit = |step: isize| at.checked_add_signed(step).and_then(|at| units.get(at));
    let [far_left, left, here, right, far_right] =
        [-2, -1, 0, 1, 2].map(|step| unit(step).map_or("", |unit| &unit.key));
    let [left_kind, kind, right_kind] =
        [-1, 0, 1].map(|step| unit(step).map_or("", |unit| unit.kind));
    for (name, key) in [("-1:", left), ("0:", here), ("+1:", right)] {
        features.add(&[name, key]);
    }
    for (name, first, second) in [
        ("-2-1:", far_left, left),
        ("-10:", left, here),
        ("0+1:", here, right),
        ("+1+2:", right, far_right),
        ("-1+1:", left, right),
    ] {
        features.add(&[name, first, " ", second]);
    }
    features.add(&["kinds:", left_kind, " ", kind, " ", right_kind]);
    let KnownWords { starts, ends, inside, ends_before, starts_after } = known;
    features.add(&["known:", &numeral(starts), " ", &numeral(ends), " ", &numeral(inside)]);
    let is_in_word = if starts + ends + inside > 0 { " true" } else { " false" };
    features.add(&["beside:", &numeral(ends_before), " ", &numeral(starts_after), is_in_word]);
    for (name, other) in [("as-1", left), ("as+1", right)] {
        if other == here {
            features.add(&[name]);
        }
    }
}
