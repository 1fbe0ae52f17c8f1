//! One row of a word list.

use crate::error::{Result, error};
use crate::limits::MAX_WORD_CHARS;

/// No sum of frequencies this large overflows.
const MAX_FREQUENCY: f64 = 1e18;

/// A word for [`UserWords`](crate::text::UserWords), perhaps with a frequency and a tag. A `&str`
/// converts into one, and so does a `(word, tag)` pair.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct UserWord<'a> {
    pub(crate) word: &'a str,
    pub(crate) frequency: Option<f64>,
    pub(crate) tag: Option<&'a str>,
}

impl<'a> UserWord<'a> {
    /// A word without a frequency. It gets one that is just high enough to keep it from being split.
    pub fn new(word: &'a str) -> Self {
        Self { word: word.trim(), frequency: None, tag: None }
    }

    /// Sets how often the word occurs, on the scale of the dictionary's counts. A frequency of 0
    /// deletes the word.
    pub fn frequency(self, frequency: u64) -> Self {
        Self { frequency: Some((frequency as f64).min(MAX_FREQUENCY)), ..self }
    }

    /// The tag of its tokens, which need not be one of the model's.
    pub fn tag(self, tag: &'a str) -> Self {
        Self { tag: Some(tag), ..self }
    }

    /// The word itself.
    pub fn word(&self) -> &'a str {
        self.word
    }

    /// Its frequency, if it was given one. A list that is read may have fractions.
    pub fn given_frequency(&self) -> Option<f64> {
        self.frequency
    }

    /// Its tag, if it was given one.
    pub fn given_tag(&self) -> Option<&'a str> {
        self.tag
    }

    /// The word's frequency if this row follows one that gave it `earlier`. A row without a frequency
    /// keeps that one, unless it had deleted the word.
    pub(crate) fn frequency_after(&self, earlier: Option<f64>) -> Option<f64> {
        self.frequency.or(earlier.filter(|&frequency| frequency > 0.0))
    }

    pub(crate) fn check(&self) -> Result<()> {
        // The limit bounds the search at each position of a text.
        if self.word.len() > MAX_WORD_CHARS && self.word.chars().count() > MAX_WORD_CHARS {
            return Err(error!(
                LimitExceeded,
                "a word is too long: the limit is {MAX_WORD_CHARS} characters"
            ));
        }
        match self.frequency {
            Some(frequency) if !(0.0..=MAX_FREQUENCY).contains(&frequency) => {
                Err(error!(InvalidInput, "a frequency must be from 0 to 1e18, not {frequency}"))
            }
            _ => Ok(()),
        }
    }
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for UserWord<'a> {
    fn from(word: &'a T) -> Self {
        Self::new(word.as_ref())
    }
}

impl<'a> From<(&'a str, Option<&'a str>)> for UserWord<'a> {
    fn from((word, tag): (&'a str, Option<&'a str>)) -> Self {
        Self { tag, ..Self::new(word) }
    }
}
