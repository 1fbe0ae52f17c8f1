//! A tagger's tags beside the rows of a file with a word a line.

use std::io::{Read, Write};
use std::num::NonZeroUsize;

use super::corpus::{fields, heading};
use super::tagger::{TaggerWorker, Wanted, Word};
use crate::error::{Result, Setting, error};
use crate::format::TextReader;
use crate::memory;

/// About what a byte of a row takes while its sentence is tagged.
const COST_OF_BYTE: u64 = 32;

impl TaggerWorker<'_> {
    /// Copies a file with a word a line and blank lines between sentences, and adds each word's tag as a
    /// last column. Its [features](crate::text::Tagger::features) come from the columns that they were
    /// learned from. So do the words by default, or else from the first column.
    pub fn tag_columns(
        &mut self,
        mut reader: TextReader<impl Read>,
        word_column: Option<NonZeroUsize>,
        output: &mut impl Write,
    ) -> Result<()> {
        let word_column =
            word_column.or_else(|| self.tagger.file()?.word_column).unwrap_or(NonZeroUsize::MIN);
        let names = self.tagger.features();
        let last =
            names.iter().filter_map(|name| name.parse().ok()).fold(word_column, NonZeroUsize::max);
        let mut rows: Vec<String> = Vec::new();
        let mut held = 0;
        let mut growth = memory::Growth::default();
        let mut is_first = true;
        reader.for_each_line(|line| {
            let cells = fields(line);
            if cells.is_empty() {
                held = 0;
                self.write_rows(&std::mem::take(&mut rows), word_column, output)?;
                return Ok(writeln!(output, "{line}")?);
            }
            if std::mem::take(&mut is_first) && heading(&cells).is_some() {
                return Ok(writeln!(output, "{}{}predicted", line.trim_end(), separator(line))?);
            }
            if cells.len() < last.get() {
                let error = error!(
                    InvalidInput,
                    "the row has no column {last}, which holds the words or a feature"
                );
                return Err(if last == word_column {
                    error.about(Setting::WordColumn)
                } else {
                    error
                });
            }
            held += line.len() as u64 * COST_OF_BYTE;
            growth.check(held)?;
            rows.push(line.trim_end().into());
            Ok(())
        })?;
        self.write_rows(&rows, word_column, output)
    }

    fn write_rows(
        &mut self,
        rows: &[String],
        word_column: NonZeroUsize,
        output: &mut impl Write,
    ) -> Result<()> {
        let tagger = self.tagger;
        let cells = Vec::from_iter(rows.iter().map(|row| fields(row)));
        let features = Vec::from_iter(
            cells.iter().map(|cells| tagger.features_in(|index| Some(&**cells.get(index)?))),
        );
        let words = cells
            .iter()
            .zip(&features)
            .map(|(cells, own)| Word::new(&cells[word_column.get() - 1]).with_features(own));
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
