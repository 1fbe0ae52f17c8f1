//! Reading a corpus with one word per line and its tags in columns.

use std::borrow::Cow;
use std::num::NonZeroUsize;

use smallvec::SmallVec;

use super::collector::Collector;
use super::format::TagSource;
use super::word_tag::unescape;
use crate::error::{Result, error};

const WORD_HEADINGS: &[&str] =
    &["word", "token", "form", "text", "char", "character", "词", "词语", "单词", "詞", "字"];
const TAG_HEADINGS: &[&str] = &[
    "tag",
    "pos",
    "postag",
    "upos",
    "xpos",
    "upostag",
    "label",
    "partofspeech",
    "mark",
    "ner",
    "nertag",
    "词性",
    "詞性",
    "标签",
    "标注",
];

/// A heading is recognised only in this many rows at the top. Further down it is read as a word.
const TOP_ROWS: usize = 10;

type Fields<'a> = SmallVec<[Cow<'a, str>; 4]>;

/// The non-empty cells of a line. A word may hold spaces if the line has tabs. A comment or a
/// `-DOCSTART-` line has no cells.
pub(in crate::text) fn fields(line: &str) -> Fields<'_> {
    let line = line.trim();
    let fields: Fields = match line.contains('\t') {
        _ if is_comment(line) => Fields::new(),
        true => line.split('\t').map(str::trim).filter(|f| !f.is_empty()).map(unquote).collect(),
        false => line.split_whitespace().map(unquote).collect(),
    };
    if fields.first().is_some_and(|word| word == "-DOCSTART-") { Fields::new() } else { fields }
}

/// Whether a line is certainly a comment, and not a row for the word `#` with its tags.
fn is_comment(line: &str) -> bool {
    let rest = line.trim_start_matches('#');
    if rest.len() == line.len() || !rest.starts_with(char::is_whitespace) {
        return false;
    }
    match rest.split_once('\t') {
        Some((words, _)) => !words.trim().is_empty() || rest.contains("://"),
        None => {
            let mut words = rest.split_whitespace();
            let is_prose = |word: &str| word.len() > 2 && word.contains(char::is_lowercase);
            rest.contains(" = ") || words.clone().count() > 1 && words.all(is_prose)
        }
    }
}

/// The shape of a file's typical row, used to tell ambiguous comments from rows for the word `#`.
pub(super) struct TypicalRow {
    pub columns: Option<usize>,
    pub has_tabs: bool,
    pub has_id: bool,
    /// Whether any cell after the first has a lower-case letter.
    pub has_lower_case: bool,
}

impl TypicalRow {
    fn excludes(&self, line: &str, fields: &Fields) -> bool {
        let Some(rest) = fields.first().and_then(|first| first.strip_prefix('#')) else {
            return false;
        };
        let has_tabs = line.trim().contains('\t');
        let has_other_columns = self.columns.is_some_and(|columns| columns != fields.len());
        // A row such as `#Paris` that lacks its tag is an error, but `#begin document (a)` is a
        // comment.
        if !rest.trim_start_matches('#').is_empty() {
            return self.has_id
                || !has_tabs
                    && has_other_columns
                    && (rest.contains('=')
                        || fields.len() > 2
                        || fields.get(1).is_some_and(|next| next.contains(char::is_lowercase)));
        }
        let is_prose = !self.has_lower_case && line.contains(char::is_lowercase);
        self.has_id || has_other_columns || !has_tabs && (self.has_tabs || is_prose)
    }
}

/// MeCab's end of a sentence.
pub(in crate::text) const END_OF_SENTENCE: &str = "EOS";

/// The white space in the cell at `column`, if that is all it holds. In a file with a character a
/// line, such a cell is a character like any other.
pub(super) fn space_at(line: &str, column: usize) -> Option<&str> {
    let cell = match line.contains('\t') {
        true => line.split('\t').nth(column)?,
        false if column == 0 => {
            let (first, rest) = line.split_at(line.chars().next()?.len_utf8());
            rest.starts_with(' ').then_some(first)?
        }
        false => return None,
    };
    (!cell.is_empty() && cell.trim().is_empty()).then_some(cell)
}

/// A spreadsheet puts quotes around a cell, and doubles those inside. A CSV reader cannot be used,
/// because plain files have a bare `"` as a word.
fn unquote(field: &str) -> Cow<'_, str> {
    match field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.is_empty() && !inner.replace("\"\"", "").contains('"') => {
            inner.replace("\"\"", "\"").into()
        }
        _ => field.into(),
    }
}

/// If this is a heading row, the columns that it gives to the word and the tag.
pub(in crate::text) fn heading(fields: &Fields) -> Option<(usize, usize)> {
    let find = |names: &[&str]| {
        fields.iter().position(|field| {
            let name = field.to_lowercase().replace([' ', '_', '-'], "");
            names.contains(&name.as_str()) || names.contains(&name.trim_end_matches('s'))
        })
    };
    find(WORD_HEADINGS).zip(find(TAG_HEADINGS))
}

pub(super) struct Columns {
    /// Counted from 0.
    word: usize,
    /// The tag column, counted from 0. It defaults to the one that the heading names, or else to
    /// the one beside the word.
    tag: Option<usize>,
    /// How many columns the first row has.
    count: Option<usize>,
    heading: Vec<String>,
    rows: usize,
    usual: TypicalRow,
}

impl Columns {
    pub fn new(word: usize, tag: Option<usize>, usual: TypicalRow) -> Self {
        Self { word, tag, count: None, heading: Vec::new(), rows: 0, usual }
    }

    pub fn has_heading(&self) -> bool {
        !self.heading.is_empty()
    }

    pub fn add(&mut self, line: &str, corpus: &mut Collector) -> Result<()> {
        let mut fields = fields(line);
        let is_comment = self.usual.excludes(line, &fields) && heading(&fields).is_none();
        if is_comment || line.trim() == END_OF_SENTENCE {
            fields.clear();
        }
        let word = self.word;
        if !fields.is_empty()
            && fields.len() + 1 == self.count.unwrap_or(2)
            && word <= fields.len()
            && let Some(space) = space_at(line, word)
        {
            fields.insert(word, space.into());
        }
        if self.count.is_none() && !fields.is_empty() {
            self.start(&fields)?;
        }
        // Files that were joined end to end repeat their heading.
        if fields.is_empty() || fields.iter().eq(&self.heading) {
            corpus.end_sentence();
            return Ok(());
        }
        self.rows += 1;
        if self.rows <= TOP_ROWS && self.heading.is_empty() && heading(&fields).is_some() {
            return Err(error!(Syntax, "this is a heading row: remove the rows above it"));
        }
        if let Some(count) = self.count.filter(|&count| count != fields.len()) {
            let found = fields.len();
            return Err(error!(Syntax, "the first row has {count} columns, but this has {found}"));
        }
        let tag = self.tag.unwrap_or(1);
        corpus.open.push_spaced(&unescape(&fields[word]), Some(&fields[tag]));
        corpus.open.source =
            NonZeroUsize::new(tag + 1).filter(|_| tag != 1).map(TagSource::Columns);
        corpus.open.word_column =
            NonZeroUsize::new(word + 1).filter(|_| !corpus.feature_columns.is_empty());
        corpus.add_features(tag, |column| Some(&**fields.get(column)?))
    }

    fn start(&mut self, fields: &Fields) -> Result<()> {
        let count = *self.count.insert(fields.len());
        if count < 2 {
            return Err(error!(
                Syntax,
                "a row has a word and its tag, with a tab or a space between, but this has 1 column"
            ));
        }
        if let Some((_, tag)) = heading(fields) {
            self.tag.get_or_insert(tag);
            self.heading = fields.iter().map(ToString::to_string).collect();
        }
        let word = self.word;
        if word >= count {
            let number = word + 1;
            return Err(error!(
                AmbiguousWordColumn,
                "column {number} holds no words: there are {count} columns"
            ));
        }
        let tag = *self.tag.get_or_insert(if word + 1 < count { word + 1 } else { word - 1 });
        if tag == word {
            let number = tag + 1;
            return Err(error!(
                AmbiguousWordColumn,
                "column {number} holds no tags if it holds the words"
            ));
        }
        if tag >= count {
            return Err(error!(
                AmbiguousTagColumn,
                "column {} holds no tags: there are {count} columns, and the word is in column {}",
                tag + 1,
                word + 1
            ));
        }
        Ok(())
    }
}
