//! A segmenter: making, loading and saving one.

use std::cell::Cell;
use std::fmt;
use std::io::Read;
use std::sync::Arc;

use super::cutter::{Buffers, Cutter, Words};
use super::text::Text;
use super::token::Token;
use super::worker::SegmenterWorker;
use crate::decode::owned::{Owned, Reusable};
use crate::dense::Decoder;
use crate::error::{Result, error};
use crate::format::document::{Document, Load, Save, kind_of};
use crate::format::kind::ModelKind;
use crate::io::TextReader;
use crate::model::{Label, Model};
use crate::search::scratch::Scratch;
use crate::text::corpus::Sentence;
use crate::text::dictionary::{UserWords, WordList};
use crate::text::engine::dictionary::{self, Base, Lexicon};
use crate::text::engine::hmm::decode::Chain;
use crate::text::engine::hmm::states::Bmes;
use crate::text::engine::trained::{self, SegmenterFile, Trained};
use crate::text::scan::alphabet::Alphabet;
use crate::text::scan::scanner::Units;
use crate::text::tagger::Tagger;

/// Cuts text into words. It is immutable, so threads can share it, and a clone costs nothing.
///
/// It loads from a dictionary model such as `jieba`, from a trained segmenter's file, or from any
/// model that [`Segmenter::new`] takes.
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
        Self::of_characters(model, Words::None)
    }

    /// A segmenter that takes the best route through a jieba dictionary, `word frequency [tag]` a
    /// line, and leaves what that does not know to `hmm`. It gives tags if `hmm` has them.
    pub fn from_dictionary(
        dictionary: TextReader<impl Read>,
        hmm: &Model<String, char>,
    ) -> Result<Self> {
        Self::new(hmm)?;
        Self::of_dictionary(dictionary::file::import(dictionary, hmm.clone())?)
    }

    fn of_dictionary(base: Base) -> Result<Self> {
        let lexicon = Lexicon::new(base);
        Self::of_characters(
            &lexicon.base.clone().hmm,
            Words::Dictionary { lexicon, uses_hmm: true },
        )
    }

    fn of_characters<S: Label + fmt::Display>(
        model: &Model<S, char>,
        words: Words,
    ) -> Result<Self> {
        let chain =
            Arc::new(Chain::new(Arc::clone(&model.hmm), model.states(), model.symbols().copied())?);
        let units = Arc::new(Units::Characters(Alphabet::new(model.symbols().copied())));
        Ok(Self(Arc::new(Cutter { units, chain, words })))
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
        let chain =
            Chain::new(Arc::new(trained::legal_moves()?), Bmes::NAMES.iter(), [].into_iter())?;
        let (units, chain) = (Arc::new(Units::Trained(trained)), Arc::new(chain));
        Ok(Self(Arc::new(Cutter { units, chain, words: Words::None })))
    }

    /// This segmenter with a user's words added, or taken away. It shares all else with this one,
    /// which stays as it is.
    ///
    /// With a dictionary the words compete by frequency, as in jieba. Any other model keeps them
    /// whole, as [`UserWords::mark`] does. A word that was taken away falls into its characters.
    pub fn with_words(&self, UserWords(list): &UserWords) -> Result<Self> {
        let words = match &self.0.words {
            Words::None => Words::Listed(list.clone()),
            Words::Listed(earlier) => {
                Words::Listed(WordList::of(earlier.rows().chain(list.rows()))?)
            }
            &Words::Dictionary { ref lexicon, uses_hmm } => {
                let mut lexicon = lexicon.clone();
                lexicon.add(list, self.0.dictionary_cutter())?;
                Words::Dictionary { lexicon, uses_hmm }
            }
        };
        Ok(self.with(words))
    }

    /// This segmenter with its dictionary alone, as jieba's `HMM=False`: characters that are in no
    /// word stay single. It is an error for one without a dictionary.
    pub fn without_hmm(&self) -> Result<Self> {
        let Words::Dictionary { lexicon, .. } = &self.0.words else {
            return Err(error!(
                WrongKind,
                "the wrong kind of model: this segmenter has no dictionary"
            ));
        };
        Ok(self.with(Words::Dictionary { lexicon: lexicon.clone(), uses_hmm: false }))
    }

    fn with(&self, words: Words) -> Self {
        let Cutter { units, chain, .. } = &*self.0;
        Self(Arc::new(Cutter { units: Arc::clone(units), chain: Arc::clone(chain), words }))
    }

    /// How many words its own dictionary has, if it has one.
    pub fn dictionary_len(&self) -> Option<usize> {
        self.0.router().map(|router| router.lexicon.base.len())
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
        self.with_buffers(text.into(), Cutter::tokens)
    }

    /// The words to index, as jieba's `cut_for_search` gives them: before each word of
    /// [`cut`](Self::cut), the listed words of two and of three characters inside it.
    ///
    /// The words are the dictionary's and the user's, so with neither this is `cut`.
    pub fn cut_for_search<'t, 'g>(&'g self, text: impl Into<Text<'t, 'g>>) -> Vec<Token<'t, 'g>> {
        self.with_buffers(text.into(), Cutter::tokens_for_search)
    }

    /// A dictionary's buffers would cost a short text a tenth of its time, so each thread keeps a set.
    #[inline(always)]
    fn with_buffers<'t, 'g, T>(
        &'g self,
        mut text: Text<'t, 'g>,
        cut: impl FnOnce(&'g Cutter, &mut Text<'t, 'g>, &mut Decoder, &mut Buffers) -> T,
    ) -> T {
        const SHORT_BYTES: usize = 1 << 14;
        thread_local!(static SPARE: Cell<Option<Box<Buffers>>> = const { Cell::new(None) });
        let decoder = &mut self.0.chain.hmm.decoder();
        if self.0.router().is_none() || text.text.len() > SHORT_BYTES {
            return cut(&self.0, &mut text, decoder, &mut Buffers::default());
        }
        let mut buffers = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
        let tokens = cut(&self.0, &mut text, decoder, &mut buffers);
        _ = SPARE.try_with(|spare| spare.set(Some(buffers)));
        tokens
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

impl Document for Segmenter {
    const KIND: ModelKind = ModelKind::Segmenter;
}

impl Load for Segmenter {
    fn from_ron(text: &str) -> Result<Self> {
        match kind_of(text).as_deref() {
            None | Some("Model") => Self::new(&Model::<String, char>::from_ron(text)?),
            Some("Dictionary") => Self::of_dictionary(dictionary::file::from_ron(text)?),
            #[cfg(feature = "jieba")]
            Some("JiebaWords") => Self::of_dictionary(dictionary::file::builtin(text)?),
            Some(_) => Self::from_trained(Trained::from_ron(text)?),
        }
    }
}

/// A trained segmenter and a dictionary model have files of their own. For any other, save its model.
impl Save for Segmenter {
    fn to_ron(&self) -> Result<String> {
        match (&*self.0.units, &self.0.words) {
            (Units::Trained(trained), Words::None) => trained.to_ron(),
            (_, Words::None) => {
                Err(error!(Unsupported, "this segmenter was made from a model: save that model"))
            }
            (_, Words::Dictionary { lexicon, uses_hmm: true }) if lexicon.lists.is_empty() => {
                dictionary::file::to_ron(&lexicon.base)
            }
            _ => Err(error!(
                Unsupported,
                "a file holds no user words and no `without_hmm`: save the segmenter that this was made from"
            )),
        }
    }
}

impl fmt::Debug for Segmenter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Segmenter").field("has_tags", &self.has_tags()).finish_non_exhaustive()
    }
}
