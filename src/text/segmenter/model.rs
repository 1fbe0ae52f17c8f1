//! A segmenter: making, loading and saving one.

use std::fmt;
use std::sync::Arc;

use super::alphabet::Alphabet;
use super::chain::Chain;
use super::cutter::{Buffers, Cutter};
use super::marks::Text;
use super::roles::Bmes;
use super::scan::Units;
use super::token::Token;
use super::trained::{self, SegmenterFile, Trained};
use super::worker::SegmenterWorker;
use crate::decode::owned::{Owned, Reusable};
use crate::error::{Result, error};
use crate::format::document::{Document, Load, Save, kind_of};
use crate::model::{Label, Model};
use crate::search::scratch::Scratch;
use crate::text::corpus::Sentence;
use crate::text::tagger::Tagger;

/// Cuts text into words. It is immutable, so threads can share it, and a clone costs nothing.
///
/// It loads from a trained segmenter's file, or from any model that [`Segmenter::new`] takes.
///
/// ```
/// use hmmkit::Registry;
/// use hmmkit::text::Segmenter;
///
/// let segmenter = Registry::new().load::<Segmenter>("jieba-seg")?;
/// let tokens = segmenter.cut("小明硕士毕业于 MIT。");
/// let words: Vec<_> = tokens.iter().map(|token| token.text()).collect();
/// assert_eq!(words, ["小明", "硕士", "毕业", "于", "MIT", "。"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone)]
pub struct Segmenter(Arc<Cutter>);

impl Segmenter {
    /// A segmenter for a model whose states display as `B`, `M`, `E` and `S`, or with a tag, as
    /// `B-nr`.
    ///
    /// Runs of the scripts that the model's symbols are written in go to the decoder; if most of
    /// them are Han, its signs, digits and letters with case do not count. The rest of a text
    /// follows Unicode's word boundaries and, if the model has tags, gets jieba's: `m` for numbers,
    /// `eng` for words in Latin letters and `x` for all else.
    pub fn new<S: Label + fmt::Display>(model: &Model<S, char>) -> Result<Self> {
        let chain = Chain::new(Arc::clone(&model.hmm), model.states())?;
        let units = Units::Characters(Alphabet::new(model.symbols().copied()));
        Ok(Self(Arc::new(Cutter { units, chain })))
    }

    /// Learns to cut text as `corpus` is cut. Its tags, if it has any, are not used: a
    /// [`Trainer`](crate::text::Trainer) can learn those too, and can take a word list.
    pub fn train<'a>(corpus: impl IntoIterator<Item = &'a Sentence>) -> Result<Self> {
        Self::from_file(SegmenterFile::learn(&Vec::from_iter(corpus), &[], &mut |_| {})?)
    }

    pub(in crate::text) fn from_file(file: SegmenterFile) -> Result<Self> {
        Self::from_trained(Trained::new(file)?)
    }

    fn from_trained(trained: Trained) -> Result<Self> {
        let chain = Chain::new(Arc::new(trained::legal_moves()?), Bmes::NAMES.iter())?;
        Ok(Self(Arc::new(Cutter { units: Units::Trained(trained), chain })))
    }

    /// Whether the model gives words tags.
    pub fn has_tags(&self) -> bool {
        self.0.chain.roles.has_tags || self.tagger().is_some()
    }

    /// The tagger inside a segmenter that was trained with tags.
    pub fn tagger(&self) -> Option<&Tagger> {
        self.0.tagging().map(|tagging| &tagging.tagger)
    }

    /// The words of `text`, which is a string or a [`Text`] with marks. It never fails.
    pub fn cut<'t, 'g>(&'g self, text: impl Into<Text<'t, 'g>>) -> Vec<Token<'t, 'g>> {
        self.worker().cut(text)
    }

    /// A worker with the default options, which reuses its buffers from text to text, and has
    /// the other ways to cut. Making one allocates nothing.
    #[inline]
    pub fn worker(&self) -> SegmenterWorker<'_> {
        SegmenterWorker::new(&self.0, self.0.chain.hmm.decoder(), Scratch::default())
    }
}

impl Reusable for Segmenter {
    type Buffers = Buffers;
}

impl Owned<Segmenter> {
    /// A worker that works in these buffers, with these options.
    #[inline]
    pub fn worker(&mut self) -> SegmenterWorker<'_> {
        let (segmenter, decoder, buffers) = self.lend(|segmenter| &segmenter.0.chain.hmm);
        SegmenterWorker::new(&segmenter.0, decoder, buffers)
    }
}

impl Document for Segmenter {}

impl Load for Segmenter {
    fn from_ron(text: &str) -> Result<Self> {
        if kind_of(text).is_some_and(|kind| kind != "Model") {
            return Self::from_trained(Trained::from_ron(text)?);
        }
        Self::new(&Model::<String, char>::from_ron(text)?)
    }
}

/// Only a trained segmenter has a file of its own. For any other, save its model.
impl Save for Segmenter {
    fn to_ron(&self) -> Result<String> {
        match &self.0.units {
            Units::Trained(trained) => trained.to_ron(),
            Units::Characters(_) => {
                Err(error!(Unsupported, "this segmenter was made from a model: save that model"))
            }
        }
    }
}

impl fmt::Debug for Segmenter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Segmenter").field("has_tags", &self.has_tags()).finish_non_exhaustive()
    }
}
