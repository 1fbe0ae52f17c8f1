//! The first lines of a corpus, from which its format and columns are detected.

use super::columns::{END_OF_SENTENCE, TypicalRow};
use super::conllu::ConlluParser;
use super::format::{CorpusFormat, TagColumn};
use super::{characters, columns, word_tag};

const LINES: usize = 500;
const BYTES: usize = 1 << 16;
/// A row of more fields than this is a sentence.
const MAX_COLUMNS: usize = 32;

#[derive(Default)]
pub(super) struct Sample {
    lines: Vec<String>,
    bytes: usize,
}

impl Sample {
    pub fn push(&mut self, line: &str) {
        self.bytes += line.len();
        self.lines.push(line.into());
    }

    pub fn is_full(&self) -> bool {
        self.lines.len() >= LINES || self.bytes >= BYTES
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> + Clone {
        self.lines.iter().map(String::as_str)
    }

    /// The format that the lines look like.
    pub fn shape(&self) -> CorpusFormat {
        let items = self.lines().flat_map(word_tag::items).take(BYTES);
        let [slashed, underscored] = ['/', '_'].map(|separator| {
            let tags = items.clone().filter_map(|item| word_tag::split(item, separator));
            // Neither a fraction nor Vietnamese `học_sinh` ends in a tag.
            let is_tag =
                |tag: &str| tag.parse::<u64>().is_err() && (separator == '/' || tag.is_ascii());
            tags.filter(|(_, tag)| is_tag(tag)).count()
        });
        if ConlluParser::recognizes(self.lines()) {
            CorpusFormat::Conllu(TagColumn::Upos)
        } else if 2 * slashed.max(underscored) > items.count() {
            if slashed >= underscored { CorpusFormat::Slash } else { CorpusFormat::Underscore }
        } else if self.has_columns() {
            CorpusFormat::Columns
        } else {
            CorpusFormat::Words
        }
    }

    /// The lines that are not blank, not `EOS`, and do not start with `#`.
    fn plain_lines(&self) -> impl Iterator<Item = &str> {
        let is_plain =
            |line: &str| !["", END_OF_SENTENCE].contains(&line) && !line.starts_with('#');
        self.lines().filter(move |line| is_plain(line.trim()))
    }

    pub fn typical_row(&self) -> TypicalRow {
        let rows = self.rows();
        let mut notes = rows.iter().flat_map(|row| &row[1..]);
        TypicalRow {
            columns: rows.first().map(Vec::len).filter(|&columns| columns < MAX_COLUMNS),
            has_tabs: !rows.is_empty() && self.plain_lines().all(|line| line.contains('\t')),
            has_id: self.has_ids(),
            has_lower_case: notes.any(|cell| cell.contains(char::is_lowercase)),
        }
    }

    /// The data rows, without headings and without rows whose word is white space.
    fn rows(&self) -> Vec<Vec<String>> {
        let rows = self.plain_lines().filter_map(|line| {
            let row = columns::fields(line);
            let is_space = row.len() == 1 && columns::space_at(line, 0).is_some();
            (!row.is_empty() && !is_space).then_some(row)
        });
        let rows = rows.filter(|row| columns::heading(row).is_none());
        rows.map(|row| row.iter().take(MAX_COLUMNS).map(ToString::to_string).collect()).collect()
    }

    /// Whether nearly all rows have one number of fields, and a second that could be a tag.
    fn has_columns(&self) -> bool {
        let rows = self.rows();
        let has_tabs = self.lines().any(|line| line.trim().contains('\t'));
        let fits = |row: &&Vec<String>| {
            (2..MAX_COLUMNS).contains(&row.len())
                && row.len() == rows[0].len()
                && (has_tabs || row[1].is_ascii())
        };
        let is_several = self.lines().filter(|line| columns::fields(line).len() > 1).count() > 1;
        is_several && !rows.is_empty() && 10 * rows.iter().filter(fits).count() >= 9 * rows.len()
    }

    /// The column of words, counted from 0, that a heading names.
    pub fn headed_word_column(&self) -> Option<usize> {
        let mut rows = self.lines().map(columns::fields).filter(|row| !row.is_empty());
        let first = rows.find(|row| !row[0].starts_with('#') || columns::heading(row).is_some())?;
        columns::heading(&first).map(|(word, _)| word)
    }

    /// Whether there are at least three columns, and the first holds consecutive token IDs.
    pub fn has_ids(&self) -> bool {
        let rows = self.rows();
        let id = |row: &[String]| row[0].parse::<u32>().ok().map(u64::from);
        let counts_on = |pair: &&[Vec<String>]| {
            id(&pair[0]).is_some_and(|before| id(&pair[1]) == Some(before + 1))
        };
        let steps = rows.windows(2).filter(counts_on).count();
        steps > 0 && rows[0].len() > 2 && 2 * steps + 1 >= rows.len()
    }

    /// The column that gives B/M/E/S labels to the characters in column `word`. Both are counted
    /// from 0.
    pub fn column_of_labels(&self, word: usize) -> Option<usize> {
        let rows = self.rows();
        (0..rows.first()?.len()).filter(|&column| column != word).find(|&column| {
            let pairs = rows.iter().filter_map(|row| row.get(word).zip(row.get(column)));
            characters::are_labelled(pairs.map(|(word, label)| (word.as_str(), label.as_str())))
        })
    }

    /// A column other than `word` in which most cells are among `tags`: `preferred` if it is one,
    /// or else the one with most. All are counted from 0.
    pub fn column_of_tags(&self, word: usize, preferred: usize, tags: &[String]) -> Option<usize> {
        let rows = self.rows();
        let count = |column: usize| {
            rows.iter().filter_map(|row| row.get(column)).filter(|cell| tags.contains(cell)).count()
        };
        let columns = (0..rows.first()?.len()).rev();
        let fitting = columns.filter(|&column| column != word && 2 * count(column) > rows.len());
        fitting.max_by_key(|&column| (column == preferred, count(column)))
    }

    /// How many of the tags in a column of CoNLL-U are among `tags`.
    pub fn count_tags(&self, column: TagColumn, tags: &[String]) -> usize {
        let mut parser = ConlluParser::default();
        let found = self.lines().filter_map(|line| parser.parse(line).ok()?.field(column.into()));
        found.filter(|found| tags.iter().any(|tag| tag == found)).count()
    }
}
