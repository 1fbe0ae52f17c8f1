//! A segmenter.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use hmmkit::format::TextReader;
use hmmkit::text::{self, ConlluWriter, Offsets, Token, UserWord, UserWords};
use hmmkit::{Load, Owned, Registry, Save};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::corpus::{Corpus, File};
use crate::errors::OrRaise;
use crate::jobs::{self, LONG_TEXT_BYTES};
use crate::memory::{self, RECORD_BYTES, WORD_BYTES};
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

    /// Runs `work` on a text, if each of its tokens can have `token_bytes`.
    fn with_text<T: Send>(
        &self,
        text: &Bound<PyString>,
        token_bytes: usize,
        work: impl FnOnce(&str) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let py = text.py();
        let text = Text::new(text)?;
        memory::check(py, &self.inner, &[text.as_str()], token_bytes)?;
        jobs::run(py, text.as_str().len() > LONG_TEXT_BYTES, || work(text.as_str()))
    }

    /// A list with an item for each token, which is made from the token and its `str`.
    #[inline]
    fn list<'py, T: IntoPyObject<'py>>(
        &self,
        py: Python<'py>,
        text: &Text,
        mode: Mode,
        item_bytes: usize,
        item: impl Fn(&Token, Bound<'py, PyString>, &mut StringCache) -> PyResult<T>,
    ) -> PyResult<Bound<'py, PyList>> {
        memory::check(py, &self.inner, &[text.as_str()], item_bytes * mode.expansion())?;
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
    /// A segmenter for the rows of a dictionary, over the built-in model `hmm`.
    #[staticmethod]
    fn from_words(py: Python, words: Vec<Row<String>>, hmm: &str) -> PyResult<Self> {
        Self::made(py, || {
            text::Segmenter::from_words(words.iter().map(user_word), &*Registry::new().load(hmm)?)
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
        let words = UserWords::new(words.iter().map(user_word)).or_raise()?;
        let corpus = Arc::clone(&corpus.0);
        let trained = jobs::supervised(py, progress, move |report| {
            let trainer = jobs::trainer(report).words(words.iter());
            if tags { trainer.segmenter_with_tags(&*corpus) } else { trainer.segmenter(&*corpus) }
        });
        Ok(Self::new(trained?.into()))
    }

    #[staticmethod]
    fn read_words(py: Python, file: File, encoding: &str) -> PyResult<Vec<Row<String>>> {
        let words = py.detach(|| UserWords::read(file.open(encoding)?).or_raise())?;
        Ok(words.entries().map(row).collect())
    }

    /// Refuses a word that a word list would read as a word with its frequency.
    #[staticmethod]
    fn check_bare_word(word: &str) -> PyResult<()> {
        let Ok(list) = UserWords::read(TextReader::new(word.as_bytes())) else { return Ok(()) };
        match list
            .entries()
            .map(row)
            .find(|(_, frequency, tag)| frequency.is_some() || tag.is_some())
        {
            None => Ok(()),
            Some(_) => Err(PyValueError::new_err(format!(
                "{word:?} reads as a row of a word list: give (word, frequency, tag), \
                 or ({word:?}, None) if all of it is the word"
            ))),
        }
    }

    fn to_ron(&self, py: Python) -> PyResult<String> {
        py.detach(|| self.inner.to_ron()).or_raise()
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.inner.save(path)).or_raise()
    }

    fn with_words(&self, py: Python, words: Vec<Row<String>>) -> PyResult<Self> {
        Self::made(py, || self.inner.with_words(&UserWords::new(words.iter().map(user_word))?))
    }

    fn with_words_in_turn(&self, py: Python, words: Vec<Row<String>>) -> PyResult<Self> {
        Self::made(py, || self.inner.with_words_in_turn(words.iter().map(user_word)))
    }

    fn with_user_words_of(&self, other: &Self) -> PyResult<Self> {
        Ok(Self::new(self.inner.with_user_words_of(&other.inner).or_raise()?.into()))
    }

    fn with_empty_dictionary(&self) -> PyResult<Self> {
        Ok(Self::new(self.inner.with_empty_dictionary().or_raise()?.into()))
    }

    fn user_words(&self) -> Vec<Row<String>> {
        self.inner.user_words().map(row).collect()
    }

    fn total_frequency(&self) -> u128 {
        self.inner.total_frequency().unwrap_or_default() as u128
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
        Ok(py.detach(|| self.inner.evaluate(&*corpus.0)).or_raise()?.f1())
    }

    #[pyo3(signature = (text, mode = Mode::Best))]
    fn cut<'py>(&self, text: &Bound<'py, PyString>, mode: Mode) -> PyResult<Bound<'py, PyList>> {
        let py = text.py();
        let text = Text::new(text)?;
        if mode != Mode::Best || text.has_surrogates() || text.as_str().len() > LONG_TEXT_BYTES {
            return self.list(py, &text, mode, WORD_BYTES, |_, word, _| Ok(word));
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
        self.list(
            text.py(),
            &Text::new(text)?,
            Mode::Best,
            2 * WORD_BYTES,
            |token, word, strings| {
                pair.call1((word, token.tag().map(|tag| strings.get(pair.py(), tag, 0..tag.len()))))
            },
        )
    }

    fn cut_with_offsets<'py>(
        &self,
        text: &Bound<'py, PyString>,
        mode: Mode,
    ) -> PyResult<Bound<'py, PyList>> {
        let py = text.py();
        let text = Text::new(text)?;
        let offsets = Offsets::chars(text.as_str());
        self.list(py, &text, mode, 2 * WORD_BYTES, |token, word, _| {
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
        let slices = Vec::from_iter(texts.iter().map(Text::as_str));
        memory::check(py, &self.inner, &slices, WORD_BYTES)?;
        let cuts = py.detach(|| jobs::on_every_core(|| self.inner.worker().cut_batch(slices)))?;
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
        self.with_text(text, RECORD_BYTES * mode.expansion(), |text| {
            Describer::new(&self.inner, text, wanted).or_raise()?.rows(text.into(), mode).or_raise()
        })
    }

    fn sentences(&self, text: &Bound<PyString>, wanted: Wanted) -> PyResult<Vec<SentenceRow>> {
        self.with_text(text, RECORD_BYTES, |text| {
            let mut describer = Describer::new(&self.inner, text, wanted).or_raise()?;
            let mut check_interrupt = jobs::interruptions();
            self.inner
                .sentences(text)
                .map(|sentence| {
                    check_interrupt()?;
                    let range = describer.offsets.range(sentence.range()).or_raise()?;
                    let rows = describer.rows(sentence.into(), Mode::Best).or_raise()?;
                    Ok((range.start, range.end, rows))
                })
                .collect()
        })
    }

    fn entities(&self, text: &Bound<PyString>) -> PyResult<Vec<(&str, usize, usize, f64)>> {
        self.with_text(text, WORD_BYTES, |text| {
            let offsets = Offsets::chars(text);
            let mut check_interrupt = jobs::interruptions();
            let mut rows = Vec::new();
            for sentence in self.inner.sentences(text) {
                check_interrupt()?;
                for entity in self.inner.entities(sentence).or_raise()? {
                    let range = offsets.range(entity.range).or_raise()?;
                    rows.push((entity.kind, range.start, range.end, entity.confidence));
                }
            }
            Ok(rows)
        })
    }

    fn conllu(&self, text: &Bound<PyString>) -> PyResult<String> {
        self.with_text(text, 2 * WORD_BYTES, |text| {
            let writer = ConlluWriter::new(&self.inner).or_raise()?;
            let mut worker = self.inner.worker();
            let mut check_interrupt = jobs::interruptions();
            let mut output = Vec::new();
            for (id, sentence) in (1..).zip(self.inner.sentences(text)) {
                check_interrupt()?;
                let tokens = worker.cut(sentence);
                let tokens = tokens.iter().map(|&token| (token, None));
                writer.write_running(&mut output, id, text, tokens).or_raise()?;
            }
            Ok(String::from_utf8_lossy(&output).into_owned())
        })
    }
}

fn user_word((word, frequency, tag): &Row<String>) -> UserWord<'_> {
    frequency.iter().copied().fold(UserWord::from((&**word, tag.as_deref())), UserWord::frequency)
}

fn row(word: UserWord) -> Row<String> {
    let frequency = word.given_frequency().map(|frequency| frequency.ceil() as u64);
    (word.word().into(), frequency, word.given_tag().map(Into::into))
}
