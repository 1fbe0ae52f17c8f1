//! Reading a word a line, with its tags in columns.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::collector::Collector;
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

/// A heading is looked for in so many rows. Further down, such a row is taken for a word.
const TOP_ROWS: usize = 10;

type Fields<'a> = SmallVec<[Cow<'a, str>; 4]>;

/// The cells of a line that are not empty. A word may hold spaces if the line has tabs.
/// A comment such as `# sent_id = 1` has none, and neither has the start of a document.
pub(super) fn fields(line: &str) -> Fields<'_> {
    let line = line.trim();
    let fields: Fields = match line.contains('\t') {
        true => line.split('\t').map(str::trim).filter(|f| !f.is_empty()).map(unquote).collect(),
        false if line.starts_with("# ") && line.contains(" = ") => Fields::new(),
        false => line.split_whitespace().map(unquote).collect(),
    };
    if fields.first().is_some_and(|word| word == "-DOCSTART-") { Fields::new() } else { fields }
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
pub(super) fn heading(fields: &Fields) -> Option<(usize, usize)> {
    let find = |names: &[&str]| {
        fields.iter().position(|field| {
            let name = field.to_lowercase().replace([' ', '_', '-'], "");
            names.contains(&name.as_str()) || names.contains(&name.trim_end_matches('s'))
        })
    };
    find(WORD_HEADINGS).zip(find(TAG_HEADINGS))
}

pub(super) struct Columns {
    word: usize,
    /// Counted from 0. Without it the heading decides, or else it is the second.
    tag: Option<usize>,
    /// How many columns the first row has.
    count: Option<usize>,
    heading: Vec<String>,
    rows: usize,
}

impl Columns {
    pub fn new(tag: Option<usize>) -> Self {
        Self { word: 0, tag, count: None, heading: Vec::new(), rows: 0 }
    }

    pub fn add(&mut self, line: &str, corpus: &mut Collector) -> Result<()> {
        let fields = fields(line);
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
        corpus.open.push(&unescape(&fields[self.word]), Some(&fields[self.tag.unwrap_or(1)]));
        Ok(())
    }

    fn start(&mut self, fields: &Fields) -> Result<()> {
        let count = *self.count.insert(fields.len());
        if count < 2 {
            return Err(error!(
                Syntax,
                "a row has a word and its tag, with a tab or a space between, but this has 1 column"
            ));
        }
        if let Some((word, tag)) = heading(fields) {
            (self.word, self.tag) = (word, self.tag.or(Some(tag)));
            self.heading = fields.iter().map(ToString::to_string).collect();
        }
        match self.tag {
            Some(tag) if tag >= count || tag == self.word => Err(error!(
                InvalidOption,
                "--column {} holds no tags: there are {count} columns, and the word is in column {}",
                tag + 1,
                self.word + 1
            )),
            _ => Ok(()),
        }
    }
}
