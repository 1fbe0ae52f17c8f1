//! Scoring each unit's labels by logistic regression.

use std::marker::PhantomData;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use super::features::describe;
use super::unit::Unit;
use super::vocabulary::Vocabulary;
use crate::error::Result;
use crate::format::document::{self, Version};
use crate::text::fold::quotes_like;
use crate::text::linear::Weights;
use crate::text::scan::{script_name, stands_alone};

/// Weights are in thousandths, and each boundary is scored twice, by the unit on either side.
const SCALE: f64 = 0.5 / 1000.0;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Segmenter", deny_unknown_fields)]
struct File {
    version: Version,
    /// The scripts whose Unicode words the corpus cuts into. Any other's are units, and stay whole.
    split_scripts: Vec<String>,
    words: Vec<Box<str>>,
    /// The classes are B, M, E and S, in that order.
    weights: Weights,
}

pub(crate) struct Scorer {
    file: File,
    vocabulary: Vocabulary,
}

impl Scorer {
    pub fn from_ron(text: &str) -> Result<Self> {
        let file: File = document::parse(text, "Segmenter", 1, PhantomData)?;
        file.weights.check_classes(4)?;
        Ok(Self { vocabulary: Vocabulary(file.words.iter().cloned().collect()), file })
    }

    pub fn to_ron(&self) -> Result<String> {
        document::print(&self.file)
    }

    /// A quote that the corpus lacked is taken for one of its kind that it had.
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
        for (at, known) in self.vocabulary.find(&units).into_iter().enumerate() {
            let mut scores = [0.0; 4];
            describe(&units, at, known, &mut |name: &[&str]| {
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
