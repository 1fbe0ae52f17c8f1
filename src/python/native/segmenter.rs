//! A segmenter.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use hmmkit::format::TextReader;
use hmmkit::text::{self, ConlluWriter, Offsets, Token, UserWord, UserWords};
use hmmkit::{Load, Owned, Registry, Save};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::corpus::{Corpus, open};
use crate::errors::OrRaise;
use crate::jobs::{self, LONG_TEXT_BYTES};
use crate::strings::{StringCache, Text};
use crate::tagger::Tagger;
use crate::tokens::{Describer, Mode, TokenRow, Wanted};

/// A word, its frequency and its tag.
type Row<S> = (S, Option<u64>, Option<S>);

/// A sentence's start and end, and its tokens.
type SentenceRow = (usize, usize, Vec<TokenRow>);

#[pyclass(frozen, module = "hmmkit._native")]
pub struct Segmenter {
    pub inner: Arc<text::Segmenter>,
    /// Never waited for: a call that finds it taken, as one may forever after a fork, makes its own.
    warm: Mutex<Warm>,
}

struct Warm {
    buffers: Owned<text::Segmenter>,
    words: Vec<Range<usize>>,
    strings: StringCache,
}

impl Warm {
    fn new(segmenter: &Arc<text::Segmenter>) -> Self {
        Self {
            buffers: Owned::new(Arc::clone(segmenter)),
            words: Vec::new(),
            strings: StringCache::default(),
        }
    }
}

impl Segmenter {
    pub fn new(inner: Arc<text::Segmenter>) -> Self {
        Self { warm: Mutex::new(Warm::new(&inner)), inner }
    }

    fn made(
        py: Python,
        make: impl FnOnce() -> hmmkit::Result<text::Segmenter> + Send,
    ) -> PyResult<Self> {
        Ok(Self::new(py.detach(make).or_raise()?.into()))
    }

    fn with_warm<T>(&self, work: impl FnOnce(&mut Warm) -> T) -> T {
        match self.warm.try_lock() {
            Ok(mut warm) => work(&mut warm),
            Err(_) => work(&mut Warm::new(&self.inner)),
        }
    }

    /// A list with an item for each token, which is made from the token and its `str`.
    #[inline]
    fn list<'py, T: IntoPyObject<'py>>(
        &self,
        py: Python<'py>,
        text: &Text,
        mode: Mode,
        item: impl Fn(&Token, Bound<'py, PyString>, &mut StringCache) -> PyResult<T>,
    ) -> PyResult<Bound<'py, PyList>> {
        let long = (text.as_str().len() > LONG_TEXT_BYTES)
            .then(|| py.detach(|| mode.cut(&mut self.inner.worker(), text.as_str())));
        self.with_warm(|Warm { buffers, strings, .. }| {
            let tokens = long.unwrap_or_else(|| mode.cut(&mut buffers.worker(), text.as_str()));
            let mut items = Vec::with_capacity(tokens.len());
            for token in &tokens {
                items.push(item(token, text.slice(py, token.range(), strings)?, strings)?);
            }
            PyList::new(py, items)
        })
    }
}

#[pymethods]
impl Segmenter {
    /// A segmenter for the text of a dictionary, over the built-in model `hmm`.
    #[staticmethod]
    fn from_dictionary(py: Python, dictionary: &str, hmm: &str) -> PyResult<Self> {
        Self::made(py, || {
            text::Segmenter::from_dictionary(
                TextReader::new(dictionary.as_bytes()),
                &*Registry::new().load(hmm)?,
            )
        })
    }

    #[staticmethod]
    fn from_ron(py: Python, text: &str) -> PyResult<Self> {
        Self::made(py, || text::Segmenter::from_ron(text))
    }

    #[staticmethod]
    #[pyo3(signature = (corpus, words, progress, *, tags))]
    fn train(
        py: Python,
        corpus: &Corpus,
        words: Vec<Row<String>>,
        progress: Option<Py<PyAny>>,
        tags: bool,
    ) -> PyResult<Self> {
        let words = user_words(&words).or_raise()?;
        let trained = jobs::supervised(py, progress, |report| {
            let trainer = jobs::trainer(report).words(words.iter());
            if tags { trainer.segmenter_with_tags(&corpus.0) } else { trainer.segmenter(&corpus.0) }
        });
        Ok(Self::new(trained?.into()))
    }

    #[staticmethod]
    fn read_words(py: Python, path: PathBuf, encoding: &str) -> PyResult<Vec<Row<String>>> {
        let words = py.detach(|| UserWords::read(open(&path, encoding)?)).or_raise()?;
        let frequency =
            |row: UserWord| row.given_frequency().map(|frequency| frequency.ceil() as u64);
        Ok(words
            .entries()
            .map(|row| (row.word().into(), frequency(row), row.given_tag().map(Into::into)))
            .collect())
    }

    fn to_ron(&self, py: Python) -> PyResult<String> {
        py.detach(|| self.inner.to_ron()).or_raise()
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.inner.save(path)).or_raise()
    }

    fn with_words(&self, py: Python, words: Vec<Row<String>>) -> PyResult<Self> {
        Self::made(py, || self.inner.with_words(&user_words(&words)?))
    }

    fn like_jieba(&self, py: Python) -> PyResult<Self> {
        Self::made(py, || self.inner.like_jieba())
    }

    fn without_hmm(&self) -> PyResult<Self> {
        Ok(Self::new(self.inner.without_hmm().or_raise()?.into()))
    }

    fn tagger(&self) -> Option<Tagger> {
        self.inner.tagger().map(|tagger| Tagger(tagger.clone().into()))
    }

    fn look_up(&self, word: &Bound<PyString>) -> PyResult<Option<(u64, Option<String>)>> {
        let word = Text::new(word)?;
        Ok(self
            .inner
            .look_up(word.as_str())
            .map(|word| (word.frequency() as u64, word.tag().map(Into::into))))
    }

    fn words(&self, py: Python) -> Vec<(String, u64, Option<&str>)> {
        py.detach(|| {
            self.inner
                .words()
                .map(|word| (word.text().into(), word.frequency() as u64, word.tag()))
                .collect()
        })
    }

    fn frequency_to_join(&self, word: &str) -> PyResult<u64> {
        self.inner.frequency_to_join(word).or_raise()
    }

    fn frequency_to_part(&self, parts: Vec<String>) -> PyResult<u64> {
        self.inner.frequency_to_part(parts).or_raise()
    }

    fn word_f1(&self, py: Python, corpus: &Corpus) -> PyResult<f64> {
        Ok(py.detach(|| self.inner.evaluate(&corpus.0)).or_raise()?.f1())
    }

    #[pyo3(signature = (text, mode = Mode::Best))]
    fn cut<'py>(&self, text: &Bound<'py, PyString>, mode: Mode) -> PyResult<Bound<'py, PyList>> {
        let py = text.py();
        let text = Text::new(text)?;
        if mode != Mode::Best || text.has_surrogates() || text.as_str().len() > LONG_TEXT_BYTES {
            return self.list(py, &text, mode, |_, word, _| Ok(word));
        }
        // The commonest call allocates nothing but its list.
        let text = text.as_str();
        self.with_warm(|Warm { buffers, words, strings }| {
            words.clear();
            buffers.worker().cut_each(text, |token| words.push(token.range()));
            strings.list(py, text, words)
        })
    }

    /// `pair(word, tag)` for each token.
    fn cut_with_tags<'py>(
        &self,
        text: &Bound<'py, PyString>,
        pair: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyList>> {
        self.list(text.py(), &Text::new(text)?, Mode::Best, |token, word, strings| {
            pair.call1((word, token.tag().map(|tag| strings.get(pair.py(), tag, 0..tag.len()))))
        })
    }

    fn cut_with_offsets<'py>(
        &self,
        text: &Bound<'py, PyString>,
        mode: Mode,
    ) -> PyResult<Bound<'py, PyList>> {
        let py = text.py();
        let text = Text::new(text)?;
        let offsets = Offsets::chars(text.as_str());
        self.list(py, &text, mode, |token, word, _| {
            let range = offsets.range(token.range()).or_raise()?;
            (word, range.start, range.end).into_bound_py_any(py)
        })
    }

    fn cut_batch<'py>(
        &self,
        py: Python<'py>,
        texts: Vec<Bound<'py, PyString>>,
    ) -> PyResult<Vec<Vec<Bound<'py, PyString>>>> {
        let texts = texts.iter().map(Text::new).collect::<PyResult<Vec<_>>>()?;
        let cuts = py.detach(|| {
            jobs::on_every_core(|| self.inner.worker().cut_batch(texts.iter().map(Text::as_str)))
        })?;
        self.with_warm(|warm| {
            let words = |(text, tokens): (&Text, Vec<Token>)| {
                tokens
                    .iter()
                    .map(|token| text.slice(py, token.range(), &mut warm.strings))
                    .collect()
            };
            texts.iter().zip(cuts).map(words).collect()
        })
    }

    fn tokens(
        &self,
        text: &Bound<PyString>,
        mode: Mode,
        wanted: Wanted,
    ) -> PyResult<Vec<TokenRow>> {
        with_text(text, |text| Describer::new(&self.inner, text, wanted)?.rows(text.into(), mode))
    }

    fn sentences(&self, text: &Bound<PyString>, wanted: Wanted) -> PyResult<Vec<SentenceRow>> {
        with_text(text, |text| {
            let mut describer = Describer::new(&self.inner, text, wanted)?;
            self.inner
                .sentences(text)
                .map(|sentence| {
                    let range = describer.offsets.range(sentence.range())?;
                    Ok((range.start, range.end, describer.rows(sentence.into(), Mode::Best)?))
                })
                .collect()
        })
    }

    fn entities(&self, text: &Bound<PyString>) -> PyResult<Vec<(&str, usize, usize, f64)>> {
        with_text(text, |text| {
            let offsets = Offsets::chars(text);
            let mut rows = Vec::new();
            for sentence in self.inner.sentences(text) {
                for entity in self.inner.entities(sentence)? {
                    let range = offsets.range(entity.range)?;
                    rows.push((entity.kind, range.start, range.end, entity.confidence));
                }
            }
            Ok(rows)
        })
    }

    fn conllu(&self, text: &Bound<PyString>) -> PyResult<String> {
        with_text(text, |text| {
            let writer = ConlluWriter::new(&self.inner)?;
            let mut worker = self.inner.worker();
            let mut output = Vec::new();
            for (id, sentence) in (1..).zip(self.inner.sentences(text)) {
                let tokens = worker.cut(sentence);
                writer.write_running(
                    &mut output,
                    id,
                    text,
                    tokens.iter().map(|&token| (token, None)),
                )?;
            }
            Ok(String::from_utf8_lossy(&output).into_owned())
        })
    }
}

fn with_text<T: Send>(
    text: &Bound<PyString>,
    work: impl FnOnce(&str) -> hmmkit::Result<T> + Send,
) -> PyResult<T> {
    let py = text.py();
    let text = Text::new(text)?;
    jobs::run(py, text.as_str().len() > LONG_TEXT_BYTES, || work(text.as_str())).or_raise()
}

fn user_words(rows: &[Row<String>]) -> hmmkit::Result<UserWords> {
    UserWords::new(rows.iter().map(|(word, frequency, tag)| {
        frequency
            .iter()
            .copied()
            .fold(UserWord::from((&**word, tag.as_deref())), UserWord::frequency)
    }))
}
