//! A tagger.

use std::path::PathBuf;
use std::sync::Arc;

use hmmkit::text::Word;
use hmmkit::{Load, Save};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::corpus::{Corpus, Features};
use crate::errors::OrRaise;
use crate::model::{EntityRow, entity_rows};
use crate::{jobs, strings};

const LONG_SENTENCE: usize = 100;

#[pyclass(frozen, module = "hmmkit._native")]
pub struct Tagger(pub Arc<hmmkit::text::Tagger>);

#[pymethods]
impl Tagger {
    #[staticmethod]
    fn train(py: Python, corpus: &Corpus, progress: Option<Py<PyAny>>) -> PyResult<Self> {
        let corpus = Arc::clone(&corpus.0);
        jobs::supervised(py, progress, move |report| jobs::trainer(report).tagger(&*corpus))
            .map(|tagger| Self(tagger.into()))
    }

    #[staticmethod]
    fn from_ron(py: Python, text: &str) -> PyResult<Self> {
        py.detach(|| hmmkit::text::Tagger::from_ron(text))
            .or_raise()
            .map(|tagger| Self(tagger.into()))
    }

    fn to_ron(&self, py: Python) -> PyResult<String> {
        py.detach(|| self.0.to_ron()).or_raise()
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).or_raise()
    }

    fn tags(&self) -> Vec<&str> {
        self.0.tags().collect()
    }

    fn features(&self) -> &[String] {
        self.0.features()
    }

    fn accuracy(&self, py: Python, corpus: &Corpus) -> PyResult<f64> {
        Ok(py.detach(|| self.0.evaluate(&*corpus.0)).or_raise()?.accuracy())
    }

    fn tag(
        &self,
        py: Python,
        words: Vec<strings::Word>,
        features: Features,
    ) -> PyResult<Vec<&str>> {
        with_words(py, &words, &features, |words| self.0.tag(words))
    }

    fn tag_with_confidence(
        &self,
        py: Python,
        words: Vec<strings::Word>,
        features: Features,
    ) -> PyResult<Vec<(&str, f64)>> {
        with_words(py, &words, &features, |words| self.0.worker().tag_with_confidence(words))
    }

    fn entities(
        &self,
        py: Python,
        words: Vec<strings::Word>,
        features: Features,
    ) -> PyResult<Vec<EntityRow<'_>>> {
        with_words(py, &words, &features, |words| self.0.worker().entities(words)).map(entity_rows)
    }

    fn tag_batch(
        &self,
        py: Python,
        sentences: Vec<(Vec<strings::Word>, Features)>,
    ) -> PyResult<Vec<Vec<&str>>> {
        let features = sentences.iter().map(|(words, features)| by_word(words.len(), features));
        let features = features.collect::<PyResult<Vec<_>>>()?;
        let words = sentences.iter().zip(&features).map(|((words, _), own)| paired(words, own));
        let tags = py.detach(|| jobs::on_every_core(|| self.0.worker().tag_batch(words)))?;
        tags.into_iter().map(OrRaise::or_raise).collect()
    }
}

/// The name and the value of each of one word's features.
type WordFeatures<'a> = Vec<(&'a str, &'a str)>;

fn by_word(words: usize, features: &Features) -> PyResult<Vec<WordFeatures<'_>>> {
    if let Some((name, values)) = features.iter().find(|(_, values)| values.len() != words) {
        return Err(PyValueError::new_err(format!(
            "the feature {name:?} has {} values, for {words} words",
            values.len()
        )));
    }
    let of_word =
        |at: usize| features.iter().map(|(name, values)| (&**name, &*values[at])).collect();
    Ok((0..words).map(of_word).collect())
}

fn paired<'a>(words: &'a [strings::Word], features: &'a [WordFeatures]) -> Vec<Word<'a>> {
    words.iter().zip(features).map(|(word, own)| Word::from(word).with_features(own)).collect()
}

fn with_words<T: Send>(
    py: Python,
    words: &[strings::Word],
    features: &Features,
    work: impl FnOnce(Vec<Word>) -> hmmkit::Result<T> + Send,
) -> PyResult<T> {
    let features = by_word(words.len(), features)?;
    let words = paired(words, &features);
    jobs::run(py, words.len() > LONG_SENTENCE, || work(words)).or_raise()
}
