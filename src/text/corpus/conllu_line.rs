//! One line of CoNLL-U.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Result, error};

const COLUMNS: usize = 10;
const FORM: usize = 1;
const MISC: usize = 9;

/// Which of CoNLL-U's two tag columns to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TagColumn {
    /// The universal tags, in column 4.
    #[default]
    Upos,
    /// The treebank's own tags, in column 5.
    Xpos,
}

impl TagColumn {
    fn index(self) -> usize {
        match self {
            TagColumn::Upos => 3,
            TagColumn::Xpos => 4,
        }
    }
}

/// One line of a CoNLL-U file, which can be written back with a tag filled in.
///
/// ```
/// use hmmkit::text::{ConlluLine, TagColumn};
///
/// let line = ConlluLine::parse("1\tHello\t_\t_\t_\t_\t_\t_\t_\t_")?;
/// assert_eq!(line.word(), Some("Hello"));
/// assert!(line.with_tag(TagColumn::Upos, "INTJ").to_string().starts_with("1\tHello\t_\tINTJ\t"));
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ConlluLine<'a> {
    row: Row<'a>,
    confidence: Option<f64>,
}

#[derive(Clone, Debug)]
enum Row<'a> {
    Word([&'a str; COLUMNS]),
    /// A comment, a multiword range, an empty node, or nothing.
    Other(&'a str),
}

impl<'a> ConlluLine<'a> {
    /// Checks a line that has no line ending.
    pub fn parse(line: &'a str) -> Result<Self> {
        let line = line.trim();
        if line.contains('\r') {
            return Err(error!(
                Syntax,
                "a carriage return inside a line: end lines with LF or CRLF"
            ));
        }
        let other = Self { row: Row::Other(line), confidence: None };
        if line.is_empty() || line.starts_with('#') {
            return Ok(other);
        }
        let (mut fields, mut found) = ([""; COLUMNS], 0);
        for field in line.split('\t') {
            fields[found.min(COLUMNS - 1)] = field.trim();
            found += 1;
        }
        if found != COLUMNS {
            return Err(error!(
                Syntax,
                "a CoNLL-U row has {COLUMNS} columns separated by tabs, but this has {found}"
            ));
        }
        let is_number = |id: &str| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit());
        match fields[0] {
            _ if fields[FORM].is_empty() => Err(error!(Syntax, "the FORM column is empty")),
            id if is_number(id) => Ok(Self { row: Row::Word(fields), ..other }),
            id if id.split_once(['-', '.']).is_some_and(|(a, b)| is_number(a) && is_number(b)) => {
                Ok(other)
            }
            id => Err(error!(Syntax, "{id:?} is not a CoNLL-U ID")),
        }
    }

    /// Whether this is the first word of a sentence: its ID is 1.
    pub fn is_first_word(&self) -> bool {
        self.field(0) == Some("1")
    }

    /// The word, which may hold spaces. Comments, multiword ranges and empty nodes have none.
    pub fn word(&self) -> Option<&'a str> {
        self.field(FORM)
    }

    /// This line with `tag` in `column`, if it is a word's.
    #[must_use]
    pub fn with_tag(mut self, column: TagColumn, tag: &'a str) -> Self {
        if let Row::Word(fields) = &mut self.row {
            fields[column.index()] = tag;
        }
        self
    }

    /// This line with `Confidence=…` in its MISC column, if it is a word's.
    #[must_use]
    pub fn with_confidence(self, confidence: f64) -> Self {
        Self { confidence: Some(confidence), ..self }
    }

    pub(super) fn tag(&self, column: TagColumn) -> Option<&'a str> {
        self.field(column.index()).filter(|tag| !matches!(*tag, "_" | ""))
    }

    pub(super) fn has_space_after(&self) -> bool {
        self.field(MISC).is_some_and(|misc| !misc.split('|').any(|item| item == "SpaceAfter=No"))
    }

    fn field(&self, index: usize) -> Option<&'a str> {
        match self.row {
            Row::Word(fields) => Some(fields[index]),
            Row::Other(_) => None,
        }
    }
}

impl fmt::Display for ConlluLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = match &self.row {
            Row::Word(fields) => fields,
            Row::Other(line) => return f.write_str(line),
        };
        fields[..MISC].iter().try_for_each(|field| write!(f, "{field}\t"))?;
        let Some(confidence) = self.confidence else { return f.write_str(fields[MISC]) };
        let mut kept =
            fields[MISC].split('|').filter(|item| *item != "_" && !item.starts_with("Confidence="));
        kept.try_for_each(|item| write!(f, "{item}|"))?;
        write!(f, "Confidence={confidence:.4}")
    }
}
