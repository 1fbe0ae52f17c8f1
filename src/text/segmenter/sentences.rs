//! The sentences of running text.

use std::ops::Range;

use super::pipeline::{Buffers, Pipeline};
use super::prepared::Prepared;
use super::text::Text;
use super::token::Token;
use crate::SearchOptions;
use crate::error::Result;
use crate::text::annotate::{Gap, LOOK_AHEAD, Label, SpacedToken, first_end, judge};
use crate::text::engine::AnyEngine;
use crate::text::fold::{is_blank, paragraph_end};
use crate::text::scan::Segment;
use crate::text::tagger::Wanted;

/// How much of a paragraph is cut into tokens at a time.
const WINDOW_BYTES: usize = 1 << 16;
/// How many tokens at the end of a window may be cut differently once more text follows.
const PROVISIONAL_TOKENS: usize = 8;

/// A sentence of a document. It converts into a [`Text`] whose tokens have the document's offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RawSentence<'t> {
    text: &'t str,
    start: usize,
    starts_paragraph: bool,
}

impl<'t> RawSentence<'t> {
    /// Its text, from its first token to its last.
    pub fn text(&self) -> &'t str {
        self.text
    }

    /// Its bytes in the document.
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether it is the first of the document, or follows a blank line or an ideographic indent.
    pub fn starts_paragraph(&self) -> bool {
        self.starts_paragraph
    }
}

impl<'t> From<RawSentence<'t>> for Text<'t, '_> {
    fn from(sentence: RawSentence<'t>) -> Self {
        Self::running_from(sentence.text, sentence.start)
    }
}

/// Whether the token at byte `start` of `document` is the first of a paragraph.
pub(super) fn starts_paragraph(document: &str, start: usize) -> bool {
    let before = document[..start].trim_end_matches(is_blank);
    before.is_empty() || paragraph_end(&document[before.len()..start]).is_some()
}

/// A paragraph, or a part of a long one, cut into words and divided into sentences.
pub(super) struct Window<'t, 'g> {
    pipeline: &'g Pipeline,
    document: &'t str,
    /// The byte of the document at which `text` starts.
    start: usize,
    text: Prepared<'t, 'g>,
    /// The engine's words, each with the confidence of its boundaries.
    words: Vec<(Segment<'g>, f64)>,
    /// Each sentence, as a range of `words`.
    pub sentences: Vec<Range<usize>>,
    /// The byte of the document at which the next window starts.
    pub end: usize,
}

impl<'t, 'g> Window<'t, 'g> {
    /// The window that starts at byte `from` of `document`. It can fail only if confidence is `wanted`.
    pub fn read(
        pipeline: &'g Pipeline,
        document: &'t str,
        from: usize,
        options: &SearchOptions,
        wanted: Wanted,
        buffers: &mut Buffers,
    ) -> Result<Self> {
        let rest = document[from..].trim_start_matches(is_blank);
        let start = document.len() - rest.len();
        let mut limit = WINDOW_BYTES;
        loop {
            let len = (0..=limit.min(rest.len())).rfind(|&len| rest.is_char_boundary(len));
            let len = len.unwrap_or(0);
            let paragraph = paragraph_end(&rest[..len]);
            let ends_paragraph = paragraph.is_some() || len == rest.len();
            let written = rest[..paragraph.unwrap_or(len)].trim_end();
            let text = pipeline.prepare(Text::running_from(written, start));

            let mut words = Vec::new();
            let (request, buffers) = (&text.request(options), &mut buffers.engine);
            if wanted == Wanted::Confidence {
                let push = &mut |word, confidence| words.push((word, confidence));
                pipeline.engine.cut_with_confidence(request, buffers, push)?;
            } else {
                pipeline.engine.cut(request, buffers, |word| words.push((word, 1.0)));
            }
            // If one token fills the window, it may go on beyond it.
            if ends_paragraph || words.len() > 1 || written.len() < len {
                let end = start + written.len();
                let mut window =
                    Self { pipeline, document, start, text, words, sentences: Vec::new(), end };
                window.find_sentences(ends_paragraph);
                return Ok(window);
            }
            limit *= 2;
        }
    }

    /// Unless the window ends its paragraph, the sentences that later text could change are left to
    /// the next one.
    fn find_sentences(&mut self, ends_paragraph: bool) {
        let (text, lists) = (self.text.text(), self.pipeline.engine.user_lists());
        let word = |at: usize| &text[self.words[at].0.bytes()];
        // Under jieba's rules white space is a word, which the rule must not see.
        let indices =
            Vec::from_iter((0..self.words.len()).filter(|&at| !word(at).trim().is_empty()));
        let mut tokens = Vec::from_iter(indices.iter().map(|&at| {
            let is_user_word =
                || lists.frequency(word(at)).is_some_and(|frequency| frequency > 0.0);
            SpacedToken::new(text, self.words[at].0.bytes(), is_user_word)
        }));
        if !ends_paragraph && tokens.len() > 1 {
            tokens.truncate(final_len(&tokens));
            self.end = self.bytes(indices[tokens.len()]..self.words.len()).start;
        }
        let by_model = self.pipeline.annotator.as_deref().map(|model| model.sentence_ends(&tokens));
        let is_end =
            |gap: Gap| by_model.as_ref().map_or_else(|| judge(gap).is_end(), |ends| ends(gap));
        let mut first = 0;
        while first < tokens.len() {
            let next = first_end(&tokens[first..], is_end).map_or(tokens.len(), |len| first + len);
            let words = indices[first]..indices[next - 1] + 1;
            if !ends_paragraph && first > 0 && next + LOOK_AHEAD > tokens.len() {
                self.end = self.bytes(words).start;
                break;
            }
            self.sentences.push(words);
            first = next;
        }
    }

    /// The bytes of the document that these words cover.
    pub fn bytes(&self, words: Range<usize>) -> Range<usize> {
        let folded = self.words[words.start].0.start..self.words[words.end - 1].0.end;
        let bytes = self.text.original(folded);
        self.start + bytes.start..self.start + bytes.end
    }

    /// The tagged tokens of the sentence that has these words, each with its confidence.
    pub fn tokens(
        &self,
        words: Range<usize>,
        options: &SearchOptions,
        wanted: Wanted,
        buffers: &mut Buffers,
    ) -> Result<Vec<(Token<'t, 'g>, f64)>> {
        let mut tokens = Vec::with_capacity(words.len());
        if let Some(text) = self.needs_own_cut(words.clone()) {
            if wanted == Wanted::Confidence {
                return self.pipeline.cut_with_confidence(text, options, buffers);
            }
            self.pipeline.cut(text, options, buffers, |token| tokens.push((token, 1.0)));
            return Ok(tokens);
        }
        let mut emit = |bytes, label, confidence| {
            self.text.emit(bytes, label, &mut |token| tokens.push((token, confidence)))
        };
        let words = self.words[words].iter();
        match self.pipeline.annotator.as_deref() {
            None => words.for_each(|(word, p)| emit(word.bytes(), Label::of_word(word.tag), *p)),
            Some(model) => model.annotate_sentence(
                words.map(|(word, confidence)| (word.bytes(), *confidence)),
                &self.text.request(options),
                wanted,
                buffers.annotator.get_or_insert_default(),
                &mut |word| emit(word.bytes, word.label, word.confidence),
            ),
        }
        Ok(tokens)
    }

    /// The sentence with these words, if it must be cut again alone. A trained engine learned from
    /// single sentences, and is less accurate if its features reach into a neighbouring one. They do
    /// where no space lies between the two, as in Chinese.
    fn needs_own_cut(&self, words: Range<usize>) -> Option<Text<'t, 'g>> {
        let AnyEngine::Trained(..) = self.pipeline.engine else { return None };
        let folded = self.text.text();
        let before = &folded[..self.words[words.start].0.start];
        let after = &folded[self.words[words.end - 1].0.end..];
        let is_text = |c: char| !c.is_whitespace();
        let bytes = self.bytes(words);
        (before.ends_with(is_text) || after.starts_with(is_text))
            .then(|| Text::running_from(&self.document[bytes.clone()], bytes.start))
    }
}

/// How many of a window's two or more `tokens` no later text can change: those before its last
/// space, or all but the last few in text without spaces.
fn final_len(tokens: &[SpacedToken]) -> usize {
    let last_space = (1..tokens.len()).rev().take(LOOK_AHEAD).find(|&at| tokens[at].follows_space);
    last_space.unwrap_or(tokens.len().saturating_sub(PROVISIONAL_TOKENS).max(1))
}

/// The sentences of `document`, without their tokens.
pub(super) fn raw_sentences<'t>(
    pipeline: &Pipeline,
    document: &'t str,
) -> impl Iterator<Item = RawSentence<'t>> {
    let (mut done, options, mut buffers) = (0, SearchOptions::default(), Buffers::default());
    let windows = std::iter::from_fn(move || {
        let from = Some(done).filter(|&done| done < document.len())?;
        let window =
            Window::read(pipeline, document, from, &options, Wanted::Tags, &mut buffers).ok()?;
        done = window.end;
        Some(Vec::from_iter(window.sentences.iter().map(|words| window.bytes(words.clone()))))
    });
    windows.flatten().map(move |bytes| RawSentence {
        start: bytes.start,
        starts_paragraph: starts_paragraph(document, bytes.start),
        text: &document[bytes],
    })
}
