//! Training with options: a word list, progress reports and cancellation.

use std::fmt;
use std::ops::ControlFlow;

use super::corpus::{Sentence, join_if_labelled};
use super::linear::OnProgress;
use super::segmenter::{self, Segmenter};
use super::tagger::{Tagger, TaggerFile};
use crate::error::{Result, error};

/// Trains a tagger, a segmenter, or a segmenter that also tags.
///
/// ```
/// use hmmkit::text::{Sentence, Trainer};
///
/// let corpus = [Sentence::tagged([("我们", "PRON"), ("喜欢", "VERB"), ("北京", "PROPN")])];
/// let segmenter = Trainer::new()
///     .words([("喜欢", Some(900)), ("上海", None)])
///     .progress(|done| eprintln!("{:.0}%", 100.0 * done))
///     .segmenter_with_tags(&corpus)?;
/// assert_eq!(segmenter.cut("我们喜欢北京")[2].to_string(), "北京/PROPN");
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[must_use]
pub struct Trainer<'a> {
    words: Vec<(&'a str, Option<u64>)>,
    progress: Box<OnProgress<'a>>,
}

/// What a progress callback may return. Other crates cannot name this trait.
pub trait Reply {
    fn flow(self) -> ControlFlow<()>;
}

impl Reply for () {
    fn flow(self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl Reply for ControlFlow<()> {
    fn flow(self) -> ControlFlow<()> {
        self
    }
}

impl<'a> Trainer<'a> {
    /// A trainer without a word list, which reports nothing.
    pub fn new() -> Self {
        Self { words: Vec::new(), progress: Box::new(|_| Ok(())) }
    }

    /// Adds words, each with its frequency if that is known, for a segmenter to use as evidence of
    /// where words end. The corpus decides how far they are trusted, and they are saved with the
    /// segmenter. A tagger makes no use of them.
    pub fn words(mut self, words: impl IntoIterator<Item = (&'a str, Option<u64>)>) -> Self {
        self.words.extend(words);
        self
    }

    /// Calls `report` now and then with the share of the work that is done, and last with 1.
    ///
    /// It returns `()` or a [`ControlFlow`]. `Break` ends the training with a
    /// [`Cancelled`](crate::ErrorKind::Cancelled) error. To cancel from another thread, have it
    /// read a flag that the thread sets:
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use std::sync::atomic::{AtomicBool, Ordering};
    ///
    /// let stop = AtomicBool::new(false);
    /// let trainer = hmmkit::text::Trainer::new().progress(|_| match stop.load(Ordering::Relaxed) {
    ///     true => ControlFlow::Break(()),
    ///     false => ControlFlow::Continue(()),
    /// });
    /// ```
    pub fn progress<R: Reply>(self, mut report: impl FnMut(f64) -> R + 'a) -> Self {
        let progress = move |done| match report(done).flow() {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(error!(Cancelled, "the training was cancelled")),
        };
        Self { progress: Box::new(progress), ..self }
    }

    /// As [`Tagger::train`].
    pub fn tagger<'c>(mut self, corpus: impl IntoIterator<Item = &'c Sentence>) -> Result<Tagger> {
        let file = TaggerFile::learn(&Vec::from_iter(corpus), &mut self.progress)?;
        let trained = Tagger::from_file(file.into())?;
        (self.progress)(1.0)?;
        Ok(trained)
    }

    /// As [`Segmenter::train`].
    pub fn segmenter<'c>(
        mut self,
        corpus: impl IntoIterator<Item = &'c Sentence>,
    ) -> Result<Segmenter> {
        let pipeline = segmenter::learn(&Vec::from_iter(corpus), &self.words, &mut self.progress)?;
        (self.progress)(1.0)?;
        Ok(Segmenter::of(pipeline))
    }

    /// A segmenter whose tokens have the corpus's tags. It also learns the corpus's multiword
    /// tokens: see [`Token::words`](crate::text::Token::words).
    pub fn segmenter_with_tags<'c>(
        mut self,
        corpus: impl IntoIterator<Item = &'c Sentence>,
    ) -> Result<Segmenter> {
        let corpus = Vec::from_iter(corpus);
        let joined = join_if_labelled(&corpus)?;
        let corpus = joined.as_ref().map_or(corpus, Vec::from_iter);
        let pipeline = segmenter::learn_with_tags(&corpus, &self.words, &mut self.progress)?;
        (self.progress)(1.0)?;
        Ok(Segmenter::of(pipeline))
    }
}

impl Default for Trainer<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Trainer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trainer").field("words", &self.words.len()).finish_non_exhaustive()
    }
}
