//! From running text, a line or words to annotated sentences.

use std::borrow::Cow;

use super::annotated::AnnotatedSentence;
use super::model::Segmenter;
use super::sentences::Window;
use super::text::Text;
use super::token::Token;
use super::worker::SegmenterWorker;
use crate::SearchOptions;
use crate::error::{Result, error};
use crate::text::annotate::{Label, Morphology};
use crate::text::fold::Folding;
use crate::text::tagger::{Tagger, TaggerWorker, Wanted};

/// What an [`Annotator`] reads. Running text gives any number of sentences, and the others give one.
#[derive(Clone, Debug)]
pub struct Input<'t, 'g>(Kind<'t, 'g>);

#[derive(Clone, Debug)]
enum Kind<'t, 'g> {
    /// A document, and the byte to start at.
    Document(&'t str, usize),
    Line(Text<'t, 'g>),
    /// A text, and each of its words with its offset.
    Words(Cow<'t, str>, Vec<(&'t str, usize)>),
    Tokens(Text<'t, 'g>, Vec<(Token<'t, 'g>, f64)>),
}

impl<'t, 'g> Input<'t, 'g> {
    /// Running text, whose sentences are found as [`Segmenter::sentences`] finds them.
    pub fn document(text: &'t str) -> Self {
        Self::document_from(text, 0)
    }

    /// Running text from byte `start` on, such as the end of a sentence that was already read.
    pub fn document_from(text: &'t str, start: usize) -> Self {
        Self(Kind::Document(text, start))
    }

    /// One sentence, as a string or a [`Text`] with marks.
    pub fn line(text: impl Into<Text<'t, 'g>>) -> Self {
        Self(Kind::Line(text.into()))
    }

    /// The words of one sentence, to be tagged. Offsets are those of the words joined by spaces.
    pub fn words(words: impl IntoIterator<Item = &'t str>) -> Self {
        let mut text = String::new();
        let words = Vec::from_iter(words.into_iter().enumerate().map(|(at, word)| {
            text.extend([if at > 0 { " " } else { "" }, word]);
            (word, text.len() - word.len())
        }));
        Self(Kind::Words(text.into(), words))
    }

    /// The words of one sentence, separated by white space. Offsets are those of `line`.
    pub fn spaced_words(line: &'t str) -> Self {
        let has_width = |c| !matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
        let words = line.split_whitespace().filter(|word| word.contains(has_width));
        let words = words.map(|word| (word, word.as_ptr().addr() - line.as_ptr().addr()));
        Self(Kind::Words(line.into(), words.collect()))
    }

    /// Tokens that were cut from `text` in another way, such as [`SegmenterWorker::n_best`]. They keep
    /// their tags. Asking for their confidence is an error.
    pub fn tokens(
        text: impl Into<Text<'t, 'g>>,
        tokens: impl IntoIterator<Item = Token<'t, 'g>>,
    ) -> Self {
        Self(Kind::Tokens(text.into(), tokens.into_iter().map(|token| (token, 1.0)).collect()))
    }
}

/// Gives sentences with their tokens, words and tags, and with whatever else it is asked for. It
/// reuses its buffers, so each thread needs its own.
///
/// ```
/// use hmmkit::text::{Annotator, Input, Segmenter};
///
/// let jieba = Segmenter::jieba();
/// let mut annotator = Annotator::new(&jieba).with_confidence();
/// for sentence in annotator.annotate(Input::document("他来了。我们去北\n京。")) {
///     for token in sentence?.tokens() {
///         println!("{} {:?} {:?}", token.form(), token.range(), token.confidence());
///     }
/// }
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Annotator<'s> {
    segmenter: Option<&'s Segmenter>,
    cutter: Option<SegmenterWorker<'s>>,
    tagger: Option<TaggerWorker<'s>>,
    wanted: Wanted,
    morphology: Option<&'s Morphology>,
    wants_entities: bool,
}

impl<'s> Annotator<'s> {
    /// An annotator for text. It takes words too if the segmenter has a [tagger](Segmenter::tagger).
    pub fn new(segmenter: &'s Segmenter) -> Self {
        Self::of(Some(segmenter), segmenter.tagger())
    }

    /// An annotator for words that are already cut.
    pub fn for_tagger(tagger: &'s Tagger) -> Self {
        Self::of(None, Some(tagger))
    }

    fn of(segmenter: Option<&'s Segmenter>, tagger: Option<&'s Tagger>) -> Self {
        Self {
            segmenter,
            cutter: segmenter.map(Segmenter::worker),
            tagger: tagger.map(Tagger::worker),
            wanted: Wanted::Tags,
            morphology: None,
            wants_entities: false,
        }
    }

    /// Cuts text, tags words that are already cut, and finds entities with these options.
    #[must_use]
    pub fn with_options(self, options: SearchOptions) -> Self {
        let cutter = self.cutter.map(|worker| worker.with_options(options));
        Self { cutter, tagger: self.tagger.map(|worker| worker.with_options(options)), ..self }
    }

    /// Also gives each token's posterior probability.
    #[must_use]
    pub fn with_confidence(self) -> Self {
        Self { wanted: Wanted::Confidence, ..self }
    }

    /// Also gives those of LEMMA, XPOS and FEATS that the segmenter has learned. It fails only for a
    /// damaged file.
    pub fn with_lemmas(self) -> Result<Self> {
        Ok(Self { morphology: self.segmenter.map_or(Ok(None), Segmenter::morphology)?, ..self })
    }

    /// Also gives entities. It is an error unless the tags mark spans, as `B-PER` and `I-PER` do.
    pub fn with_entities(self) -> Result<Self> {
        if !self.tagger.as_ref().is_some_and(|worker| worker.tagger.has_entities()) {
            return Err(error!(
                WrongKind,
                "the wrong kind of model: entities need one that was trained with tags such as B-PER"
            ));
        }
        Ok(Self { wants_entities: true, ..self })
    }

    /// The sentences of `input`. Running text is read a paragraph at a time, as they are asked for.
    /// Nothing follows an error.
    pub fn annotate<'t, 'g>(
        &mut self,
        input: Input<'t, 'g>,
    ) -> impl Iterator<Item = Result<AnnotatedSentence<'t, 'g>>> + use<'_, 's, 't, 'g>
    where
        's: 'g,
    {
        let mut unread = Some(input.0);
        let mut ready = Vec::new().into_iter();
        std::iter::from_fn(move || {
            while ready.len() == 0 {
                match self.read(unread.take()?) {
                    Ok((sentences, rest)) => (ready, unread) = (sentences.into_iter(), rest),
                    Err(error) => return Some(Err(error)),
                }
            }
            ready.next().map(Ok)
        })
    }

    /// Annotates each input, on every core, and returns the results in order.
    #[cfg(feature = "parallel")]
    pub fn annotate_batch<'t, 'g>(
        &self,
        inputs: impl IntoIterator<Item = Input<'t, 'g>>,
    ) -> Vec<Result<Vec<AnnotatedSentence<'t, 'g>>>>
    where
        's: 'g,
    {
        crate::text::internals::answer_all(self, inputs, |own, input| own.annotate(input).collect())
    }

    /// The first sentences of `input`, and what is left of it.
    fn read<'t, 'g>(
        &mut self,
        input: Kind<'t, 'g>,
    ) -> Result<(Vec<AnnotatedSentence<'t, 'g>>, Option<Kind<'t, 'g>>)>
    where
        's: 'g,
    {
        let wanted = self.wanted;
        let is_tagged = matches!(input, Kind::Words(..));
        let (mut rest, mut marked) = (None, None);
        let mut sentences = match input {
            Kind::Document(document, start) => {
                let (sentences, end) = self.read_window(document, start)?;
                rest = (end < document.len()).then_some(Kind::Document(document, end));
                sentences
            }
            Kind::Line(text) => {
                let (cutter, mut tokens) = (self.cutter()?, Vec::new());
                match wanted {
                    Wanted::Confidence => tokens = cutter.cut_with_confidence(text.clone())?,
                    Wanted::Tags => cutter.cut_each(text.clone(), |t| tokens.push((t, 1.0))),
                }
                vec![AnnotatedSentence::of_text(marked.insert(text), tokens)]
            }
            Kind::Words(text, words) => vec![AnnotatedSentence::new(text, self.tag(&words)?)],
            Kind::Tokens(..) if wanted == Wanted::Confidence => {
                return Err(error!(
                    InvalidOption,
                    "confidence needs text or words, and not tokens"
                ));
            }
            Kind::Tokens(text, tokens) => {
                vec![AnnotatedSentence::of_text(marked.insert(text), tokens)]
            }
        };
        for sentence in &mut sentences {
            sentence.has_confidence = wanted == Wanted::Confidence;
            if let Some(morphology) = self.morphology {
                let is_kept = |offset| marked.as_ref().is_some_and(|text| text.is_kept(offset));
                sentence.analyse(morphology, is_kept)?;
            }
            if let Some(tagger) = self.tagger.as_mut().filter(|_| self.wants_entities) {
                sentence.find_entities(tagger, is_tagged)?;
            }
        }
        Ok((sentences, rest))
    }

    /// The sentences of the window at byte `start`, and the byte at which the next window starts.
    fn read_window<'t>(
        &mut self,
        document: &'t str,
        start: usize,
    ) -> Result<(Vec<AnnotatedSentence<'t, 's>>, usize)> {
        if !document.is_char_boundary(start) {
            return Err(error!(
                InvalidInput,
                "byte {start} does not start a character of the text"
            ));
        }
        let wanted = self.wanted;
        let cutter = self.cutter()?;
        let (options, buffers) = (&cutter.options(), &mut *cutter.buffers);
        let window = Window::read(cutter.pipeline, document, start, options, wanted, buffers)?;
        let sentences = window.sentences.iter().map(|words| {
            let tokens = window.tokens(words.clone(), options, wanted, buffers)?;
            Ok(AnnotatedSentence::in_document(document, window.bytes(words.clone()), tokens))
        });
        Ok((sentences.collect::<Result<_>>()?, window.end))
    }

    fn tag<'t>(&mut self, words: &[(&'t str, usize)]) -> Result<Vec<(Token<'t, 's>, f64)>> {
        let worker = self.tagger.as_mut().ok_or_else(|| {
            error!(WrongKind, "the wrong kind of model: words that are already cut need a tagger, or a segmenter that was trained with tags")
        })?;
        let mut tags = Vec::new();
        worker.classes(words.iter().map(|&(word, _)| word), self.wanted, &mut tags)?;
        let tokens = words.iter().zip(tags).map(|(&(word, start), (tag, confidence))| {
            let label = Label::Tag(worker.tagger.tag_name(tag));
            (Token::new(word, start, label, Folding::Common), confidence)
        });
        Ok(tokens.collect())
    }

    fn cutter(&mut self) -> Result<&mut SegmenterWorker<'s>> {
        self.cutter.as_mut().ok_or_else(|| {
            error!(
                WrongKind,
                "the wrong kind of model: a tagger takes only words that are already cut"
            )
        })
    }
}
