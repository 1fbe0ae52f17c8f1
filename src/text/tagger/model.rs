//! The public `Tagger`, which wraps the scorer of any file version, and the `Word` that it tags.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fmt;
use std::io::Read;
use std::marker::PhantomData;
use std::sync::Arc;

use foldhash::HashMap;

use super::contextual::{ContextScorer, Guidance, MAX_CANDIDATES, TAGGER_VERSION, TaggerFile};
use crate::Key;
use crate::dense::{self, Hmm, State};
use crate::error::{Result, error};
use crate::format::document::{self, Document, Load, Save};
use crate::format::kind::ModelKind;
use crate::io::read_text;
use crate::text::corpus::TagSource;
use crate::text::fold::fold_word;
use crate::text::internals::span_tags::mark_spans;
use crate::text::internals::{Labels, check_state_count};
use crate::text::tagger::columns::RareTags;
use crate::text::tagger::counts::{SavedWords, Tag};
use crate::text::tagger::legacy::{CountFile, CountScorer};
use crate::text::{CorpusColumn, CorpusReader, Sentence, TagColumn};

/// Gives each word of a sentence a tag. It is immutable: share it, and make a
/// [worker](Tagger::worker) for each thread.
///
/// ```
/// use hmmkit::text::{Sentence, Tagger};
///
/// let corpus = [
///     Sentence::tagged([("the", "DET"), ("dog", "NOUN"), ("barks", "VERB")]),
///     Sentence::tagged([("a", "DET"), ("cat", "NOUN"), ("sleeps", "VERB")]),
/// ];
/// let tagger = Tagger::train(&corpus)?;
/// assert_eq!(tagger.worker().tag(["a", "dog", "swims"])?, ["DET", "NOUN", "VERB"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone)]
pub struct Tagger {
    pub(super) tags: Arc<Labels<String>>,
    pub(super) scorer: Scorer,
    respellings: Arc<Respellings>,
    has_entities: bool,
}

#[derive(Clone)]
pub(super) enum Scorer {
    Current(Arc<ContextScorer>),
    /// The scorer of a version 1 file.
    Legacy(Arc<CountScorer>),
}

impl Scorer {
    fn words(&self) -> &SavedWords {
        match self {
            Self::Current(scorer) => &scorer.file.words,
            Self::Legacy(scorer) => &scorer.file.words,
        }
    }

    fn knows(&self, word: &str) -> bool {
        match self {
            Self::Current(scorer) => scorer.knows(word),
            Self::Legacy(scorer) => scorer.knows(word),
        }
    }
}

impl Tagger {
    /// Learns to tag words as `corpus` tags them. A [`Trainer`](crate::text::Trainer) also
    /// reports its progress.
    pub fn train<'a>(corpus: impl IntoIterator<Item = &'a Sentence>) -> Result<Self> {
        Self::from_file(TaggerFile::learn(&Vec::from_iter(corpus), &mut |_| Ok(()))?.into())
    }

    pub(in crate::text) fn from_file(file: Arc<TaggerFile>) -> Result<Self> {
        Self::with_lemmas(file.clone(), file.lemmas())
    }

    /// A tagger whose paradigms know these `lemmas`, which may be another tagger's.
    pub(in crate::text) fn with_lemmas(file: Arc<TaggerFile>, lemmas: &[String]) -> Result<Self> {
        let tags = load_tags(&file.tags)?;
        let scorer = ContextScorer::new(file, lemmas)?;
        Ok(Self::new(tags, Scorer::Current(Arc::new(scorer))))
    }

    fn new(tags: Labels<String>, scorer: Scorer) -> Self {
        let respellings = Arc::new(respellings(scorer.words()));
        let has_entities = mark_spans(tags.iter().map(String::as_str));
        let tagger = Self { tags: Arc::new(tags), scorer, respellings, has_entities };
        // Decode the narrowest and the widest input, which build the lazy tables of different kernels, so
        // that the first sentence is as fast as the rest.
        for width in [1, tagger.hmm().state_count().min(MAX_CANDIDATES)] {
            let column = (0..width).map(|state| (State::new(state), 0.0));
            let mut input = dense::Input::new();
            (0..2).for_each(|_| _ = input.push_candidates(column.clone()));
            _ = tagger.hmm().decoder().decode(&input);
            // A guided tagger is never asked for confidence.
            if tagger.file().is_none_or(|file| file.guidance == Guidance::Unguided) {
                _ = tagger.hmm().decoder().posteriors(&input);
            }
        }
        tagger
    }

    /// The CoNLL-U column that the tags belong in. It is XPOS if the corpus was read from
    /// there or if any tag is not a universal one, and otherwise UPOS.
    pub fn column(&self) -> TagColumn {
        let trained_on = match &self.scorer {
            Scorer::Current(scorer) => scorer.file.column,
            Scorer::Legacy(scorer) => scorer.file.column,
        };
        trained_on.fitting(self.tags())
    }

    /// The CoNLL-U column that the tagger learned from, such as 6 for FEATS. For any other
    /// corpus it is [`column`](Self::column).
    pub(in crate::text) fn conllu_column(&self) -> CorpusColumn {
        match self.source() {
            Some(TagSource::Conllu(number)) => CorpusColumn::Number(number),
            _ => self.column().into(),
        }
    }

    pub(in crate::text) fn file(&self) -> Option<&TaggerFile> {
        let Scorer::Current(scorer) = &self.scorer else { return None };
        Some(&scorer.file)
    }

    fn source(&self) -> Option<TagSource> {
        self.file()?.source
    }

    /// The names of the user-supplied features that the tagger was trained with. Every word to be
    /// tagged must have them all. A feature that was read from a corpus column is named by that
    /// column's number.
    pub fn features(&self) -> &[String] {
        self.file().map_or(&[], |file| &file.features)
    }

    /// Reads the tagger's features from a row. `cell` gives the text of a column, counted from 0.
    pub(in crate::text) fn features_in<'a>(
        &'a self,
        cell: impl Fn(usize) -> Option<&'a str>,
    ) -> Vec<(&'a str, &'a str)> {
        let feature = |name: &'a String| {
            Some((name.as_str(), cell(name.parse::<usize>().ok()?.checked_sub(1)?)?))
        };
        self.features().iter().filter_map(feature).collect()
    }

    /// Whether most of the tags mark spans, as `B-PER` does. Only such a tagger can find
    /// [entities](crate::text::TaggerWorker::entities).
    pub fn has_entities(&self) -> bool {
        self.has_entities
    }

    /// The tags, in the order in which the corpus first used them.
    pub fn tags(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.tags.iter().map(String::as_str)
    }

    /// The distinct words of the training corpus, in their normalised (folded) spelling.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.scorer.words().iter().map(|(word, _)| word)
    }

    /// Whether `word` occurred in the training corpus. Letter case must match, but look-alike
    /// spellings, such as full-width and ASCII letters, count as the same word.
    pub fn knows(&self, word: &str) -> bool {
        self.scorer.knows(&self.spelling(word))
    }

    /// The spelling under which the scorer looks up `word`.
    #[inline]
    pub(in crate::text) fn spelling<'a>(&'a self, word: &'a str) -> Cow<'a, str> {
        let folded = fold_word(word);
        let Some(respelt) = self.respellings.get(&*folded) else { return folded };
        // A model trained without folding may tag spellings such as “ and ” differently.
        if self.scorer.knows(word) {
            word.into()
        } else if self.scorer.knows(&folded) {
            folded
        } else {
            Cow::Borrowed(respelt)
        }
    }

    pub(super) fn hmm(&self) -> &Hmm {
        match &self.scorer {
            Scorer::Current(scorer) => &scorer.hmm,
            Scorer::Legacy(scorer) => &scorer.hmm,
        }
    }

    /// The tags of a path.
    pub(super) fn tags_of<'t>(
        &'t self,
        states: &[State],
        rare_tags: &RareTags,
    ) -> impl ExactSizeIterator<Item = &'t str> {
        let tags =
            states.iter().enumerate().map(move |(at, &state)| self.tag_of(at, state, rare_tags));
        tags.map(|tag| self.tag_name(tag))
    }

    #[inline]
    pub(super) fn tag_of(&self, position: usize, state: State, rare_tags: &RareTags) -> Tag {
        match &self.scorer {
            Scorer::Current(scorer) => scorer.tag_of(position, state, rare_tags),
            Scorer::Legacy(scorer) => scorer.tag_of(state),
        }
    }

    #[inline]
    pub(in crate::text) fn tag_name(&self, tag: Tag) -> &str {
        self.tags.of_state(State::new(tag.into()))
    }

    /// The commonest tag of a known word, for a tagger inside a segmenter.
    pub(in crate::text) fn usual_tag(&self, word: &str) -> Option<Tag> {
        let Scorer::Current(scorer) = &self.scorer else { return None };
        scorer.usual_tag(&self.spelling(word))
    }

    pub(in crate::text) fn has_tag(&self, tag: &str) -> bool {
        tag.index_in(&*self.tags).is_some()
    }
}

impl CorpusReader {
    /// Sets up the reader for evaluating `tagger`. Tags are read by default from the column that
    /// the tagger was trained on, or from one that holds its tags. Features are read from the same
    /// columns as in training.
    #[must_use]
    pub fn for_tagger(self, tagger: &Tagger) -> Self {
        let mut reader = self.expecting(tagger.column(), tagger.tags());
        reader.source = tagger.source();
        if let Some(column) = tagger.file().and_then(|file| file.word_column) {
            reader = reader.word_column(column);
        }
        reader.feature_columns(tagger.features().iter().filter_map(|name| name.parse().ok()))
    }
}

impl Document for Tagger {
    const KIND: ModelKind = ModelKind::Tagger;
}

impl Load for Tagger {
    fn from_ron(text: &str) -> Result<Self> {
        parse(text.into())
    }

    fn read(reader: impl Read) -> Result<Self> {
        parse(read_text(reader)?.into())
    }
}

/// An owned `text` is freed before the tables are built, which lowers the peak memory.
fn parse(text: Cow<str>) -> Result<Tagger> {
    match document::version_of(&text) {
        version @ 2.. => {
            let file = document::parse_trained(&text, "Tagger", TAGGER_VERSION)?;
            drop(text);
            document::check_version(version, TAGGER_VERSION)?;
            Tagger::from_file(file)
        }
        _ => {
            let file: CountFile = document::parse(&text, "Tagger", 1, PhantomData)?;
            let tags = load_tags(&file.tags)?;
            Ok(Tagger::new(tags, Scorer::Legacy(Arc::new(CountScorer::new(file)?))))
        }
    }
}

fn load_tags(saved: &[String]) -> Result<Labels<String>> {
    check_state_count(saved.len())?;
    let mut tags = Labels::default();
    saved.iter().try_for_each(|tag| tags.add_new(tag.clone(), "tags").map(drop))?;
    Ok(tags)
}

/// A tagger is saved in the version that it was loaded from.
impl Save for Tagger {
    fn to_ron(&self) -> Result<String> {
        match &self.scorer {
            Scorer::Current(scorer) => document::print(&scorer.file),
            Scorer::Legacy(scorer) => document::print(&scorer.file),
        }
    }
}

impl fmt::Debug for Tagger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tagger")
            .field("tags", &self.tags.len())
            .field("words", &self.words().len())
            .finish_non_exhaustive()
    }
}

/// A word to tag, perhaps with its tag fixed. A plain `&str` converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    pub(super) text: &'a str,
    tag: Option<&'a str>,
    pub(super) features: &'a [(&'a str, &'a str)],
}

impl<'a> Word<'a> {
    /// A word whose tag the tagger chooses.
    pub fn new(text: &'a str) -> Self {
        Self { text, tag: None, features: &[] }
    }

    /// A word that must get `tag`, which is one of [`Tagger::tags`]. The other words are tagged to
    /// fit it.
    pub fn fixed(text: &'a str, tag: &'a str) -> Self {
        Self { tag: Some(tag), ..Self::new(text) }
    }

    /// This word with features of your own, each a name and a value. It needs all of
    /// [`Tagger::features`], and any others are ignored.
    #[must_use]
    pub fn with_features(self, features: &'a [(&'a str, &'a str)]) -> Self {
        Self { features, ..self }
    }

    #[inline]
    pub(super) fn fixed_tag(self, tagger: &Tagger, position: usize) -> Result<Option<Tag>> {
        let Some(tag) = self.tag else { return Ok(None) };
        let index = tag.index_in(&*tagger.tags).ok_or_else(|| {
            error!(InvalidInput, "the tagger has no tag {tag:?}").at_position(position)
        })?;
        Ok(Some(index as Tag))
    }
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Word<'a> {
    fn from(text: &'a T) -> Self {
        Self::new(text.as_ref())
    }
}

/// Maps a folded word to its most frequent unfolded spelling in the training corpus.
type Respellings = HashMap<Box<str>, Box<str>>;

/// Finds the words of a tagger that was trained without folding. For any other tagger the map is
/// empty.
fn respellings(words: &SavedWords) -> Respellings {
    let mut unfolded = Vec::from_iter(words.iter().filter(|(word, _)| fold_word(word) != *word));
    unfolded.sort_by_key(|(_, counts)| Reverse(counts.iter().map(|entry| entry.1).sum::<u64>()));
    let mut respellings = Respellings::default();
    for (word, _) in unfolded {
        respellings.entry(fold_word(word).into()).or_insert_with(|| word.into());
    }
    respellings
}
