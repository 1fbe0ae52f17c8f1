//! Reads a word list, as jieba, HanLP, input methods and spreadsheets write one.

mod fields;
mod line;
mod notes;

use std::io::Read;

use self::fields::{are_headings, is_numeral};
use super::row::UserWord;
use crate::error::{Result, error};
use crate::io::TextReader;

/// What the lines so far say of those to come.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Unknown,
    /// Inside the YAML between `---` and `...` that heads a Rime dictionary.
    Preamble,
    WordFirst,
    CountFirst,
}

/// Calls `each` with every row. Comments, blank lines and headings are not rows.
pub(crate) fn for_each_row(
    reader: &mut TextReader<impl Read>,
    mut each: impl FnMut(UserWord) -> Result<()>,
) -> Result<()> {
    let mut layout = Layout::Unknown;
    let mut number = 0;
    let mut first_line = 0;
    // One row like `360 安全卫士` is a word, but a list of nothing else has its counts first.
    let mut all_start_with_number = None;
    reader.for_each_line(|line| {
        number += 1;
        let line = without_comment(line.trim());
        if line.trim_matches([',', ';']).is_empty() && line.len() != 1 {
            return Ok(());
        }
        if matches!(layout, Layout::Unknown | Layout::Preamble) {
            first_line = if layout == Layout::Unknown { number } else { first_line };
            layout = layout_after(layout, line);
        }
        let row = match layout {
            Layout::Unknown | Layout::Preamble => return Ok(()),
            Layout::WordFirst if line::has_count_first(line) && !line.is_ascii() => {
                return Err(error!(Syntax, "put the word first, as the first row does"));
            }
            Layout::WordFirst => line::parse(line)?,
            Layout::CountFirst => line::parse_count_first(line)?,
        };
        *all_start_with_number.get_or_insert(true) &= row.frequency.is_none()
            && line.split_once([' ', ',']).is_some_and(|(first, _)| is_numeral(first))
            && !is_numeral(row.word);
        row.check()?;
        each(row)
    })?;
    let error = match (layout, all_start_with_number) {
        (Layout::Preamble, _) => error!(Syntax, "`---` opens a header that no `...` closes"),
        (_, Some(true)) => error!(
            Syntax,
            "every row starts with a number: put a tab after it if it is a frequency, or the word \
             in double quotes if it is part of it"
        ),
        _ => return Ok(()),
    };
    Err(error.at_line(first_line).in_optional_file(reader.file()))
}

fn layout_after(layout: Layout, line: &str) -> Layout {
    let is_break = |c: char| c.is_whitespace() || c == '"' || line::SEPARATORS.contains(&c);
    match (layout, line) {
        (Layout::Preamble, "...") => Layout::Unknown,
        (Layout::Preamble, _) | (_, "---") => Layout::Preamble,
        _ if are_headings(line.split(is_break)) => Layout::Unknown,
        _ if line::has_count_first(line) => Layout::CountFirst,
        _ => Layout::WordFirst,
    }
}

/// A `#` starts a comment, unless it is part of a word: `C#`, `#话题#`, `Symphony #5`, `# 3 w`.
fn without_comment(line: &str) -> &str {
    let quoted = line.strip_prefix('"').and_then(|rest| rest.find('"')).unwrap_or_default();
    let starts_comment = |&at: &usize| {
        let after = line[at..].trim_start_matches('#');
        if at == 0 {
            let first = after.split_whitespace().next();
            first.is_none_or(|first| after.starts_with(char::is_whitespace) && !is_numeral(first))
        } else {
            // A spreadsheet's `#N/A` or `#REF!` is a failed frequency.
            let is_failed_cell =
                line[..at].ends_with('\t') && after.starts_with(char::is_uppercase);
            !is_failed_cell && !after.starts_with(|c: char| c.is_ascii_digit())
        }
    };
    let marks = line.match_indices('#').map(|(at, _)| at);
    let mut marks =
        marks.filter(|&at| at == 0 || (at > quoted && line[..at].ends_with(char::is_whitespace)));
    marks.find(starts_comment).map_or(line, |at| line[..at].trim_end())
}
