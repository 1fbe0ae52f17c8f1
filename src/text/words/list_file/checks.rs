//! Heuristics that reject a word list which parses, but was probably read in the wrong layout.
//!
//! Any text can be a word, so a list in an unknown layout parses as words that would never match.
//! What gives it away is that most of its words hold the same separator, or that nearly every word
//! has a tag of its own.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::fields::{ends_caseless, is_known_tag, is_numeral};
use crate::error::{Result, error};
use crate::text::fold::{Folding, is_unspaced};
use crate::text::words::UserWord;

/// What other layouts put between fields or around them.
const SEPARATORS: &str = ",;|/:=\"[{<\\^";
/// Punctuation of which a phrase, a title or a mail address may hold one, but seldom two.
const PROSE_SEPARATORS: &str = "，；、：@";

/// A separator that a real word could hold, as `km/h` does, must occur in this many rows to count.
const MIN_DOUBTFUL_ROWS: usize = 3;
/// With fewer distinct unknown tags than this, it is plausible that each word has its own.
const MIN_UNKNOWN_TAGS: usize = 8;
/// Tags are counted in this many rows, which bounds the memory.
const ROWS_CHECKED: usize = 10_000;

#[derive(Default)]
pub struct Checks {
    rows: usize,
    separators: BTreeMap<char, Evidence>,
    /// The tags that are of no well-known set, and the first row with one.
    unknown_tags: HashSet<String>,
    first_unknown_tag: Option<(usize, String)>,
    /// How many of the unknown tags are another spelling of their word, or a reading in kana.
    respellings: usize,
}

/// The rows whose words hold one separator.
struct Evidence {
    first_line: usize,
    first_word: String,
    rows: usize,
    has_unlikely_word: bool,
}

/// How plausible it is that a separator is really part of a word.
#[derive(PartialEq)]
enum Plausibility {
    /// Some real words hold the separator in this way.
    Doubtful,
    /// Real words hardly ever hold the separator in this way.
    Unlikely,
}

impl Checks {
    /// Records `row`, which was parsed from `line`. `is_cell` is true if the word came from a table
    /// with known columns.
    pub fn add(&mut self, row: &UserWord, line: &str, is_cell: bool, number: usize) {
        self.rows += 1;
        let word = row.word;
        if self.rows <= ROWS_CHECKED
            && let Some(tag) = row.tag.filter(|tag| !is_cell && !is_known_tag(word, tag))
        {
            self.first_unknown_tag.get_or_insert_with(|| (number, tag.into()));
            let is_new = self.unknown_tags.insert(tag.into());
            self.respellings +=
                usize::from(is_new && (is_phonetic(tag) || is_respelling(word, tag)));
        }
        let is_quoted = line.starts_with('"') && !word.starts_with('"');
        if is_cell || is_quoted || word.chars().all(char::is_alphanumeric) {
            return;
        }
        let is_annotated = line.trim_end_matches(|c| SEPARATORS.contains(c)).len() > word.len();
        let before_annotation = mark_before_annotation(word).filter(|_| !is_annotated);
        if let Some(mark) = before_annotation {
            self.record(mark, Plausibility::Unlikely, word, number);
        }
        let marks = SEPARATORS.chars().chain(PROSE_SEPARATORS.chars());
        for mark in marks.filter(|&mark| Some(mark) != before_annotation) {
            if let Some(plausibility) = plausibility_of_mark(word, mark, is_annotated) {
                self.record(mark, plausibility, word, number);
            }
        }
        if let Some(mark) = list_mark(word) {
            self.record(mark, Plausibility::Doubtful, word, number);
        }
        if !line.contains('\t')
            && let Some(plausibility) = plausibility_of_spaces(word, is_annotated)
        {
            self.record(' ', plausibility, word, number);
        }
    }

    fn record(&mut self, separator: char, plausibility: Plausibility, word: &str, line: usize) {
        let evidence = self.separators.entry(separator).or_insert_with(|| Evidence {
            first_line: line,
            first_word: word.into(),
            rows: 0,
            has_unlikely_word: false,
        });
        evidence.rows += 1;
        evidence.has_unlikely_word |= plausibility == Plausibility::Unlikely;
    }

    pub fn finish(self) -> Result<()> {
        let is_misread = |evidence: &Evidence| {
            2 * evidence.rows > self.rows
                && (evidence.has_unlikely_word || evidence.rows >= MIN_DOUBTFUL_ROWS)
        };
        if let Some((separator, evidence)) = self.separators.iter().find(|(_, e)| is_misread(e)) {
            let error = error!(
                Syntax,
                "{:.60?} would be one word, and most words hold {separator:?} as it does: write \
                 `word [frequency] [tag]`, or `frequency <tab> word`, and put a word in double \
                 quotes if all this is part of it",
                evidence.first_word
            );
            return Err(error.at_line(evidence.first_line));
        }
        let tags = self.unknown_tags.len();
        match self.first_unknown_tag {
            Some((line, tag))
                if (tags >= MIN_UNKNOWN_TAGS || self.respellings > 1)
                    && 4 * tags > 3 * self.rows.min(ROWS_CHECKED) =>
            {
                let error = error!(
                    Syntax,
                    "{tag:.40?} would be a tag, and nearly every word has another, as readings and \
                     translations do: write `word [frequency] [tag]`, or start with the heading \
                     `word,tag` if they are tags"
                );
                Err(error.at_line(line))
            }
            _ => Ok(()),
        }
    }
}

fn is_respelling(word: &str, other: &str) -> bool {
    Folding::ToSimplified.key(word) == Folding::ToSimplified.key(other)
}

/// Whether `text` is in kana or zhuyin alone, as a reading is.
fn is_phonetic(text: &str) -> bool {
    text.chars().all(|c| matches!(c, '\u{3041}'..='\u{312f}' | 'ˉ' | 'ˊ' | 'ˇ' | 'ˋ' | '˙'))
}

/// The mark of an item in a document's list, which is no part of the word: `1.剧本杀`, `•剧本杀`, `“剧本杀”`.
fn list_mark(word: &str) -> Option<char> {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let mark = rest.chars().next()?;
    let is_mark = match mark {
        '.' | '．' | '、' | ')' | '）' => rest.len() < word.len(),
        '\'' | '‘' | '“' => word.ends_with(['\'', '’', '”']),
        _ => "•●■▪◆".contains(mark),
    };
    (is_mark && rest[mark.len_utf8()..].starts_with(char::is_alphabetic)).then_some(mark)
}

/// Finds a separator that is followed only by a frequency or a tag: `剧本杀_n`, `剧本杀(5)`,
/// `Paris/PROPN`.
fn mark_before_annotation(word: &str) -> Option<char> {
    let is_mark = |c: char| !c.is_alphanumeric() && !" -.·".contains(c);
    let (before, rest) = word.split_at(word.find(is_mark)?);
    let field = rest.trim_matches(is_mark);
    let is_annotation = if ends_caseless(before) {
        is_numeral(field) || is_known_tag(before, field)
    } else {
        field.len() > 2 && field.starts_with(char::is_uppercase) && is_known_tag(before, field)
    };
    rest.chars().next().filter(|_| is_annotation)
}

fn plausibility_of_mark(word: &str, mark: char, is_annotated: bool) -> Option<Plausibility> {
    let is_digit = |c: char| c.is_ascii_digit();
    // Separators are normal in links, in emoticons, and in numbers such as `1,000` and `16:9`.
    if !word.contains(mark) || word.contains("://") && !word.contains([' ', ',']) {
        return None;
    }
    let sides = word.match_indices(mark).map(|(at, mark)| (&word[..at], &word[at + mark.len()..]));
    let mut sides = sides.filter(|(a, b)| !(a.ends_with(is_digit) && b.starts_with(is_digit)));
    let (before, after) = sides.next().filter(|_| word.contains(char::is_alphanumeric))?;
    let is_repeated = sides.next().is_some();
    if PROSE_SEPARATORS.contains(mark) {
        return is_repeated.then_some(Plausibility::Doubtful);
    }
    // The row's fields are separated by something else, so a single mark is part of the word.
    if is_annotated && !is_repeated && !after.is_empty() && !word.contains(' ') && mark != ':' {
        return None;
    }
    let is_count = mark != ',' && mark != '/' && is_numeral(after.trim());
    let is_unlikely = is_repeated
        || after.is_empty()
        || is_count
        || ends_caseless(before.trim_end()) && !is_annotated;
    Some(if is_unlikely { Plausibility::Unlikely } else { Plausibility::Doubtful })
}

fn plausibility_of_spaces(word: &str, is_annotated: bool) -> Option<Plausibility> {
    let (first, rest) = word.split_once(char::is_whitespace)?;
    let rest = Vec::from_iter(rest.split_whitespace());
    // A count, a rank or a bullet before the word.
    if !first.contains(char::is_alphabetic) {
        return Some(if is_annotated { Plausibility::Doubtful } else { Plausibility::Unlikely });
    }
    // A word and then its other spelling, or its parts as in the user dictionaries of Lucene.
    if ends_caseless(first) && is_respelling(first, &rest.concat()) && rest != [first] {
        return Some(Plausibility::Unlikely);
    }
    // Further columns of numbers, or a line of synonyms or of segmented text.
    let numbers = rest.iter().filter(|part| is_numeral(part)).count();
    let words = rest.iter().filter(|part| part.ends_with(is_unspaced)).count();
    // A reading, or a tag of an unknown set such as `Na` or `B-ORG`.
    let is_note = |part: &&str| {
        let is_tag = part.len() <= 2 || part.starts_with("B-");
        is_tag && part.starts_with(char::is_alphabetic) || is_phonetic(part) && !is_phonetic(first)
    };
    let is_row = numbers > 1
        || first.ends_with(is_unspaced)
            && (numbers == rest.len() || words > 1 || rest.iter().all(is_note));
    is_row.then_some(Plausibility::Doubtful)
}
