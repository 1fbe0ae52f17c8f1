//! Reads a word list, as jieba, HanLP, input methods and spreadsheets write one.

mod checks;
mod fields;
mod line;

use std::io::Read;

use self::checks::Checks;
use self::fields::{Column, is_numeral};
use super::row::UserWord;
use crate::error::{Result, error};
use crate::io::TextReader;

/// The layout of the file, as detected from the lines so far.
#[derive(PartialEq)]
enum Layout {
    Unknown,
    /// Inside the YAML between `---` and `...` that heads a Rime dictionary.
    Preamble,
    Rime,
    WordFirst,
    /// Cells with this separator between them, in the order that the first row gave.
    Table(char, Vec<Column>),
}

/// Calls `each` with every row. Comments, blank lines and headings are not rows.
pub(crate) fn for_each_row(
    reader: &mut TextReader<impl Read>,
    mut each: impl FnMut(UserWord) -> Result<()>,
) -> Result<()> {
    let mut layout = Layout::Unknown;
    let mut checks = Checks::default();
    let (mut number, mut first_line) = (0, 0);
    reader.for_each_line(|whole| {
        number += 1;
        let line = without_comment(whole.trim());
        if line.trim_matches([',', ';']).is_empty() && line.len() != 1 {
            return Ok(());
        }
        if layout == Layout::Unknown {
            first_line = number;
            // Skip Excel's `sep=;` line.
            if line.strip_prefix("sep=").is_some_and(|separator| separator.len() <= 1) {
                return Ok(());
            }
            if let Some((separator, columns)) = fields::heading(line) {
                // Words may hold spaces, so use the ordinary parser instead of splitting into
                // cells.
                let is_usual = separator == ' ' && columns[0] == Column::Word;
                layout =
                    if is_usual { Layout::WordFirst } else { Layout::Table(separator, columns) };
                return Ok(());
            }
            if let Some(name) = fields::unknown_column(line) {
                return Err(error!(
                    Syntax,
                    "a word list has no column {name:.40?}: remove it, or name it `frequency` or `tag`"
                ));
            }
            layout = match line {
                "---" => Layout::Preamble,
                _ if line::has_count_first(line) => {
                    Layout::Table('\t', vec![Column::Frequency, Column::Word, Column::Tag])
                }
                _ => Layout::WordFirst,
            };
        }
        if let Some((separator, columns)) = fields::heading(line).filter(|(c, _)| *c != ' ') {
            // Lists that were joined end to end repeat their heading.
            return match layout == Layout::Table(separator, columns) {
                true => Ok(()),
                false => Err(error!(Syntax, "this is a heading row: remove the rows above it")),
            };
        }
        let row = match &layout {
            Layout::Preamble => {
                layout = if line == "..." { Layout::Rime } else { Layout::Preamble };
                return Ok(());
            }
            // Keep leading tabs, since the first cell may be empty.
            Layout::Table('\t', columns) if columns[0] != Column::Word => {
                line::parse_cells(without_comment(whole.trim_end()), '\t', columns)?
            }
            Layout::Table(separator, columns) => line::parse_cells(line, *separator, columns)?,
            Layout::Rime if line.contains('\t') => line::parse_rime(line)?,
            _ if line::has_count_first(line) && !line.is_ascii() => {
                return Err(error!(Syntax, "put the word first, as the first row does"));
            }
            _ => line::parse(line)?,
        };
        row.check()?;
        let is_unclosed = line.starts_with('"') && line.matches('"').count() == 1;
        if row.word.contains('\t') || is_unclosed && row.word.contains(char::is_alphanumeric) {
            return Err(error!(Syntax, "a word cannot hold a tab or a line break"));
        }
        let is_cell = matches!(layout, Layout::Table(..));
        checks.add(&row, line, is_cell, number);
        // A spreadsheet doubles the quotes inside a quoted cell.
        match row.word.contains("\"\"") {
            true => each(UserWord { word: &row.word.replace("\"\"", "\""), ..row }),
            false => each(row),
        }
    })?;
    let outcome = match layout {
        Layout::Preamble => {
            Err(error!(Syntax, "`---` opens a header that no `...` closes").at_line(first_line))
        }
        _ => checks.finish(),
    };
    outcome.map_err(|error| error.in_optional_file(reader.file()))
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
            // A spreadsheet's `#N/A` or `#REF!` is a malformed frequency, not a comment.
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
