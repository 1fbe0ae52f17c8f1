//! One row of a word list, and how jieba's dictionaries write it.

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
    /// A word that is just frequent enough to hold together.
    pub fn new(word: &'a str) -> Self {
        Self { word: word.trim(), frequency: None, tag: None }
    }

    /// How often the word occurs, on the scale of the dictionary's counts. 0 takes it away.
    pub fn frequency(self, frequency: u64) -> Self {
        Self { frequency: Some((frequency as f64).min(MAX_FREQUENCY)), ..self }
    }

    /// The tag of its tokens, which need not be one of the model's.
    pub fn tag(self, tag: &'a str) -> Self {
        Self { tag: Some(tag), ..self }
    }

    /// Reads `word [frequency] [tag]`. A word may hold spaces, so fields are taken from the right.
    pub(crate) fn parse(line: &'a str) -> Result<Self> {
        let line = line.trim();
        if let Some((word, fields)) = line.split_once('\t') {
            let mut fields = fields.split_whitespace().peekable();
            let frequency = fields.next_if(|field| is_numeral(field)).map(frequency).transpose()?;
            let (tag, extra) = (fields.next(), fields.next());
            if let Some(stray) = extra.or(tag.filter(|tag| is_numeral(tag))) {
                return Err(error!(
                    Syntax,
                    "{stray:.40?} is out of place: a row is `word [frequency] [tag]`"
                ));
            }
            return Ok(Self { frequency, tag, ..Self::new(word) });
        }
        let (word, frequency_field, tag) = match last_field(line) {
            Some((word, field)) if is_numeral(field) => (word, Some(field), None),
            Some((rest, tag)) => match last_field(rest) {
                Some((word, field)) if is_numeral(field) => (word, Some(field), Some(tag)),
                _ if tag.bytes().all(|byte| byte.is_ascii_lowercase()) => (rest, None, Some(tag)),
                _ => (line, None, None),
            },
            None => (line, None, None),
        };
        if frequency_field.is_none() && has_commas_for_spaces(word) {
            return Err(error!(
                Syntax,
                "put spaces or tabs between a word, its frequency and its tag"
            ));
        }
        Ok(Self { word, frequency: frequency_field.map(frequency).transpose()?, tag })
    }

    pub(crate) fn check(&self) -> Result<()> {
        // Every position of a text may be the start of a search as long as the longest word.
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

fn last_field(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once(char::is_whitespace).map(|(rest, field)| (rest.trim_end(), field))
}

/// Whether a field is meant as a number, however it is spelt.
fn is_numeral(field: &str) -> bool {
    let is_digit = |c| matches!(c, '0'..='9' | '０'..='９');
    field.contains(is_digit)
        && (field.chars().all(|c| is_digit(c) || "+-.,".contains(c))
            || field.parse::<f64>().is_ok())
}

fn frequency(field: &str) -> Result<f64> {
    field.parse().map_err(|_| error!(Syntax, "{field:.40?} is not a frequency: write plain digits"))
}

/// Whether a row is a spreadsheet's `word,frequency` or `word;frequency;tag`.
fn has_commas_for_spaces(row: &str) -> bool {
    let mut fields = row.split([',', ';']);
    fields.next().is_some_and(|word| !word.ends_with(|c: char| c.is_ascii_digit()))
        && fields.next().is_some_and(is_numeral)
}
