//! The tags that a corpus gives to punctuation and to symbols, for those that it lacks.

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use super::counts::{Tag, TagCounts, WordCounts};

/// A tag fits a class if it has at least this share of the words that the class's commonest tag has.
const LEAST_SHARE: f64 = 0.25;

/// A word without letters or digits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::text) enum NonWord {
    Punctuation,
    Symbol,
}

impl NonWord {
    pub fn of(word: &str) -> Option<Self> {
        if word.is_empty() || word.contains(char::is_alphanumeric) {
            return None;
        }
        let is_punctuation =
            |c: char| c.general_category_group() == GeneralCategoryGroup::Punctuation;
        Some(if word.chars().all(is_punctuation) { NonWord::Punctuation } else { NonWord::Symbol })
    }
}

#[derive(Clone, Debug)]
pub(in crate::text) struct PunctuationTags([Vec<Tag>; 2]);

impl PunctuationTags {
    pub fn new(words: &WordCounts) -> Self {
        let mut by_class = [TagCounts::default(), TagCounts::default()];
        for (word, counts) in words {
            if let Some((class, tag)) = NonWord::of(word).zip(counts.commonest()) {
                by_class[class as usize].add(tag, 1);
            }
        }
        Self(by_class.map(|counts| {
            let most = counts.commonest().map_or(0, |tag| counts.get(tag));
            let usual = counts.iter().filter(|entry| entry.1 as f64 >= LEAST_SHARE * most as f64);
            usual.map(|(tag, _)| tag).collect()
        }))
    }

    /// The tags, sorted, that an unseen word is limited to, if it is punctuation or a symbol.
    /// If the corpus has only one of the two classes, its tags serve for both.
    pub fn fitting(&self, word: &str) -> Option<&[Tag]> {
        let own = &self.0[NonWord::of(word)? as usize];
        [own].into_iter().chain(&self.0).find(|tags| !tags.is_empty()).map(|tags| &tags[..])
    }
}
