//! Where in a row the tag stands.

use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, error};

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
    /// This column if it may hold `tags`. XPOS may hold any.
    pub(in crate::text) fn fitting<'a>(self, mut tags: impl Iterator<Item = &'a str>) -> Self {
        if tags.all(|tag| UNIVERSAL_TAGS.contains(&tag)) { self } else { Self::Xpos }
    }
}

/// The column, counted from 1, that tags were read from, where it is not one of the usual ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(in crate::text) enum TagSource {
    /// Of CoNLL-U, and neither UPOS nor XPOS.
    Conllu(NonZeroUsize),
    /// Of a file with a word a line, and not the second.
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
