//! A segmenter.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use hmmkit::format::TextReader;
use hmmkit::text::{
    self, AnnotatedSentence, Annotator, ConlluWriter, Input, Offsets, Token, UserWord, UserWords,
};
use hmmkit::{Load, Owned, Registry, Save};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::corpus::{Corpus, File};
use crate::errors::OrRaise;
use crate::jobs::{self, LONG_TEXT_BYTES};
use crate::memory::{self, RECORD_BYTES, WORD_BYTES};
use crate::strings::{StringCache, Text, Word};
use crate::tagger::Tagger;
use crate::tokens::{EntityRow, Mode, SentenceRow, Wanted, entity_rows, sentence_row};

/// A word, its frequency and its tag.
type Row<S> = (S, Option<u64>, Option<S>);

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

    /// The sentences of `input`, whose offsets point into `text`.
    fn rows(&self, input: Input, text: &str, wanted: Wanted) -> PyResult<Vec<SentenceRow>> {
        let (offsets, mut rows) = (Offsets::chars(text), Vec::new());
        for_each_sentence(wanted.annotator(&self.inner).or_raise()?, input, |sentence| {
            sentence_row(sentence, &offsets).map(|row| rows.push(row))
        })?;
        Ok(rows)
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
        if list.entries().all(|row| row.given_frequency().is_none() && row.given_tag().is_none()) {
            return Ok(());
        }
        Err(PyValueError::new_err(format!(
            "{word:?} reads as a row of a word list: give (word, frequency, tag), \
             or ({word:?}, None) if all of it is the word"
        )))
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
            Ok((word, range.start, range.end))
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

    /// One row, for all of `text`.
    fn tokens(
        &self,
        text: &Bound<PyString>,
        mode: Mode,
        wanted: Wanted,
    ) -> PyResult<Vec<SentenceRow>> {
        self.with_text(text, RECORD_BYTES * mode.expansion(), |text| {
            let input = match mode {
                Mode::Best => Input::line(text),
                _ => Input::tokens(text, mode.cut(&mut self.inner.worker(), text)),
            };
            self.rows(input, text, wanted)
        })
    }

    /// One row, whose offsets are those of the words joined by spaces.
    fn tag_words(
        &self,
        py: Python,
        words: Vec<Word>,
        wanted: Wanted,
    ) -> PyResult<Vec<SentenceRow>> {
        let words = Vec::from_iter(words.iter().map(AsRef::<str>::as_ref));
        let text = words.join(" ");
        jobs::run(py, text.len() > LONG_TEXT_BYTES, || {
            self.rows(Input::words(words), &text, wanted)
        })
    }

    fn sentences(&self, text: &Bound<PyString>, wanted: Wanted) -> PyResult<Vec<SentenceRow>> {
        self.with_text(text, RECORD_BYTES, |text| self.rows(Input::document(text), text, wanted))
    }

    fn sentences_batch(
        &self,
        py: Python,
        texts: Vec<Bound<PyString>>,
        wanted: Wanted,
    ) -> PyResult<Vec<Vec<SentenceRow>>> {
        let texts = texts.iter().map(Text::new).collect::<PyResult<Vec<_>>>()?;
        let texts = Vec::from_iter(texts.iter().map(Text::as_str));
        memory::check(py, &self.inner, &texts, RECORD_BYTES)?;
        let annotate = || {
            let inputs = texts.iter().map(|text| Input::document(text));
            let documents = wanted.annotator(&self.inner)?.annotate_batch(inputs);
            let rows = texts.iter().zip(documents).map(|(text, sentences)| {
                let offsets = Offsets::chars(text);
                sentences?.iter().map(|sentence| sentence_row(sentence, &offsets)).collect()
            });
            rows.collect::<hmmkit::Result<_>>()
        };
        py.detach(|| jobs::on_every_core(annotate))?.or_raise()
    }

    fn entities(&self, text: &Bound<PyString>) -> PyResult<Vec<EntityRow>> {
        self.with_text(text, WORD_BYTES, |text| {
            let annotator = Annotator::new(&self.inner).with_entities().or_raise()?;
            let (offsets, mut rows) = (Offsets::chars(text), Vec::new());
            for_each_sentence(annotator, Input::document(text), |sentence| {
                entity_rows(sentence, &offsets).map(|own| rows.extend(own))
            })?;
            Ok(rows)
        })
    }

    fn conllu(&self, text: &Bound<PyString>) -> PyResult<String> {
        self.with_text(text, 2 * WORD_BYTES, |text| {
            let annotator = Annotator::new(&self.inner).with_lemmas().or_raise()?;
            let writer = ConlluWriter::new(&self.inner).or_raise()?;
            let (mut output, mut id) = (Vec::new(), 0);
            for_each_sentence(annotator, Input::document(text), |sentence| {
                id += 1;
                writer.write_sentence(&mut output, id, sentence)
            })?;
            Ok(String::from_utf8_lossy(&output).into_owned())
        })
    }
}

/// Calls `each` with the sentences of `input`, and checks for Ctrl-C between them.
fn for_each_sentence(
    mut annotator: Annotator,
    input: Input,
    mut each: impl FnMut(&AnnotatedSentence) -> hmmkit::Result<()>,
) -> PyResult<()> {
    let mut check_interrupt = jobs::interruptions();
    annotator.annotate(input).try_for_each(|sentence| {
        check_interrupt()?;
        sentence.and_then(|sentence| each(&sentence)).or_raise()
    })
}

fn user_word((word, frequency, tag): &Row<String>) -> UserWord<'_> {
    let word = UserWord::from((&**word, tag.as_deref()));
    match *frequency {
        Some(frequency) => word.frequency(frequency),
        None => word,
    }
}

fn row(word: UserWord) -> Row<String> {
    let frequency = word.given_frequency().map(|frequency| frequency.ceil() as u64);
    (word.word().into(), frequency, word.given_tag().map(Into::into))
}
