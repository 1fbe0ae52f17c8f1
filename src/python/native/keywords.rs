//! Keywords, and tables of IDF.

use std::sync::Arc;

use hmmkit::text::{self, Offsets};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::corpus::File;
use crate::errors::{Count, OrRaise};
use crate::jobs::{self, LONG_TEXT_BYTES};
use crate::memory::{self, WORD_BYTES};
use crate::segmenter::Segmenter;
use crate::strings::Text;

#[pyclass(frozen, module = "hmmkit._native")]
pub struct Idf(text::Idf);

#[pymethods]
impl Idf {
    /// The table of these words and values, or else jieba's.
    #[new]
    fn new(py: Python, entries: Option<Vec<(String, f64)>>) -> PyResult<Self> {
        let table = py.detach(|| entries.map_or_else(|| Ok(text::Idf::jieba()), text::Idf::new));
        table.or_raise().map(Self)
    }

    #[staticmethod]
    fn read(py: Python, file: File) -> PyResult<Self> {
        py.detach(|| text::Idf::read(file.open("utf-8")?).or_raise()).map(Self)
    }

    fn entries(&self, py: Python) -> Vec<(String, f64)> {
        py.detach(|| self.0.entries().collect())
    }

    fn __getnewargs__(&self, py: Python) -> (Vec<(String, f64)>,) {
        (self.entries(py),)
    }
}

#[pyclass(frozen, module = "hmmkit._native")]
pub struct Keywords(text::Keywords, Arc<text::Segmenter>);

#[pymethods]
impl Keywords {
    /// TF-IDF if there is an `idf`, and otherwise TextRank. Without `tags`, the method's own apply.
    #[new]
    #[pyo3(signature = (segmenter, idf, stop_words, tags, *, per_tag = false, window = None))]
    fn new(
        segmenter: &Segmenter,
        idf: Option<&Idf>,
        stop_words: Vec<String>,
        tags: Option<Vec<String>>,
        per_tag: bool,
        window: Option<usize>,
    ) -> PyResult<Self> {
        let mut keywords = match idf {
            Some(idf) => text::Keywords::tf_idf(&segmenter.inner, idf.0.clone()),
            None => text::Keywords::text_rank(&segmenter.inner).or_raise()?,
        };
        if let Some(tags) = tags {
            keywords = keywords.with_tags(tags).or_raise()?;
        }
        if let Some(window) = window {
            keywords = keywords.with_window(window);
        }
        if per_tag {
            keywords = keywords.per_tag();
        }
        Ok(Self(keywords.with_stop_words(stop_words), Arc::clone(&segmenter.inner)))
    }

    /// The start, the end and the weight of each keyword.
    fn extract(
        &self,
        document: &Bound<PyString>,
        top: Option<Count>,
    ) -> PyResult<Vec<(usize, usize, f64)>> {
        let py = document.py();
        let document = Text::new(document)?;
        let document = document.as_str();
        memory::check(py, &self.1, &[document], WORD_BYTES)?;
        jobs::run(py, document.len() > LONG_TEXT_BYTES, || {
            let offsets = Offsets::chars(document);
            let keywords = self.0.extract(document, top.map_or(usize::MAX, |top| top.0));
            keywords
                .iter()
                .map(|keyword| {
                    let range = offsets
                        .range(keyword.start()..keyword.start() + keyword.text().len())
                        .or_raise()?;
                    Ok((range.start, range.end, keyword.weight()))
                })
                .collect()
        })
    }
}
