//! Splitting the lines of a matrix file into cells.

use csv::{ReaderBuilder, StringRecord, Trim};

use crate::error::{Result, error};

/// What parts the cells of one file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    /// Any run of white space.
    Blanks,
    Mark(u8),
}

impl Separator {
    /// The separator of `text`, whose last row is `row`. A row has no punctuation after its name.
    pub fn of(text: &str, row: &str) -> Self {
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
    pub fn split(self, line: &str) -> Result<Vec<String>> {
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

/// A `#` that fills a cell is a name, as in Penn's tags. Excel's `sep=;` line is a comment too.
pub(super) fn is_comment(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\u{feff}']);
    let is_cell = |rest: &str| {
        let is_marked = rest.starts_with([',', ';'])
            || rest.starts_with(" $ ")
            || rest.strip_prefix('\t').is_some_and(|cells| cells.contains('\t'));
        is_marked && rest.contains(|c: char| !",;".contains(c) && !c.is_whitespace())
    };
    line.starts_with("sep=") || line.strip_prefix('#').is_some_and(|rest| !is_cell(rest))
}

/// Whether a cell is no number, in this spelling or another.
pub(super) fn is_name(cell: &str) -> bool {
    cell.parse::<f64>().is_err() && !looks_numeric(cell)
}

pub(super) fn looks_numeric(cell: &str) -> bool {
    let is_part = |c: char| c.is_numeric() || c.is_whitespace() || ".,;%+-−".contains(c);
    cell.chars().all(is_part) && cell.contains(char::is_numeric)
}

/// Whether these could be names rather than weights: whole numbers that rise, or pass 1.
pub(super) fn are_numerals(cells: &[String]) -> bool {
    let numbers: Option<Vec<u64>> = cells.iter().map(|cell| cell.parse().ok()).collect();
    numbers.is_some_and(|all| all.is_sorted_by(|a, b| a < b) || all.iter().any(|&n| n > 1))
}
