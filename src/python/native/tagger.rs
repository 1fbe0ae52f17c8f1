//! A tagger.

use std::path::PathBuf;
use std::sync::Arc;

use hmmkit::text::Word;
use hmmkit::{Load, Save};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::corpus::{Corpus, Features};
use crate::errors::OrRaise;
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
    ) -> PyResult<Vec<(&str, usize, usize, f64)>> {
        let entities = with_words(py, &words, &features, |words| self.0.worker().entities(words))?;
        Ok(entities
            .into_iter()
            .map(|entity| (entity.kind, entity.range.start, entity.range.end, entity.confidence))
            .collect())
    }

    fn tag_batch(
        &self,
        py: Python,
        sentences: Vec<Vec<strings::Word>>,
    ) -> PyResult<Vec<Vec<&str>>> {
        let tags = py.detach(|| jobs::on_every_core(|| self.0.worker().tag_batch(&sentences)))?;
        tags.into_iter().map(OrRaise::or_raise).collect()
    }
}

fn with_words<T: Send>(
    py: Python,
    words: &[strings::Word],
    features: &Features,
    work: impl FnOnce(Vec<Word>) -> hmmkit::Result<T> + Send,
) -> PyResult<T> {
    if let Some((name, values)) = features.iter().find(|(_, values)| values.len() != words.len()) {
        return Err(PyValueError::new_err(format!(
            "the feature {name:?} has {} values, for {} words",
            values.len(),
            words.len()
        )));
    }
    let of_word =
        |at: usize| Vec::from_iter(features.iter().map(|(name, values)| (&**name, &*values[at])));
    let own = Vec::from_iter((0..words.len()).map(of_word));
    let words = Vec::from_iter(
        words.iter().zip(&own).map(|(word, own)| Word::from(word).with_features(own)),
    );
    jobs::run(py, words.len() > LONG_SENTENCE, || work(words)).or_raise()
}
