//! The edit that makes a lemma of a word, in a form that carries over to other words.

use crate::text::fold::lower_case;

/// The most characters that an edit takes from the start of a word, as from German `gemacht`.
const LONGEST_PREFIX: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Edit {
    /// What the word loses at its two ends, in lower case.
    prefix: String,
    suffix: String,
    /// What it then gains at its end.
    ending: String,
    case: Case,
}

/// The case of the part of a word that stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Case {
    Lower,
    Kept,
    Capital,
}

impl Edit {
    /// `None` if they have no stem in common, or no edit gives the lemma's case.
    pub fn between(word: &str, lemma: &str, casing: Casing) -> Option<Self> {
        let [lower, target] = [word, lemma].map(|text| casing.lower(text));
        let shared = |start: usize| -> usize {
            let alike = lower[start..].chars().zip(target.chars()).take_while(|(a, b)| a == b);
            alike.map(|(c, _)| c.len_utf8()).sum()
        };
        let starts = lower.char_indices().map(|(at, _)| at).take(LONGEST_PREFIX + 1);
        let start = starts.min_by_key(|&start| std::cmp::Reverse(shared(start)))?;
        let stem = Some(shared(start)).filter(|&len| len > 0)?;
        let edits = [Case::Lower, Case::Kept, Case::Capital].map(|case| Self {
            prefix: lower[..start].into(),
            suffix: lower[start + stem..].into(),
            ending: target[stem..].into(),
            case,
        });
        edits.into_iter().find(|edit| edit.apply(word, &lower, casing).as_deref() == Some(lemma))
    }

    /// `lower` is `word` in lower case. `None` if the edit does not fit.
    pub fn apply(&self, word: &str, lower: &str, casing: Casing) -> Option<String> {
        let stem = lower.strip_prefix(&self.prefix)?.strip_suffix(&self.suffix)?;
        let mut letters = stem.chars();
        let first = letters.next()?;
        let mut lemma: String = match self.case {
            Case::Lower => stem.into(),
            Case::Kept => {
                word.chars().skip(self.prefix.chars().count()).take(stem.chars().count()).collect()
            }
            Case::Capital if casing == Casing::Turkic && first == 'i' => {
                ['İ'].into_iter().chain(letters).collect()
            }
            Case::Capital => first.to_uppercase().chain(letters).collect(),
        };
        lemma += &self.ending;
        Some(lemma)
    }
}

/// How a language pairs its capital and small letters.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Casing {
    #[default]
    Default,
    /// `I` goes with `ı`, and `İ` with `i`, as in Turkish and Azerbaijani.
    Turkic,
}

impl Casing {
    /// The casing that words and their lemmas show. Without a capital `I` to go by, any `ı` decides.
    pub fn of<'a>(mut entries: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> Self {
        let count = |capital, small| {
            entries
                .clone()
                .filter(|(word, lemma)| word.starts_with(capital) && lemma.starts_with(small))
                .count()
        };
        let (turkic, other) = (count('I', 'ı') + count('İ', 'i'), count('I', 'i'));
        let is_turkic =
            turkic > other || other == 0 && entries.any(|(_, lemma)| lemma.contains('ı'));
        if is_turkic { Self::Turkic } else { Self::Default }
    }

    pub fn lower(self, word: &str) -> String {
        match self {
            Self::Default => lower_case(word).collect(),
            Self::Turkic => lower_case(&word.replace('I', "ı")).collect(),
        }
    }
}
