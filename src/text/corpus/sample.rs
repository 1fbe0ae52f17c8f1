//! The first lines of a corpus, and what they show of it.

use super::column::TagColumn;
use super::conllu_line::ConlluParser;
use super::format::CorpusFormat;
use super::{columns, marks, word_tag};

const LINES: usize = 500;
const BYTES: usize = 1 << 16;
/// A row of more fields than this is a sentence.
const MOST_COLUMNS: usize = 32;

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

    /// The rows that are neither blank nor a heading.
    fn rows(&self) -> Vec<Vec<String>> {
        let rows = self.lines().map(columns::fields).filter(|row| !row.is_empty());
        let rows = rows.filter(|row| columns::heading(row).is_none());
        rows.map(|row| row.iter().take(MOST_COLUMNS).map(ToString::to_string).collect()).collect()
    }

    /// Whether nearly all rows have one number of fields, and a second that could be a tag.
    fn has_columns(&self) -> bool {
        let rows = self.rows();
        let has_tabs = self.lines().any(|line| line.trim().contains('\t'));
        let fits = |row: &&Vec<String>| {
            (2..MOST_COLUMNS).contains(&row.len())
                && row.len() == rows[0].len()
                && (has_tabs || row[1].is_ascii())
        };
        rows.len() > 1 && 10 * rows.iter().filter(fits).count() >= 9 * rows.len()
    }

    /// Whether the first column counts the words, and no heading says where they are.
    pub fn has_unnamed_ids(&self) -> bool {
        let rows = self.rows();
        let counts_from = |first| {
            rows.iter().zip(first..first + 2).all(|(row, id): (_, u8)| row[0] == id.to_string())
        };
        rows.len() > 1
            && rows[0].len() > 2
            && (counts_from(0) || counts_from(1))
            && self.lines().all(|line| columns::heading(&columns::fields(line)).is_none())
    }

    /// The column, counted from 0, that marks characters with their places in words.
    pub fn column_of_marks(&self) -> Option<usize> {
        let rows = self.rows();
        (1..rows.first()?.len()).find(|&column| {
            marks::are_marked(rows.iter().filter_map(|row| Some((&*row[0], &**row.get(column)?))))
        })
    }

    /// How many of the tags in a column of CoNLL-U are among `tags`.
    pub fn count_tags(&self, column: TagColumn, tags: &[String]) -> usize {
        let mut parser = ConlluParser::default();
        let found = self.lines().filter_map(|line| parser.parse(line).ok()?.field(column.into()));
        found.filter(|found| tags.iter().any(|tag| tag == found)).count()
    }
}
