//! Labelled sentences, from files or from lists.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use hmmkit::format::TextReader;
use hmmkit::text::{CorpusFormat, CorpusReader, Sentence, TagColumn};
use pyo3::prelude::*;

use crate::arguments::choice;
use crate::errors::OrRaise;
use crate::strings::Word;
use crate::tagger::Tagger;

const FORMATS: [(&str, CorpusFormat); 5] = [
    ("conllu", CorpusFormat::Conllu(TagColumn::Upos)),
    ("slash", CorpusFormat::Slash),
    ("underscore", CorpusFormat::Underscore),
    ("columns", CorpusFormat::Columns),
    ("words", CorpusFormat::Words),
];

/// By a feature's name, its value for each word.
pub type Features = BTreeMap<String, Vec<String>>;

pub fn open(path: &Path, encoding: &str) -> hmmkit::Result<TextReader<std::fs::File>> {
    Ok(TextReader::open(path)?.encoding(encoding.parse()?))
}

/// The keywords that say how a file is read. The first is what it is read for: `tags`, `words` or `both`.
#[derive(FromPyObject)]
pub struct Reading(
    String,
    String,
    Option<String>,
    Option<String>,
    Option<NonZeroUsize>,
    Vec<NonZeroUsize>,
);

#[pyclass(module = "hmmkit._native")]
#[derive(Default)]
pub struct Corpus(pub Vec<Sentence>);

#[pymethods]
impl Corpus {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn add_words(&mut self, words: Vec<Word>) {
        self.0.push(Sentence::untagged(words));
    }

    fn add_tagged(&mut self, words: Vec<(Word, String)>) {
        self.0.push(Sentence::tagged(words));
    }

    /// Adds a file, with the columns that `tagger` learned from if it is given.
    fn read(
        &mut self,
        py: Python,
        path: PathBuf,
        reading: Reading,
        tagger: Option<&Tagger>,
    ) -> PyResult<()> {
        let Reading(purpose, encoding, format, column, word_column, feature_columns) = reading;
        let mut reader = match &*purpose {
            "tags" => CorpusReader::tagged(),
            "words" => CorpusReader::words(),
            _ => CorpusReader::tagged_words(),
        };
        if let Some(tagger) = tagger {
            reader = reader.for_tagger(&tagger.0);
        }
        if let Some(format) = format {
            reader = reader.format(choice("format", &format, &FORMATS)?);
        }
        if let Some(column) = column {
            reader = reader.column(column.parse().or_raise()?);
        }
        if !feature_columns.is_empty() {
            reader = reader.feature_columns(feature_columns);
        }
        let reader = word_column.into_iter().fold(reader, CorpusReader::word_column);
        self.0.extend(py.detach(|| reader.read(open(&path, &encoding)?)).or_raise()?);
        Ok(())
    }
}
