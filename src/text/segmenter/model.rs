//! A segmenter: making, loading and saving one, and looking up its words.

use std::borrow::Cow;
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
use crate::io::{TextReader, read_text};
use crate::text::annotate::Morphology;
use crate::text::corpus::Sentence;
use crate::text::engine::hmm::HmmEngine;
use crate::text::engine::{AnyEngine, dag};
use crate::text::internals::{Reusable, Scratch};
use crate::text::tagger::Tagger;
use crate::text::words::{UserWord, UserWords};
use crate::{Entity, Label, Model, Owned, SearchOptions};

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
pub struct Segmenter {
    pipeline: Arc<Pipeline>,
    /// The annotator's morphology with this segmenter's user words, made on first use.
    morphology: Arc<OnceLock<Morphology>>,
}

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
        Ok(Self::of_engine(AnyEngine::hmm(HmmEngine::new(model)?)))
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
        Self { pipeline: Arc::new(pipeline), morphology: Arc::default() }
    }

    /// Learns to cut text as `corpus` is cut. Its tags, if it has any, are not used: a
    /// [`Trainer`](crate::text::Trainer) can learn those too, and can take a word list.
    pub fn train<'a>(corpus: impl IntoIterator<Item = &'a Sentence>) -> Result<Self> {
        train::learn(&Vec::from_iter(corpus), &[], &mut |_| Ok(())).map(Self::of)
    }

    /// This segmenter with a user's words added or deleted. It shares all else with this one,
    /// which stays as it is.
    ///
    /// With a dictionary the words compete by frequency, as in jieba. Any other model keeps them
    /// whole, as [`UserWords::mark`] does. A deleted word is split into its characters.
    pub fn with_words(&self, words: &UserWords) -> Result<Self> {
        let mut pipeline = Pipeline::clone(&self.pipeline);
        pipeline.engine.add_words(&words.list)?;
        Ok(Self::of(pipeline))
    }

    /// This segmenter as if the user had never added or deleted these words. It takes time
    /// for all the user's other words, which are added again.
    pub fn without_words(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let words = BTreeSet::from_iter(words.into_iter().map(|word| word.as_ref().to_owned()));
        let mut engine = self.engine().without_user_words();
        engine.add_in_turn(
            self.engine().user_lists().rows().filter(|row| !words.contains(row.word)),
        )?;
        Ok(Self::of(Pipeline { engine, annotator: self.pipeline.annotator.clone() }))
    }

    /// This segmenter without any dictionary words or user words, for [`with_words`](Self::with_words) to
    /// fill by frequency. It is an error for one without a dictionary.
    pub fn with_empty_dictionary(&self) -> Result<Self> {
        Ok(Self::of_engine(AnyEngine::Dag(self.engine().require_dictionary()?.emptied()?)))
    }

    /// This segmenter under the rules of jieba 0.42.1, to give exactly its tokens: those of `jieba.cut`
    /// or, if it has tags, of `posseg.cut`. White space is then a token, nothing is folded, and the floor
    /// is always [absorbed](crate::Floor::Absorb). It is an error for one without a dictionary.
    ///
    /// ```
    /// let jieba = hmmkit::text::Segmenter::jieba().like_jieba()?;
    /// assert!(jieba.cut("café 北京").iter().map(|token| token.text()).eq(["caf", "é", " ", "北京"]));
    /// # Ok::<(), hmmkit::Error>(())
    /// ```
    pub fn like_jieba(&self) -> Result<Self> {
        let mut engine = AnyEngine::Dag(self.engine().require_dictionary()?.like_jieba());
        engine.add_in_turn(self.engine().user_lists().rows())?;
        Ok(Self::of_engine(engine))
    }

    pub(in crate::text) fn engine(&self) -> &AnyEngine {
        &self.pipeline.engine
    }

    /// This segmenter with its dictionary alone, as jieba's `HMM=False`: characters that are in no
    /// word stay single. It is an error for one without a dictionary.
    pub fn without_hmm(&self) -> Result<Self> {
        Ok(Self::of_engine(self.engine().without_hmm()?))
    }

    /// How many words its own dictionary has, if it has one.
    pub fn dictionary_len(&self) -> Option<usize> {
        self.engine().dictionary().map(|engine| engine.lexicon.base.len)
    }

    /// Whether the model gives words tags.
    pub fn has_tags(&self) -> bool {
        self.engine().has_tags() || self.tagger().is_some()
    }

    /// The tagger inside a segmenter that was trained with tags.
    pub fn tagger(&self) -> Option<&Tagger> {
        self.pipeline.annotator.as_ref()?.tagger()
    }

    /// The model of lemmas, XPOS and FEATS, if it was trained with tags on a treebank that has any of them.
    /// It is built when the segmenter is loaded, so this call costs nothing and does not fail.
    pub fn morphology(&self) -> Result<Option<&Morphology>> {
        let model = self.pipeline.annotator.as_ref().and_then(|annotator| annotator.morphology());
        let lists = self.engine().user_lists();
        Ok(model.map(|model| {
            self.morphology.get_or_init(|| Morphology::new(model.clone(), lists.clone()))
        }))
    }

    /// Whether it has learned words that hold spaces, as those of Vietnamese do.
    pub fn has_spaced_words(&self) -> bool {
        self.pipeline.annotator.as_ref().is_some_and(|annotator| annotator.joiner.is_some())
    }

    pub(in crate::text) fn has_learned_sentences(&self) -> bool {
        self.pipeline.annotator.as_ref().is_some_and(|annotator| annotator.has_learned_sentences())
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
        raw_sentences(&self.pipeline, document)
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
        sentence.find_entities(&mut tagger.worker(), false)?;
        Ok(sentence.entities)
    }

    /// The words of `text`, which is a string or a [`Text`] with marks. It never fails.
    pub fn cut<'t, 'g>(&'g self, text: impl Into<Text<'t, 'g>>) -> Vec<Token<'t, 'g>> {
        self.worker().cut(text)
    }

    /// The words to index. Before each word of [`cut`](Self::cut) come the dictionary words of two
    /// characters or more inside it, and its runs of letters and of digits, the shortest first.
    ///
    /// A dictionary word that overlaps a user's word comes too, before the word in which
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
        SegmenterWorker::new(&self.pipeline, SearchOptions::default(), Scratch::default())
    }

    /// [`from_dictionary`](Self::from_dictionary), for rows that are already parsed.
    pub fn from_words<'a>(
        words: impl IntoIterator<Item = impl Into<UserWord<'a>>>,
        hmm: &Model<String, char>,
    ) -> Result<Self> {
        let rows = Vec::from_iter(words.into_iter().map(Into::into));
        let engine = dag::file::of_rows(rows, HmmEngine::new(hmm)?)?;
        Ok(Self::of_engine(AnyEngine::Dag(engine)))
    }

    /// Adds each word as if by a [`with_words`](Self::with_words) of its own, in far less time. As
    /// with jieba's `add_word`, every row of a repeated word counts toward the total frequency.
    pub fn with_words_in_turn<'a>(
        &self,
        words: impl IntoIterator<Item = impl Into<UserWord<'a>>>,
    ) -> Result<Self> {
        let mut pipeline = Pipeline::clone(&self.pipeline);
        pipeline.engine.add_in_turn(words.into_iter().map(Into::into))?;
        Ok(Self::of(pipeline))
    }

    /// This segmenter with the user words of `other` in place of its own. They are shared, not
    /// copied, and keep their frequencies. Both need dictionaries that fold text alike.
    pub fn with_user_words_of(&self, other: &Self) -> Result<Self> {
        let mut engine = self.engine().require_dictionary()?.clone();
        let lists = &other.engine().require_dictionary()?.lexicon.user_lists;
        if self.engine().folding() != other.engine().folding() {
            return Err(error!(
                InvalidInput,
                "segmenters that fold text differently cannot share words"
            ));
        }
        engine.lexicon.set_user_lists(lists.clone());
        Ok(Self::of_engine(AnyEngine::Dag(engine)))
    }

    /// The user's words as they were given, in the order in which they were added.
    pub fn user_words(&self) -> impl Iterator<Item = UserWord<'_>> {
        self.engine().user_lists().rows()
    }

    /// The sum of the frequencies of the dictionary's rows and the user's, if there is a dictionary.
    pub fn total_frequency(&self) -> Option<f64> {
        Some(self.engine().dictionary()?.lexicon.total)
    }

    /// The entry for `word` in the dictionary or the user's words, in any spelling that folds to the
    /// same. `None` if there is none, or if the word was deleted.
    ///
    /// ```
    /// let jieba = hmmkit::text::Segmenter::jieba();
    /// let word = jieba.look_up("北京").unwrap();
    /// assert_eq!((word.frequency(), word.tag()), (34488.0, Some("ns")));
    /// ```
    pub fn look_up<'a>(&'a self, word: &'a str) -> Option<ListedWord<'a>> {
        self.listed(word.into())
    }

    /// Every dictionary word and user word, sorted.
    pub fn words(&self) -> impl Iterator<Item = ListedWord<'_>> {
        let engine = self.engine();
        let own =
            engine.dictionary().into_iter().flat_map(|dictionary| dictionary.lexicon.base.words());
        let added = engine.user_lists().rows().map(|row| row.word.to_owned());
        BTreeSet::from_iter(own.chain(added))
            .into_iter()
            .filter_map(|word| self.listed(word.into()))
    }

    fn listed<'a>(&'a self, text: Cow<'a, str>) -> Option<ListedWord<'a>> {
        let engine = self.engine();
        let of = |word: &str| match engine.dictionary() {
            Some(dictionary) => {
                Some((dictionary.lexicon.frequency(word)?, dictionary.lexicon.tag(word)))
            }
            None => Some((engine.user_lists().frequency(word)?, engine.user_lists().tag(word))),
        };
        let (frequency, tag) = of(&engine.folding().spelling(&text)).or_else(|| of(&text))?;
        (frequency > 0.0).then_some(ListedWord { text, frequency, tag })
    }

    /// A frequency high enough that `word` is not split, as jieba's `suggest_freq` gives it. A user's
    /// word without a frequency gets this one. It is an error for a segmenter without a dictionary.
    pub fn frequency_to_join(&self, word: &str) -> Result<u64> {
        let word = self.engine().folding().spelling(word);
        let engine = self.engine().require_dictionary()?.without_hmm();
        Ok(engine.frequency_to_join(&word, &mut Default::default()) as u64)
    }

    /// A frequency low enough that the joined word is split into `parts`, as `suggest_freq` gives it
    /// for a tuple. It is an error for a segmenter without a dictionary.
    pub fn frequency_to_part(
        &self,
        parts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<u64> {
        let lexicon = &self.engine().require_dictionary()?.lexicon;
        let folding = self.engine().folding();
        let parts = Vec::from_iter(
            parts.into_iter().map(|part| folding.spelling(part.as_ref()).into_owned()),
        );
        let of_parts = lexicon.expected_frequency(parts.iter().map(String::as_str));
        Ok(of_parts.min(lexicon.frequency(&parts.concat()).unwrap_or(0.0)) as u64)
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
        SegmenterWorker::new(&segmenter.pipeline, options, buffers)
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
        file::from_ron(text.into()).map(Self::of)
    }

    fn read(reader: impl Read) -> Result<Self> {
        file::from_ron(read_text(reader)?.into()).map(Self::of)
    }
}

/// The file holds any user's words too. One that was made from a model alone is saved as that model.
impl Save for Segmenter {
    fn to_ron(&self) -> Result<String> {
        file::to_ron(&self.pipeline)
    }
}

impl fmt::Debug for Segmenter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Segmenter").field("has_tags", &self.has_tags()).finish_non_exhaustive()
    }
}

/// A word of a segmenter's dictionary, or of a user's list.
#[derive(Clone, Debug, PartialEq)]
pub struct ListedWord<'a> {
    text: Cow<'a, str>,
    frequency: f64,
    tag: Option<&'a str>,
}

impl<'a> ListedWord<'a> {
    /// The word.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its frequency, as given or worked out. Without a dictionary, one that was given none has 1.
    pub fn frequency(&self) -> f64 {
        self.frequency
    }

    /// The latest tag that a user gave it, or else the dictionary's.
    pub fn tag(&self) -> Option<&'a str> {
        self.tag
    }
}
