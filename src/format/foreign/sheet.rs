//! One matrix file, as numpy, pandas and spreadsheets write them.

use std::io::Read;
use std::path::PathBuf;

use crate::error::{Error, Result, error};
use crate::io::TextReader;
use crate::score::Scale;

pub(super) struct Sheet {
    pub file: Option<PathBuf>,
    pub column_names: Option<Vec<String>>,
    pub row_names: Option<Vec<String>>,
    /// At least one, all of the same length.
    pub rows: Vec<Vec<f64>>,
}

impl Sheet {
    pub fn read(mut reader: TextReader<impl Read>, scale: Scale) -> Result<Sheet> {
        let file = reader.file().map(ToOwned::to_owned);
        let mut sheet = Sheet { file, column_names: None, row_names: None, rows: Vec::new() };
        reader.for_each_line(|line| {
            let cells = split(line)?;
            // Excel's `sep=;` line is a comment too.
            if cells.first().is_none_or(|first| first.starts_with('#') || first.starts_with("sep="))
            {
                Ok(())
            } else {
                sheet.add(cells, scale)
            }
        })?;
        let Some(width) = sheet.rows.first().map(Vec::len) else {
            return Err(sheet.blame(error!(Syntax, "there are no numbers in the file")));
        };
        if let Some(names) = &mut sheet.column_names {
            if sheet.row_names.is_some() && names.len() == width + 1 {
                names.remove(0);
            }
            if names.len() != width {
                let error =
                    error!(Syntax, "the heading has {} names for {width} columns", names.len());
                return Err(sheet.blame(error));
            }
        }
        Ok(sheet)
    }

    pub fn blame(&self, error: Error) -> Error {
        error.in_optional_file(self.file.as_deref())
    }

    fn add(&mut self, mut cells: Vec<String>, scale: Scale) -> Result<()> {
        let is_name = |cell: &String| cell.parse::<f64>().is_err() && !looks_numeric(cell);
        if self.rows.is_empty() {
            if self.column_names.is_none()
                && (cells[0].is_empty()
                    || cells.last().is_some_and(is_name) && cells.iter().rev().take(2).all(is_name))
            {
                self.column_names = Some(cells);
                return Ok(());
            }
            let has_corner = self.column_names.as_ref().is_some_and(|names| names[0].is_empty());
            self.row_names = (has_corner || is_name(&cells[0])).then(Vec::new);
        }
        if let Some(names) = &mut self.row_names {
            if cells[0].is_empty() {
                return Err(error!(Syntax, "the first cell of the row is empty"));
            }
            names.push(cells.remove(0));
        }
        let row = cells.iter().map(|cell| number(cell, scale)).collect::<Result<Vec<_>>>()?;
        match self.rows.first().map_or(row.len().max(1), Vec::len) {
            width if width == row.len() => self.rows.push(row),
            width => {
                return Err(error!(Syntax, "{} numbers in a row that needs {width}", row.len()));
            }
        }
        Ok(())
    }
}

/// Whether a cell that does not parse is a number in some other spelling, and so not a name.
fn looks_numeric(cell: &str) -> bool {
    cell.chars().all(|c| c.is_numeric() || c.is_whitespace() || ".,%+-−".contains(c))
        && cell.contains(char::is_numeric)
}

fn number(cell: &str, scale: Scale) -> Result<f64> {
    let Ok(value) = cell.parse() else {
        let hint =
            if looks_numeric(cell) { ": write it plainly, with a decimal point" } else { "" };
        return Err(error!(Syntax, "{cell:?} is not a number{hint}"));
    };
    scale
        .objection(value)
        .map_or(Ok(value), |objection| Err(error!(InvalidModel, "{cell} is {objection}")))
}

/// The cells of a line, without the empty ones that spreadsheets leave at its end.
fn split(line: &str) -> Result<Vec<String>> {
    let line = line.trim_end();
    let mut cells: Vec<String> =
        match ['\t', ';', ','].into_iter().find(|&mark| line.contains(mark)) {
            // Tabs and spaces may be mixed, or indent a line, where there are only numbers.
            Some('\t')
                if line.contains('.')
                    && line.split_whitespace().all(|cell| cell.parse::<f64>().is_ok()) =>
            {
                line.split_whitespace().map(String::from).collect()
            }
            Some(mark) => {
                let mut csv = csv::ReaderBuilder::new();
                let mut csv = csv
                    .has_headers(false)
                    .delimiter(mark as u8)
                    .trim(csv::Trim::All)
                    .from_reader(line.as_bytes());
                let record =
                    csv.records().next().transpose().map_err(|cause| error!(Syntax, "{cause}"))?;
                record.iter().flatten().map(String::from).collect()
            }
            None => line.split_whitespace().map(|cell| cell.trim_matches('"').into()).collect(),
        };
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    Ok(cells)
}
