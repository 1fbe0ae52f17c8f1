//! A segmenter: making, loading and saving one.

use std::collections::BTreeSet;
use std::fmt;
use std::io::Read;
use std::sync::{Arc, OnceLock};

use super::annotated::AnnotatedSentence;
use super::pipeline::{Buffers, Pipeline};
use super::sentences::{RawSentence, raw_sentences};
use super::text::Text;
use super::token::Token;
use super::worker::SegmenterWorker;
use super::{file, train};
use crate::error::{Result, error};
use crate::format::document::{Document, Load, Save};
use crate::format::kind::ModelKind;
use crate::io::TextReader;
use crate::text::annotate::Morphology;
use crate::text::corpus::Sentence;
use crate::text::engine::hmm::HmmEngine;
use crate::text::engine::{AnyEngine, dag};
use crate::text::internals::{Reusable, Scratch};
use crate::text::tagger::Entity;
use crate::text::tagger::Tagger;
use crate::text::words::UserWords;
use crate::{Label, Model, Owned, SearchOptions};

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
pub struct Segmenter(
    Arc<Pipeline>,
    /// The annotator's morphology with this segmenter's user words, made on first use.
    Arc<OnceLock<Morphology>>,
);

impl Segmenter {
    /// jieba's dictionary and its HMM for unknown words: the model that a [`Registry`](crate::Registry)
    /// calls `jieba`. Its tables are part of the program, so there is nothing to load.
    ///
    /// ```
    /// let jieba = hmmkit::text::Segmenter::jieba();
    /// assert!(jieba.cut("我来到北京").iter().map(|token| token.text()).eq(["我", "来到", "北京"]));
    /// ```
    #[cfg(feature = "jieba")]
    pub fn jieba() -> Self {
        let engine = dag::DagEngine::jieba(HmmEngine::jieba_seg());
        Self::of_engine(AnyEngine::Dag(engine))
    }

    /// A segmenter for a model whose states display as `B`, `M`, `E` and `S`, or with a tag, as
    /// `B-nr`.
    ///
    /// Runs of the scripts that the model's symbols are written in go to the decoder; if most of
    /// them are Han, its punctuation, digits and letters with case do not count. The rest of a text
    /// follows Unicode's word boundaries and, if the model has tags, gets jieba's: `m` for numbers,
    /// `eng` for words in Latin letters and `x` for all else.
    pub fn new<S: Label + fmt::Display>(model: &Model<S, char>) -> Result<Self> {
        Ok(Self::of_engine(AnyEngine::Hmm(Arc::new(HmmEngine::new(model)?), Default::default())))
    }

    /// A segmenter that takes the best route through a jieba dictionary, `word frequency [tag]` a
    /// line, and leaves what that does not know to `hmm`. It gives tags if `hmm` has them.
    pub fn from_dictionary(
        dictionary: TextReader<impl Read>,
        hmm: &Model<String, char>,
    ) -> Result<Self> {
        let engine = dag::file::import(dictionary, HmmEngine::new(hmm)?)?;
        Ok(Self::of_engine(AnyEngine::Dag(engine)))
    }

    fn of_engine(engine: AnyEngine) -> Self {
        Self::of(Pipeline { engine, annotator: None })
    }

    pub(in crate::text) fn of(pipeline: Pipeline) -> Self {
        Self(Arc::new(pipeline), Arc::default())
    }

    /// Learns to cut text as `corpus` is cut. Its tags, if it has any, are not used: a
    /// [`Trainer`](crate::text::Trainer) can learn those too, and can take a word list.
    pub fn train<'a>(corpus: impl IntoIterator<Item = &'a Sentence>) -> Result<Self> {
        train::learn(&Vec::from_iter(corpus), &[], &mut |_| Ok(())).map(Self::of)
    }

    /// This segmenter with a user's words added, or taken away. It shares all else with this one,
    /// which stays as it is.
    ///
    /// With a dictionary the words compete by frequency, as in jieba. Any other model keeps them
    /// whole, as [`UserWords::mark`] does. A word that was taken away falls into its characters.
    pub fn with_words(&self, words: &UserWords) -> Result<Self> {
        let mut pipeline = Pipeline::clone(&self.0);
        pipeline.engine.add_words(&words.list)?;
        Ok(Self::of(pipeline))
    }

    /// This segmenter as if the user had never added these words, nor taken them away. It takes time
    /// for all the user's other words, which are added again.
    pub fn without_words(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let words = BTreeSet::from_iter(words.into_iter().map(|word| word.as_ref().to_owned()));
        let mut engine = self.0.engine.without_user_words();
        engine.add_in_turn(
            self.0.engine.user_lists().rows().filter(|row| !words.contains(row.word)),
        )?;
        Ok(Self::of(Pipeline { engine, annotator: self.0.annotator.clone() }))
    }

    /// This segmenter with no word at all, the user's neither, for [`with_words`](Self::with_words) to
    /// fill by frequency. It is an error for one without a dictionary.
    pub fn with_empty_dictionary(&self) -> Result<Self> {
        Ok(Self::of_engine(AnyEngine::Dag(self.0.engine.need_dictionary()?.emptied()?)))
    }

    /// This segmenter under the rules of jieba 0.42.1, to give its very tokens: those of `jieba.cut`
    /// or, if it has tags, of `posseg.cut`. White space is then a token, nothing is folded, and the floor
    /// is always [absorbed](crate::Floor::Absorb). It is an error for one without a dictionary.
    ///
    /// ```
    /// let jieba = hmmkit::text::Segmenter::jieba().like_jieba()?;
    /// assert!(jieba.cut("café 北京").iter().map(|token| token.text()).eq(["caf", "é", " ", "北京"]));
    /// # Ok::<(), hmmkit::Error>(())
    /// ```
    pub fn like_jieba(&self) -> Result<Self> {
        let mut engine = AnyEngine::Dag(self.0.engine.need_dictionary()?.like_jieba());
        engine.add_in_turn(self.0.engine.user_lists().rows())?;
        Ok(Self::of_engine(engine))
    }

    pub(super) fn pipeline(&self) -> &Pipeline {
        &self.0
    }

    pub(in crate::text) fn engine(&self) -> &AnyEngine {
        &self.0.engine
    }

    /// This segmenter with its dictionary alone, as jieba's `HMM=False`: characters that are in no
    /// word stay single. It is an error for one without a dictionary.
    pub fn without_hmm(&self) -> Result<Self> {
        Ok(Self::of_engine(self.0.engine.without_hmm()?))
    }

    /// How many words its own dictionary has, if it has one.
    pub fn dictionary_len(&self) -> Option<usize> {
        self.0.engine.dictionary().map(|engine| engine.lexicon.base.len())
    }

    /// Whether the model gives words tags.
    pub fn has_tags(&self) -> bool {
        self.0.engine.has_tags() || self.tagger().is_some()
    }

    /// The tagger inside a segmenter that was trained with tags.
    pub fn tagger(&self) -> Option<&Tagger> {
        self.0.annotator.as_ref()?.tagger()
    }

    /// What gives lemmas, XPOS and FEATS, if it was trained with tags on a treebank that has any of them.
    /// The first call makes it, and fails only for a damaged file.
    pub fn morphology(&self) -> Result<Option<&Morphology>> {
        let model =
            self.0.annotator.as_ref().map_or(Ok(None), |annotator| annotator.morphology())?;
        let lists = self.0.engine.user_lists();
        Ok(model.map(|model| self.1.get_or_init(|| Morphology::new(model.clone(), lists.clone()))))
    }

    /// Whether it has learned words that hold spaces, as those of Vietnamese do.
    pub fn has_spaced_words(&self) -> bool {
        self.0.annotator.as_ref().is_some_and(|annotator| annotator.joiner_file.is_some())
    }

    pub(in crate::text) fn has_learned_sentences(&self) -> bool {
        self.0.annotator.as_ref().is_some_and(|annotator| annotator.has_learned_sentences())
    }

    /// The sentences of running text, each found when it is asked for. A blank line ends a paragraph,
    /// and any other line break [only wraps the text](Text::running). A segmenter that was trained with
    /// tags on CoNLL-U has learned where sentences end, and any other goes by their punctuation.
    /// An [`Annotator`](crate::text::Annotator) gives them with their tokens.
    ///
    /// ```
    /// let jieba = hmmkit::text::Segmenter::jieba();
    /// let sentences = Vec::from_iter(jieba.sentences("他说：“走吧。”我们去北\n京。"));
    /// assert_eq!(sentences[0].text(), "他说：“走吧。”");
    /// let word = jieba.cut(sentences[1])[2];
    /// assert_eq!((&*word.form(), word.range()), ("北京", 33..40));
    /// ```
    pub fn sentences<'t>(&self, document: &'t str) -> impl Iterator<Item = RawSentence<'t>> {
        raw_sentences(&self.0, document)
    }

    /// The spans that its tags mark in `text`, as `B-PER` and `I-PER` do, each with its bytes. It is an
    /// error for a segmenter whose [tagger](Self::tagger) marks none.
    pub fn entities<'t, 'g>(&'g self, text: impl Into<Text<'t, 'g>>) -> Result<Vec<Entity<'g>>> {
        let tagger = self.tagger().ok_or_else(|| {
            error!(WrongKind, "the wrong kind of model: entities need a segmenter that was trained with tags such as B-PER")
        })?;
        let text = text.into();
        let tokens = self.cut(text.clone()).into_iter().map(|token| (token, 1.0));
        let mut sentence = AnnotatedSentence::of_text(&text, tokens.collect());
        sentence.find_entities(&mut tagger.worker())?;
        Ok(sentence.entities)
    }

    /// The words of `text`, which is a string or a [`Text`] with marks. It never fails.
    pub fn cut<'t, 'g>(&'g self, text: impl Into<Text<'t, 'g>>) -> Vec<Token<'t, 'g>> {
        self.worker().cut(text)
    }

    /// The words to index. Before each word of [`cut`](Self::cut) come the listed words of two
    /// characters or more inside it, and its runs of letters and of digits, the shortest first.
    ///
    /// A listed word that a user's word has taken characters from comes too, before the word in which
    /// it starts. Index each token's [`folded`](Token::folded) form.
    pub fn cut_for_search<'t, 'g>(&'g self, text: impl Into<Text<'t, 'g>>) -> Vec<Token<'t, 'g>> {
        self.worker().cut_for_search(text)
    }

    /// Full mode: every word of the dictionary and of the user that the text holds, by start and then
    /// by length, and whatever is in none of them. Without a dictionary this is [`cut`](Self::cut).
    pub fn cut_all<'t, 'g>(&'g self, text: impl Into<Text<'t, 'g>>) -> Vec<Token<'t, 'g>> {
        self.worker().cut_all(text)
    }

    /// A worker with the default options, which reuses its buffers from text to text, and has
    /// the other ways to cut. Making one allocates nothing.
    #[inline]
    pub fn worker(&self) -> SegmenterWorker<'_> {
        SegmenterWorker::new(&self.0, SearchOptions::default(), Scratch::default())
    }
}

impl Reusable for Segmenter {
    type Buffers = Buffers;
}

impl Owned<Segmenter> {
    /// A worker that works in these buffers, with these options.
    #[inline]
    pub fn worker(&mut self) -> SegmenterWorker<'_> {
        let (segmenter, options, _, buffers) = self.lend_buffers();
        SegmenterWorker::new(&segmenter.0, options, buffers)
    }
}

impl Document for Segmenter {
    const KIND: ModelKind = ModelKind::Segmenter;

    fn from_model(model: &Model<String, char>) -> Option<Result<Self>> {
        Some(Self::new(model))
    }
}

impl Load for Segmenter {
    fn from_ron(text: &str) -> Result<Self> {
        file::from_ron(text).map(Self::of)
    }
}

/// The file holds any user's words too. One that was made from a model alone is saved as that model.
impl Save for Segmenter {
    fn to_ron(&self) -> Result<String> {
        file::to_ron(&self.0)
    }
}

impl fmt::Debug for Segmenter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Segmenter").field("has_tags", &self.has_tags()).finish_non_exhaustive()
    }
}
