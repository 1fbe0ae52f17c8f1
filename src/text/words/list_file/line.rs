//! Parsing one row of a word list.
//!
//! A row is a word followed by its [`Annotations`]: a reading, a frequency or a tag. Quotes or a
//! tab end the word. Otherwise it ends at the first space or separator after which the rest of the
//! row parses as annotations. A word that still seems to contain one would never match any text, so
//! its row is rejected.

use super::fields::{
    Column, SEPARATORS, cells, ends_caseless, is_known_tag, is_malformed_number, is_numeral,
    is_reading,
};
use crate::error::{Error, Result, error};
use crate::text::words::UserWord;

/// Only this many fields are tried as annotations, so that a long row takes linear time.
const MAX_ANNOTATIONS: usize = 64;

pub fn parse(line: &str) -> Result<UserWord<'_>> {
    if let Some((word, rest)) = quoted_word(line) {
        let fields = rest.split(|c: char| c.is_whitespace() || c == '"' || SEPARATORS.contains(&c));
        return with_annotations(word, &Vec::from_iter(fields.filter(|field| !field.is_empty())));
    }
    let row = match line.split_once('\t') {
        Some((word, rest)) => at_tab(word.trim(), rest)?,
        None => {
            let (word, annotations) = at_separator(line)
                .or_else(|| at_space(line))
                .unwrap_or_else(|| (line, Annotations::default()));
            // A table would have quoted a word that holds its own separator.
            let end = line.strip_prefix(word).and_then(|rest| rest.chars().next());
            if let Some(end @ (',' | ';' | '|')) = end
                && let Some((_, field)) = word.split_once(end)
            {
                return Err(out_of_place(field));
            }
            annotations.apply_to(word)?
        }
    };
    stray_annotation(&row).map_or(Ok(row), |field| Err(out_of_place(field)))
}

/// Reads a row of a table whose columns are known.
pub fn parse_cells<'a>(line: &'a str, separator: char, columns: &[Column]) -> Result<UserWord<'a>> {
    let misfit = |cell: &str| {
        error!(Syntax, "{cell:.40?} is out of place: order the cells as the first row does")
    };
    let mut row = UserWord::new("");
    for (at, cell) in cells(line, separator).enumerate().filter(|(_, cell)| !cell.is_empty()) {
        match columns.get(at) {
            Some(Column::Word) => row.word = cell.trim(),
            Some(Column::Frequency) if is_numeral(cell) => row.frequency = Some(frequency(cell)?),
            Some(Column::Tag) if !is_numeral(cell) => row.tag = Some(cell),
            Some(Column::Unnamed) if at == 0 => {}
            _ => return Err(misfit(cell)),
        }
    }
    let is_other_layout = row.word == line && !parse(line).is_ok_and(|usual| usual == row);
    if row.word.is_empty() || is_other_layout { Err(misfit(line)) } else { Ok(row) }
}

/// Reads a row of a Rime dictionary: a word and then, in any order, its input code and its weight.
pub fn parse_rime(line: &str) -> Result<UserWord<'_>> {
    let mut cells = line.split('\t').map(str::trim);
    let word = cells.next().unwrap_or(line);
    let weight = cells.rfind(|cell| is_numeral(cell)).map(frequency).transpose()?;
    Ok(UserWord { frequency: weight.filter(|&weight| weight != 0.0), ..UserWord::new(word) })
}

/// Whether a row is a number, a tab, and what can only be a word.
pub fn has_count_first(line: &str) -> bool {
    let mut cells = line.split('\t').map(str::trim);
    let (Some(first), Some(second)) = (cells.next(), cells.next()) else { return false };
    let next = second.split_whitespace().next();
    is_numeral(first) && next.is_some_and(|next| !is_numeral(next) && !is_known_tag(first, next))
}

fn quoted_word(line: &str) -> Option<(&str, &str)> {
    let inside = line.strip_prefix('"')?;
    let end = inside.replace("\"\"", "  ").find('"')?;
    let (word, rest) = (&inside[..end], &inside[end + 1..]);
    let is_closed =
        rest.chars().next().is_none_or(|c| c.is_whitespace() || SEPARATORS.contains(&c));
    (is_closed && !word.trim().is_empty()).then_some((word, rest))
}

fn with_annotations<'a>(word: &'a str, fields: &[&'a str]) -> Result<UserWord<'a>> {
    let annotations =
        (fields.len() <= MAX_ANNOTATIONS).then(|| Annotations::of(word, fields, Boundary::Certain));
    let culprit = || {
        let odd = fields.iter().find(|field| !is_numeral(field) && !is_known_tag(word, field));
        out_of_place(odd.unwrap_or(&fields[fields.len() - 1]))
    };
    annotations.flatten().ok_or_else(culprit)?.apply_to(word)
}

fn at_tab<'a>(word: &'a str, rest: &'a str) -> Result<UserWord<'a>> {
    let fields = Vec::from_iter(rest.split_whitespace());
    // A cell of several syllables is a reading in any romanisation, not only in pinyin.
    let cell = Vec::from_iter(rest.split('\t').next().unwrap_or(rest).split_whitespace());
    let is_spelt = cell.len() > 1
        && cell.iter().all(|field| field.starts_with(char::is_alphabetic))
        && !cell.iter().all(|field| is_known_tag(word, field));
    match is_spelt.then(|| Annotations::after_reading(word, &fields[cell.len()..])).flatten() {
        Some(annotations) => annotations.apply_to(word),
        None => with_annotations(word, &fields),
    }
}

fn at_space(line: &str) -> Option<(&str, Annotations<'_>)> {
    let fields = Vec::from_iter(line.split_whitespace());
    // Sogou's lists give the reading first.
    if let [reading, word, ref rest @ ..] = fields[..]
        && reading.contains('\'')
        && is_reading(word, &[reading])
    {
        return Some((word, Annotations::after_reading(word, rest)?));
    }
    (fields.len().saturating_sub(MAX_ANNOTATIONS).max(1)..fields.len()).find_map(|first| {
        let word = line[..fields[first].as_ptr().addr() - line.as_ptr().addr()].trim_end();
        Some((word, Annotations::of(word, &fields[first..], Boundary::Possible)?))
    })
}

fn at_separator(line: &str) -> Option<(&str, Annotations<'_>)> {
    let mut separators = line.match_indices(SEPARATORS).take(MAX_ANNOTATIONS);
    separators.find_map(|(at, separator)| {
        let word = line[..at].trim_end();
        let cells = cells(&line[at..], separator.chars().next()?);
        let fields =
            Vec::from_iter(cells.filter(|cell| !cell.is_empty()).take(MAX_ANNOTATIONS + 1));
        let is_table = !word.is_empty()
            && fields.len() <= MAX_ANNOTATIONS
            && !fields.iter().any(|field| field.contains(char::is_whitespace))
            && !is_inside_word(word, separator, &fields);
        Some((word, is_table.then(|| Annotations::of(word, &fields, Boundary::Possible))??))
    })
}

/// Whether a separator belongs to a number, a unit or a formula: `1,000`, `km/h`, `维生素B,12`.
fn is_inside_word(before: &str, separator: &str, after: &[&str]) -> bool {
    let ends_in_digit = before.ends_with(|c: char| c.is_ascii_digit());
    match (separator, after) {
        _ if ends_caseless(before) => false,
        (_, []) => separator == "/",
        ("/", [field, ..]) => !field.starts_with('n'),
        (",", _) if after.iter().all(|field| is_numeral(field)) => {
            ends_in_digit
                || (before.ends_with(|c: char| c.is_ascii_uppercase()) && !before.is_ascii())
        }
        _ => false,
    }
}

/// The first part of a row's word that is more likely a frequency or a tag.
fn stray_annotation<'a>(row: &UserWord<'a>) -> Option<&'a str> {
    let parts = row.word.split(|c: char| c.is_whitespace() || SEPARATORS.contains(&c));
    let parts = parts.filter(|part| !part.is_empty());
    let is_stray = |&(before, part): &(&str, &str)| {
        let is_count = row.frequency.is_none() && (is_numeral(part) || is_malformed_number(part));
        if ends_caseless(before) {
            is_count || is_known_tag(before, part)
        } else {
            is_numeral(before) && part.starts_with(['n', 'v']) && is_known_tag(before, part)
        }
    };
    let labelled = row.word.rsplit_once([':', '：', '=']);
    let count = labelled.filter(|&(word, count)| ends_caseless(word) && is_numeral(count));
    parts.clone().zip(parts.skip(1)).find(is_stray).or(count).map(|(_, part)| part)
}

fn out_of_place(field: &str) -> Error {
    error!(
        Syntax,
        "{field:.40?} is out of place: write `word [frequency] [tag]`, with the frequency in plain \
         digits, and the word in double quotes if this is part of it"
    )
}

/// The fields after a word: `[reading] [frequency] [tag]`, or HanLP's pairs of tag and frequency.
#[derive(Default)]
struct Annotations<'a> {
    has_reading: bool,
    /// Frequencies as they are written, each with its tag.
    counts: Vec<(&'a str, Option<&'a str>)>,
    lone_tag: Option<&'a str>,
}

/// How certain it is that the word ends before the fields.
#[derive(Clone, Copy)]
enum Boundary {
    /// A tab or a closing quote, so any text may be a tag.
    Certain,
    /// A space or punctuation, which may be part of the word.
    Possible,
}

impl<'a> Annotations<'a> {
    /// Parses `fields`, or returns `None` if any of them is not a reading, a frequency or a tag.
    fn of(word: &str, fields: &[&'a str], boundary: Boundary) -> Option<Self> {
        let may_be_reading =
            fields.first().is_some_and(|field| !is_numeral(field) && !is_known_tag(word, field));
        let plain = || Self::without_reading(word, fields, boundary);
        let with_reading = || {
            let len = (1..=fields.len()).find(|&len| is_reading(word, &fields[..len]))?;
            Self::after_reading(word, &fields[len..])
        };
        if may_be_reading { with_reading().or_else(plain) } else { plain().or_else(with_reading) }
    }

    fn after_reading(word: &str, fields: &[&'a str]) -> Option<Self> {
        Some(Self { has_reading: true, ..Self::without_reading(word, fields, Boundary::Certain)? })
    }

    fn without_reading(word: &str, fields: &[&'a str], boundary: Boundary) -> Option<Self> {
        let is_tag = |field: &str| match boundary {
            Boundary::Certain => !is_numeral(field) && !field.starts_with(char::is_numeric),
            Boundary::Possible => is_known_tag(word, field),
        };
        // jieba reads any lower-case field as a tag, but after a Latin word it is more likely part
        // of a phrase.
        let is_own_tag = |field: &str| {
            ends_caseless(word)
                && field.bytes().all(|byte| byte.is_ascii_lowercase())
                && !is_malformed_number(field)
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

    /// Makes the row for `word`, with the sum of the frequencies and the tag of the largest one.
    fn apply_to(self, word: &'a str) -> Result<UserWord<'a>> {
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
        // In an input method's list, a weight of 0 ranks a word last and does not delete it.
        if self.has_reading {
            row.frequency = row.frequency.filter(|&weight| weight != 0.0);
        }
        Ok(row)
    }
}

fn frequency(field: &str) -> Result<f64> {
    // `1.500` is a fraction in some countries, and 1500 in others.
    let may_be_thousands = field.split_once('.').is_some_and(|(whole, rest)| {
        matches!(whole.parse(), Ok(1..1000_u32)) && rest.len() == 3 && rest.parse::<u32>().is_ok()
    });
    let number = field.parse().ok().filter(|_| !may_be_thousands);
    number.ok_or_else(|| error!(Syntax, "{field:.40?} is not a frequency: write plain digits"))
}
