//! One matrix file, as numpy, pandas, R and spreadsheets write them.

use std::io::Read;
use std::path::PathBuf;

use csv::{ReaderBuilder, StringRecord, Trim};

use crate::dense::check_state_count;
use crate::error::{Error, Result, error};
use crate::format::native::parsing::ENTRY_BYTES;
use crate::io::{TextReader, count_bytes, with_line_feeds};
use crate::memory;
use crate::score::Scale;

/// A comment with one of these is a title, even if it has a word for each column.
const TITLE_WORDS: [&str; 6] =
    ["matri", "vector", "probabilit", "distribution", "transition", "emission"];

#[derive(Default)]
pub(super) struct Sheet {
    file: Option<PathBuf>,
    pub column_names: Option<Vec<String>>,
    /// The names in the comment above the first row, which is where `numpy.savetxt` puts them.
    pub comment_names: Option<Vec<String>>,
    pub row_names: Option<Vec<String>>,
    /// The numbers. There is at least one row, and all rows have the same length.
    pub rows: Vec<Vec<f64>>,
    /// The first row as it was written, if only the shape can tell whether it is a heading.
    numerals: Option<Vec<String>>,
}

impl Sheet {
    pub fn read(reader: TextReader<impl Read>, scale: Scale) -> Result<Sheet> {
        let mut sheet = Sheet { file: reader.file().map(ToOwned::to_owned), ..Sheet::default() };
        let text = reader.read_to_string().and_then(with_line_feeds);
        text.and_then(|text| sheet.fill(&text, scale)).map_err(|error| sheet.locate(error))?;
        Ok(sheet)
    }

    pub fn locate(&self, error: Error) -> Error {
        error.in_optional_file(self.file.as_deref())
    }

    pub fn width(&self) -> usize {
        self.rows[0].len()
    }

    /// Treats a first row such as `1,2,3` as the heading, if that leaves exactly `needed` rows.
    pub fn expect_rows(&mut self, needed: usize) {
        if self.rows.len() == needed + 1 && self.numerals.is_some() {
            self.column_names = self.numerals.take();
            self.rows.remove(0);
            self.row_names.iter_mut().for_each(|names| _ = names.remove(0));
        }
    }

    fn fill(&mut self, text: &str, scale: Scale) -> Result<()> {
        let marks: usize = b",;\t".iter().map(|&mark| count_bytes(text, mark)).sum();
        let cells = marks.max(text.split_whitespace().count());
        memory::check(cells as u64 * ENTRY_BYTES)?;

        let no_numbers = || error!(Syntax, "there are no numbers in the file");
        let is_row = |line: &&str| !is_comment(line) && line.contains(char::is_alphanumeric);
        let last_row = text.lines().rfind(is_row).ok_or_else(no_numbers)?;
        let separator = Separator::of(text, last_row);
        let split = |line: &str| {
            // A line is held several times over while it is split.
            memory::check((line.len().min(cells) * 96 + 6 * line.len()) as u64)?;
            separator.split(line.trim_start_matches('\u{feff}'))
        };
        let (last_row, mut comment) = (split(last_row)?, None);
        for (number, line) in (1..).zip(text.lines()).filter(|line| !line.1.trim().is_empty()) {
            if !is_comment(line) {
                let added = split(line).and_then(|cells| self.add(cells, &last_row, scale));
                added.map_err(|error| error.at_line(number))?;
            } else if self.rows.is_empty() {
                comment = line.trim().strip_prefix('#');
            }
        }

        let width = self.rows.first().ok_or_else(no_numbers)?.len();
        let has_row_names = self.row_names.is_some();
        let without_corner = |mut names: Vec<String>| {
            names.drain(..usize::from(has_row_names && names.len() == width + 1));
            names
        };
        self.column_names = self.column_names.take().map(without_corner);
        match (&self.column_names, comment) {
            (Some(names), _) if names.len() != width => {
                return Err(error!(
                    Syntax,
                    "the heading has {} names for {width} columns",
                    names.len()
                ));
            }
            (None, Some(comment)) => {
                let names = without_corner(split(comment)?);
                self.comment_names = (names.len() == width && are_names(&names)).then_some(names);
            }
            _ => {}
        }
        Ok(())
    }

    fn add(&mut self, mut cells: Vec<String>, last_row: &[String], scale: Scale) -> Result<()> {
        if cells.is_empty() {
            return Ok(());
        }
        if self.rows.is_empty() {
            if self.column_names.is_none() && is_heading(&cells, last_row) {
                self.column_names = Some(cells);
                return Ok(());
            }
            // R's `write.table` omits the heading's first cell.
            let has_corner = self.column_names.as_ref().is_some_and(|names| {
                names[0].is_empty() || names.len() + 1 == cells.len() && are_numerals(&cells[..1])
            });
            self.row_names = (has_corner || is_name(&cells[0])).then(Vec::new);
        }
        if let Some(names) = &mut self.row_names {
            if cells[0].is_empty() {
                return Err(error!(Syntax, "the first cell of the row is empty"));
            }
            names.push(cells.remove(0));
        }
        let row = cells.iter().map(|cell| number(cell, scale)).collect::<Result<Vec<_>>>()?;
        let width = self.rows.first().map_or(row.len().max(1), Vec::len);
        if width != row.len() {
            return Err(error!(
                Syntax,
                "this row has {} numbers, but the first has {width}",
                row.len()
            ));
        }
        if self.rows.is_empty() && self.column_names.is_none() && are_numerals(&cells) {
            self.numerals = Some(cells);
        }
        // Every row except a heading belongs to a state.
        check_state_count(self.rows.len())?;
        self.rows.push(row);
        Ok(())
    }
}

fn is_heading(cells: &[String], last_row: &[String]) -> bool {
    let is_fraction = |cell: &String| cell.contains('.') && !is_name(cell);
    let is_row_name = last_row.first().is_some_and(|cell| is_name(cell)) && last_row.len() > 1;
    let has_names = cells[usize::from(is_row_name)..].iter().any(|cell| is_name(cell));
    cells[0].is_empty()
        || has_names && !cells.iter().any(is_fraction)
        || cells.iter().all(|cell| is_name(cell))
        || cells.len() + 1 == last_row.len() && are_numerals(cells)
}

/// Whether the words of a comment are names, and neither a title nor a row that was commented out.
fn are_names(words: &[String]) -> bool {
    let is_title =
        |word: &String| TITLE_WORDS.iter().any(|title| word.to_lowercase().starts_with(title));
    let has_names = words.iter().any(|word| is_name(word)) || are_numerals(words);
    let distinct: foldhash::HashSet<_> = words.iter().collect();
    has_names && distinct.len() == words.len() && !words.iter().any(is_title)
}

fn number(cell: &str, scale: Scale) -> Result<f64> {
    let Ok(value) = cell.parse() else {
        let hint = if looks_numeric(cell) {
            ": write it plainly, with a decimal point, and use one separator in the whole file"
        } else {
            ""
        };
        return Err(error!(Syntax, "{:?} is not a number{hint}", format!("{cell:.40}")));
    };
    scale
        .objection(value)
        .map_or(Ok(value), |objection| Err(error!(InvalidModel, "{cell} is {objection}")))
}

/// The separator between the cells of one file.
#[derive(Clone, Copy, PartialEq)]
enum Separator {
    /// Any run of white space.
    Blanks,
    Mark(u8),
}

impl Separator {
    /// Detects the separator of `text` from its last `row`, looking past a quoted row name.
    fn of(text: &str, row: &str) -> Self {
        let mut row = row.trim().chars();
        let numbers = match row.next() {
            Some('"') => row.as_str().split_once('"').map_or("", |parts| parts.1),
            _ => row.as_str(),
        };
        let mut words =
            text.lines().filter(|line| !is_comment(line)).flat_map(str::split_whitespace);
        match b"\t;,".iter().find(|mark| numbers.as_bytes().contains(mark)) {
            // Tabs differ from spaces only where a name can hold a space.
            Some(b'\t') if words.all(|word| word.parse::<f64>().is_ok()) => Self::Blanks,
            Some(&mark) => Self::Mark(mark),
            None => Self::Blanks,
        }
    }

    /// The cells of a line, without the empty ones that spreadsheets leave at its end.
    fn split(self, line: &str) -> Result<Vec<String>> {
        let (line, mark) = match self {
            Self::Blanks => (&*line.split_whitespace().collect::<Vec<_>>().join(" "), b' '),
            Self::Mark(mark) => (line, mark),
        };
        let (mut csv, mut record) = (ReaderBuilder::new(), StringRecord::new());
        let csv = csv.has_headers(false).delimiter(mark).trim(Trim::All);
        let read = csv.from_reader(line.as_bytes()).read_record(&mut record);
        read.map_err(|cause| error!(Syntax, "{cause}"))?;
        let mut cells: Vec<String> = record.iter().map(String::from).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        Ok(cells)
    }
}

/// Whether a line is a comment or Excel's `sep=;`. A cell that holds only `#` is a name, as in
/// Penn's tags.
fn is_comment(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\u{feff}']);
    let is_cell = |rest: &str| {
        let is_marked = rest.starts_with([',', ';'])
            || rest.starts_with(" $ ")
            || rest.strip_prefix('\t').is_some_and(|cells| cells.contains('\t'));
        is_marked && rest.contains(|c: char| !",;".contains(c) && !c.is_whitespace())
    };
    line.starts_with("sep=") || line.strip_prefix('#').is_some_and(|rest| !is_cell(rest))
}

/// Whether a cell is neither a number nor a number in another notation, such as `0,5`.
fn is_name(cell: &str) -> bool {
    cell.parse::<f64>().is_err() && !looks_numeric(cell)
}

fn looks_numeric(cell: &str) -> bool {
    let is_part = |c: char| c.is_numeric() || c.is_whitespace() || ".,;%+-−".contains(c);
    cell.chars().all(is_part) && cell.contains(char::is_numeric)
}

/// Whether these cells could be numeric names, not weights: integers that increase, or exceed 1.
fn are_numerals(cells: &[String]) -> bool {
    let numbers: Option<Vec<u64>> = cells.iter().map(|cell| cell.parse().ok()).collect();
    numbers.is_some_and(|all| all.is_sorted_by(|a, b| a < b) || all.iter().any(|&n| n > 1))
}
