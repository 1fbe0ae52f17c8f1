//! What a row says of its word.

use super::fields::{ends_caseless, is_failed_numeral, is_known_tag, is_numeral, is_reading};
use crate::error::{Result, error};
use crate::text::words::UserWord;

/// The fields after a word: `[reading] [frequency] [tag]`, or HanLP's pairs of tag and frequency.
#[derive(Default)]
pub struct Notes<'a> {
    has_reading: bool,
    /// Frequencies as they are written, each with its tag.
    counts: Vec<(&'a str, Option<&'a str>)>,
    lone_tag: Option<&'a str>,
}

/// How sure it is that the word ends before the fields.
#[derive(Clone, Copy)]
pub enum Boundary {
    /// A tab or a closing quote, so any text may be a tag.
    Certain,
    /// A space or punctuation, which may be part of the word.
    Possible,
}

impl<'a> Notes<'a> {
    /// `None` unless every field is accounted for.
    pub fn of(word: &str, fields: &[&'a str], boundary: Boundary) -> Option<Self> {
        let may_be_reading =
            fields.first().is_some_and(|field| !is_numeral(field) && !is_known_tag(word, field));
        let plain = || Self::without_reading(word, fields, boundary);
        let with_reading = || {
            let len = (1..=fields.len()).find(|&len| is_reading(word, &fields[..len]))?;
            Self::after_reading(word, &fields[len..])
        };
        if may_be_reading { with_reading().or_else(plain) } else { plain().or_else(with_reading) }
    }

    pub fn after_reading(word: &str, fields: &[&'a str]) -> Option<Self> {
        Some(Self { has_reading: true, ..Self::without_reading(word, fields, Boundary::Certain)? })
    }

    fn without_reading(word: &str, fields: &[&'a str], boundary: Boundary) -> Option<Self> {
        let is_tag = |field: &str| match boundary {
            Boundary::Certain => !is_numeral(field) && !field.starts_with(char::is_numeric),
            Boundary::Possible => is_known_tag(word, field),
        };
        // jieba takes any lower-case field for a tag, but after a Latin word it is the next word.
        let is_own_tag = |field: &str| {
            ends_caseless(word)
                && field.bytes().all(|byte| byte.is_ascii_lowercase())
                && !is_failed_numeral(field)
        };
        let counts = match *fields {
            [count] if is_numeral(count) => vec![(count, None)],
            [count, tag] if is_numeral(count) && !is_numeral(tag) => vec![(count, Some(tag))],
            [tag] if is_tag(tag) || is_own_tag(tag) => {
                return Some(Self { lone_tag: Some(tag), ..Self::default() });
            }
            _ => {
                let count = |pair: &[&'a str]| match *pair {
                    [tag, count] if is_numeral(count) && is_tag(tag) => Some((count, Some(tag))),
                    _ => None,
                };
                fields.chunks(2).map(count).collect::<Option<_>>()?
            }
        };
        Some(Self { counts, ..Self::default() })
    }

    /// The word has the sum of the frequencies, and the tag of the greatest.
    pub fn apply_to(self, word: &'a str) -> Result<UserWord<'a>> {
        let mut row = UserWord { tag: self.lone_tag, ..UserWord::new(word) };
        let mut greatest = f64::NEG_INFINITY;
        for (count, tag) in self.counts {
            let count = frequency(count)?;
            row.frequency = Some(row.frequency.unwrap_or_default() + count);
            if count > greatest {
                greatest = count;
                row.tag = tag;
            }
        }
        // To an input method, a weight of 0 ranks a word last, and does not take it away.
        if self.has_reading {
            row.frequency = row.frequency.filter(|&weight| weight != 0.0);
        }
        Ok(row)
    }
}

pub fn frequency(field: &str) -> Result<f64> {
    // `1.500` is a fraction in some countries, and 1500 in others.
    let may_be_thousands = field.split_once('.').is_some_and(|(whole, rest)| {
        matches!(whole.parse(), Ok(1..1000_u32)) && rest.len() == 3 && rest.parse::<u32>().is_ok()
    });
    let number = field.parse().ok().filter(|_| !may_be_thousands);
    number.ok_or_else(|| error!(Syntax, "{field:.40?} is not a frequency: write plain digits"))
}
