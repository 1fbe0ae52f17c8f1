//! A tagger's tags beside the rows of a file with a word a line.

use std::io::{Read, Write};
use std::num::NonZeroUsize;

use super::corpus::{END_OF_SENTENCE, fields, heading};
use super::tagger::{TaggerWorker, Wanted, Word};
use crate::error::{Result, Setting, error};
use crate::format::TextReader;
use crate::memory;

/// About what a byte of a row takes while its sentence is tagged.
const COST_OF_BYTE: u64 = 32;

impl TaggerWorker<'_> {
    /// Copies a file with a word a line and blank lines between sentences, and adds each word's tag as a
    /// last column. Its [features](crate::text::Tagger::features) come from the columns that they were
    /// learned from. So do the words by default, or else from the column that a heading names, or else
    /// from the first that does not number the tokens.
    pub fn tag_columns(
        &mut self,
        mut reader: TextReader<impl Read>,
        word_column: Option<NonZeroUsize>,
        output: &mut impl Write,
    ) -> Result<()> {
        let given = word_column.or_else(|| self.tagger.file()?.word_column);
        let mut word_column = given.map(NonZeroUsize::get);
        let features = self.tagger.features().iter();
        let last_feature = features.filter_map(|name| name.parse().ok()).max().unwrap_or(0);
        let mut rows: Vec<String> = Vec::new();
        let mut held = 0;
        let mut growth = memory::Growth::default();
        let mut first_row: Option<String> = None;
        reader.for_each_line(|line| {
            let (row, cells) = (line.trim_end(), fields(line));
            // In a file of words alone, `EOS` is a word.
            let is_end = row == END_OF_SENTENCE
                && first_row.as_ref().is_some_and(|first| fields(first).len() > 1);
            if cells.is_empty() || is_end {
                held = 0;
                self.write_rows(&std::mem::take(&mut rows), &mut word_column, output)?;
                return Ok(writeln!(output, "{line}")?);
            }
            // Files that were joined end to end repeat their heading.
            if first_row.get_or_insert_with(|| row.to_owned()) == row
                && let Some((word, _)) = heading(&cells)
            {
                self.write_rows(&std::mem::take(&mut rows), &mut word_column, output)?;
                word_column = Some(given.map_or(word + 1, NonZeroUsize::get));
                return Ok(writeln!(output, "{row}{}predicted", separator(line))?);
            }
            let last = word_column.unwrap_or(1).max(last_feature);
            if cells.len() < last {
                let error = error!(
                    InvalidInput,
                    "the row has no column {last}, which holds the words or a feature"
                );
                return Err(if Some(last) == word_column {
                    error.about(Setting::WordColumn)
                } else {
                    error
                });
            }
            held += line.len() as u64 * COST_OF_BYTE;
            growth.check(held)?;
            rows.push(row.into());
            Ok(())
        })?;
        self.write_rows(&rows, &mut word_column, output)
    }

    /// Tags the rows of one sentence. `word_column` is counted from 1. If it is not known yet, these rows
    /// decide it.
    fn write_rows(
        &mut self,
        rows: &[String],
        word_column: &mut Option<usize>,
        output: &mut impl Write,
    ) -> Result<()> {
        let tagger = self.tagger;
        let cells = Vec::from_iter(rows.iter().map(|row| fields(row)));
        let Some(first) = cells.first() else { return Ok(()) };
        let word_column = *word_column.get_or_insert_with(|| {
            let mut ids = (u64::from(first[0] != "0")..).zip(&cells);
            let has_ids = ids.all(|(id, row)| row.len() > 1 && row[0].parse() == Ok(id));
            if has_ids { 2 } else { 1 }
        });
        let features = Vec::from_iter(
            cells.iter().map(|cells| tagger.features_in(|index| Some(&**cells.get(index)?))),
        );
        let words = cells
            .iter()
            .zip(&features)
            .map(|(cells, own)| Word::new(&cells[word_column - 1]).with_features(own));
        let mut tags = Vec::new();
        self.classes(words, Wanted::Tags, &mut tags)?;
        for (row, (tag, _)) in rows.iter().zip(tags) {
            writeln!(output, "{row}{}{}", separator(row), tagger.tag_name(tag))?;
        }
        Ok(())
    }
}

fn separator(row: &str) -> char {
    if row.contains(' ') && !row.contains('\t') { ' ' } else { '\t' }
}
