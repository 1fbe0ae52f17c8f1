//! The formats of a labelled corpus, and the columns that can hold its tags.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, error};

/// The format of a labelled corpus. A [`CorpusReader`](super::CorpusReader) can usually detect it.
///
/// ```
/// use hmmkit::format::TextReader;
/// use hmmkit::text::CorpusFormat;
///
/// let corpus = CorpusFormat::Slash.read(TextReader::new("and/or/CCONJ so/ADV".as_bytes()))?;
/// assert_eq!(corpus[0].words().collect::<Vec<_>>(), ["and/or", "so"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CorpusFormat {
    /// CoNLL-U or CoNLL-X, with the tags of one column. Empty nodes are skipped.
    Conllu(TagColumn),
    /// The words of CoNLL-U alone, for a segmenter: its tag columns may be empty.
    ConlluWords,
    /// One sentence per line, as `word/tag`. The tag follows the last slash.
    Slash,
    /// One sentence per line, as `word_TAG`. The tag follows the last underscore.
    Underscore,
    /// One word per line, followed by its tag and any further columns, with blank lines between
    /// sentences.
    Columns,
    /// One sentence per line, as words separated by white space, for a segmenter.
    Words,
}

impl CorpusFormat {
    /// The format that a file's extension stands for: `.conllu`; `.tsv` or `.conll` for columns;
    /// `.pos` or `.tagged` for slashes; `.seg` for words.
    pub fn of_extension(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "conllu" => Some(Self::Conllu(TagColumn::Upos)),
            "tsv" | "conll" => Some(Self::Columns),
            "pos" | "tagged" => Some(Self::Slash),
            "seg" => Some(Self::Words),
            _ => None,
        }
    }

    /// The format's description for error messages, and its name as an option.
    pub(super) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Conllu(_) | Self::ConlluWords => ("CoNLL-U", "conllu"),
            Self::Slash => ("word/tag", "slash"),
            Self::Underscore => ("word_TAG", "underscore"),
            Self::Columns => ("a word and its tag a line", "columns"),
            Self::Words => ("words and spaces", "words"),
        }
    }
}

/// The tags of Universal Dependencies. `CONJ` is version 1's name for `CCONJ`.
pub(super) const UNIVERSAL_TAGS: [&str; 18] = [
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "CONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON",
    "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
];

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
    /// Returns this column if all `tags` are universal ones, and otherwise XPOS.
    pub(in crate::text) fn fitting<'a>(self, mut tags: impl Iterator<Item = &'a str>) -> Self {
        if tags.all(|tag| UNIVERSAL_TAGS.contains(&tag)) { self } else { Self::Xpos }
    }
}

/// The column, counted from 1, that tags were read from, where it is not one of the usual ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(in crate::text) enum TagSource {
    /// A CoNLL-U column other than UPOS and XPOS.
    Conllu(NonZeroUsize),
    /// A column other than the second, in a file with one word per line.
    Columns(NonZeroUsize),
}

/// A column of a corpus, by name or by number. It parses from `upos`, `xpos` or a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CorpusColumn {
    /// One of CoNLL-U's tag columns.
    Named(TagColumn),
    /// Any column, counted from 1.
    Number(NonZeroUsize),
}

impl From<TagColumn> for CorpusColumn {
    fn from(column: TagColumn) -> Self {
        Self::Named(column)
    }
}

impl FromStr for CorpusColumn {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "upos" => Ok(TagColumn::Upos.into()),
            "xpos" => Ok(TagColumn::Xpos.into()),
            number => number.parse().map(Self::Number).map_err(|_| {
                error!(InvalidOption, "a column is upos, xpos or a number counted from 1")
            }),
        }
    }
}

impl fmt::Display for CorpusColumn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(TagColumn::Upos) => f.write_str("UPOS"),
            Self::Named(TagColumn::Xpos) => f.write_str("XPOS"),
            Self::Number(number) => write!(f, "column {number}"),
        }
    }
}
