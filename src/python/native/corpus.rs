//! Labelled sentences, from files or from lists.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use hmmkit::format::TextReader;
use hmmkit::text::{CorpusFormat, CorpusReader, Sentence, TagColumn};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::errors::{OrRaise, choice};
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

/// A file to read: its path, or the contents and the name of one that Python had open.
#[derive(FromPyObject)]
pub enum File {
    Contents(PyBackedBytes, PathBuf),
    Path(PathBuf),
}

impl File {
    pub fn open(self, encoding: &str) -> PyResult<TextReader<Box<dyn Read>>> {
        let (source, name): (Box<dyn Read>, _) = match self {
            Self::Contents(bytes, name) => (Box::new(Cursor::new(bytes)), name),
            Self::Path(path) => {
                let file = std::fs::File::open(&path).map_err(|cause| {
                    std::io::Error::new(cause.kind(), format!("{}: {cause}", path.display()))
                })?;
                (Box::new(file), path)
            }
        };
        Ok(TextReader::new(source).named(name).encoding(encoding.parse().or_raise()?))
    }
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
pub struct Corpus(pub Arc<Vec<Sentence>>);

#[pymethods]
impl Corpus {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn add_words(&mut self, words: Vec<Word>) {
        Arc::make_mut(&mut self.0).push(Sentence::untagged(words));
    }

    fn add_tagged(&mut self, words: Vec<(Word, String)>) {
        Arc::make_mut(&mut self.0).push(Sentence::tagged(words));
    }

    /// Gives each sentence its features.
    fn set_features(&mut self, features: Vec<Features>) -> PyResult<()> {
        let sentences = Arc::make_mut(&mut self.0);
        if sentences.len() != features.len() {
            let (given, needed) = (features.len(), sentences.len());
            let message =
                format!("there are features for {given} sentences, but {needed} sentences");
            return Err(PyValueError::new_err(message));
        }
        for (index, (sentence, features)) in sentences.iter_mut().zip(features).enumerate() {
            let add = |sentence: Sentence, (name, values): (String, _)| {
                sentence.with_feature(&name, values)
            };
            let with_all = features.into_iter().try_fold(std::mem::take(sentence), add);
            *sentence = with_all.map_err(|error| error.in_sequence(index)).or_raise()?;
        }
        Ok(())
    }

    /// Adds a file, with the columns that `tagger` learned from if it is given.
    fn read(
        &mut self,
        py: Python,
        file: File,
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
        if let Some(column) = word_column {
            reader = reader.word_column(column);
        }
        let sentences = py.detach(|| reader.read(file.open(&encoding)?).or_raise())?;
        Arc::make_mut(&mut self.0).extend(sentences);
        Ok(())
    }
}
