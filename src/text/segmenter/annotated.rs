//! A sentence with its tokens, words, tags, lemmas, features and entities.

use std::borrow::Cow;
use std::ops::{Deref, Range};

use super::sentences::starts_paragraph;
use super::text::Text;
use super::token::Token;
use crate::Entity;
use crate::error::Result;
use crate::text::annotate::{Analysis, Morphology};
use crate::text::fold::unwrapped;
use crate::text::tagger::TaggerWorker;

/// A sentence with all that an [`Annotator`](crate::text::Annotator) was asked for. Every offset is a
/// byte of the annotator's input. It borrows the text for `'t`, and the tags for `'g`.
#[derive(Clone, Debug)]
pub struct AnnotatedSentence<'t, 'g> {
    /// The text around the sentence too, since CoNLL-U records the white space that follows it.
    source: Cow<'t, str>,
    /// The offset of the first byte of `source`.
    source_start: usize,
    range: Range<usize>,
    /// Whether line breaks only wrap the text.
    pub(in crate::text) is_running: bool,
    starts_paragraph: bool,
    tokens: Vec<(Token<'t, 'g>, f64)>,
    pub(in crate::text) has_confidence: bool,
    /// One for each word, or none at all.
    analyses: Vec<Analysis<'g>>,
    pub(super) entities: Vec<Entity<'g>>,
}

/// A token of an [`AnnotatedSentence`]. It dereferences to a [`Token`], for its text, offsets and tag.
#[derive(Clone, Copy, Debug)]
pub struct AnnotatedToken<'a> {
    token: Token<'a, 'a>,
    confidence: Option<f64>,
    analyses: &'a [Analysis<'a>],
}

/// A word of an [`AnnotatedSentence`]. What was not asked for, or not learned, is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnnotatedWord<'a> {
    /// The token's text, or one word of a multiword token, as `de` is of Portuguese `do`.
    pub text: &'a str,
    /// Its tag.
    pub tag: Option<&'a str>,
    /// LEMMA: its dictionary form.
    pub lemma: Option<&'a str>,
    /// XPOS: the treebank's own tag.
    pub xpos: Option<&'a str>,
    /// FEATS, such as `Number=Plur|Person=3`.
    pub feats: Option<&'a str>,
}

impl<'t, 'g> AnnotatedSentence<'t, 'g> {
    /// A sentence that is all of `source`.
    pub(in crate::text) fn new(source: Cow<'t, str>, tokens: Vec<(Token<'t, 'g>, f64)>) -> Self {
        Self {
            range: 0..source.len(),
            source,
            source_start: 0,
            is_running: false,
            starts_paragraph: false,
            tokens,
            has_confidence: false,
            analyses: Vec::new(),
            entities: Vec::new(),
        }
    }

    pub(super) fn of_text(text: &Text<'t, '_>, tokens: Vec<(Token<'t, 'g>, f64)>) -> Self {
        let &Text { text, start, is_running, .. } = text;
        let range = start..start + text.len();
        Self { source_start: start, range, is_running, ..Self::new(text.into(), tokens) }
    }

    pub(in crate::text) fn in_document(
        document: &'t str,
        range: Range<usize>,
        tokens: Vec<(Token<'t, 'g>, f64)>,
    ) -> Self {
        let starts_paragraph = starts_paragraph(document, range.start);
        Self { range, is_running: true, starts_paragraph, ..Self::new(document.into(), tokens) }
    }

    /// Its text: a whole line, or in running text from its first token to its last.
    pub fn text(&self) -> &str {
        self.slice(self.range()).unwrap_or_default()
    }

    /// Its bytes in the input.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Whether it is the first sentence of a paragraph of running text.
    pub fn starts_paragraph(&self) -> bool {
        self.starts_paragraph
    }

    /// Its tokens, as they are written.
    pub fn tokens(&self) -> impl ExactSizeIterator<Item = AnnotatedToken<'_>> + Clone {
        let mut rest = &self.analyses[..];
        self.tokens.iter().map(move |&(token, confidence)| {
            let words = if token.is_multiword() { token.words().count() } else { 1 };
            AnnotatedToken {
                token,
                confidence: self.has_confidence.then_some(confidence),
                analyses: rest.split_off(..words).unwrap_or_default(),
            }
        })
    }

    /// The words of all its tokens.
    pub fn words(&self) -> impl Iterator<Item = AnnotatedWord<'_>> + Clone {
        self.tokens().flat_map(|token| token.words())
    }

    /// Its entities, each with its text, if they were asked for.
    pub fn entities(&self) -> impl ExactSizeIterator<Item = (&str, &Entity<'g>)> {
        let text = |entity: &Entity| self.slice(entity.range.clone()).unwrap_or_default();
        self.entities.iter().map(move |entity| (text(entity), entity))
    }

    /// The input at these offsets, if it is known.
    pub(in crate::text) fn slice(&self, bytes: Range<usize>) -> Option<&str> {
        self.text_from(bytes.start)?.get(..bytes.end.checked_sub(bytes.start)?)
    }

    /// The input from this offset on, if it is known.
    pub(in crate::text) fn text_from(&self, start: usize) -> Option<&str> {
        self.source.get(start.checked_sub(self.source_start)?..)
    }

    /// Adds lemmas and features. `is_kept` says whether the caller marked the token at an offset.
    pub(in crate::text) fn analyse(
        &mut self,
        morphology: &'g Morphology,
        is_kept: impl Fn(usize) -> bool,
    ) -> Result<()> {
        let words = self.words_with_tokens();
        let tagged = words.iter().map(|&(word, tag, _)| (word, tag));
        self.analyses = morphology.analyse_marked(tagged, |at| is_kept(words[at].2.start))?;
        Ok(())
    }

    /// `is_tagged` says that `tagger` has just tagged these words, so its best path can be reused.
    pub(super) fn find_entities<'s: 'g>(
        &mut self,
        tagger: &mut TaggerWorker<'s>,
        is_tagged: bool,
    ) -> Result<()> {
        let words = self.words_with_tokens();
        let mut entities = if is_tagged {
            tagger.last_entities()?
        } else {
            tagger.entities(&Vec::from_iter(words.iter().map(|(word, ..)| unwrapped(word))))?
        };
        for Entity { range, .. } in &mut entities {
            *range = words[range.start].2.start..words[range.end - 1].2.end;
        }
        self.entities = entities;
        Ok(())
    }

    /// Each word, with its tag and the bytes of its token.
    fn words_with_tokens(&self) -> Vec<(&str, Option<&str>, Range<usize>)> {
        let mut words = Vec::with_capacity(self.tokens.len());
        for (token, _) in &self.tokens {
            words.extend(token.words().map(|(word, tag)| (word, tag, token.range())));
        }
        words
    }
}

impl<'a> AnnotatedToken<'a> {
    /// The posterior probability of its boundaries and its tag, if that was asked for.
    pub fn confidence(&self) -> Option<f64> {
        self.confidence
    }

    /// Its words: one, unless it [is a multiword](Token::is_multiword).
    pub fn words(&self) -> impl Iterator<Item = AnnotatedWord<'a>> + Clone + use<'a> {
        let mut analyses = self.analyses.iter();
        self.token.words().map(move |(text, tag)| {
            let columns = analyses.next().map(|own| [own.lemma.as_deref(), own.xpos, own.feats]);
            let [lemma, xpos, feats] = columns.unwrap_or_default();
            AnnotatedWord { text, tag, lemma, xpos, feats }
        })
    }
}

impl<'a> Deref for AnnotatedToken<'a> {
    type Target = Token<'a, 'a>;

    fn deref(&self) -> &Self::Target {
        &self.token
    }
}
