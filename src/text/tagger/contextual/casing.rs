//! Recased copies of sentences, from which a tagger learns to do without capitals as a guide.

use std::borrow::Cow;

/// How the words of a sentence are written for training.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Casing {
    Original,
    Upper,
    Lower,
}

impl Casing {
    /// The casing of the copy that follows a sentence, by its index in the corpus, if it has one.
    pub fn of_copy(sentence: usize) -> Option<Self> {
        [None, None, Some(Self::Lower), Some(Self::Upper)][sentence % 4]
    }

    pub fn apply(self, word: &str) -> Cow<'_, str> {
        match self {
            Self::Original => word.into(),
            Self::Upper => word.to_uppercase().into(),
            Self::Lower => word.to_lowercase().into(),
        }
    }
}
