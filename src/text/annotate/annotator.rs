//! Giving tags to the words of a trained segmenter.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::label::Label;
use super::multiword::Part;
use super::multiwords::{MultiwordsFile, Splitter};
use crate::decode::owned::Owned;
use crate::error::Result;
use crate::text::linear::Class;
use crate::text::scan::{Constraints, Segment, is_line_break};
use crate::text::tagger::{Tagger, TaggerFile, Wanted, Word};

/// A text without sentences is tagged this many tokens at a time.
const LONGEST_SENTENCE: usize = 1 << 12;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename = "TaggingFile", deny_unknown_fields)]
pub(crate) struct AnnotatorFile {
    pub multiwords: MultiwordsFile,
    pub tagger: TaggerFile,
}

pub(crate) struct Annotator {
    pub tagger: Tagger,
    splitter: Splitter,
    pub file: AnnotatorFile,
    /// As a pointer, it lets a program that makes no annotator leave the tagger out.
    split_and_tag: fn(&mut Tagging),
}

/// A token without its text.
pub(crate) struct Annotated<'g> {
    pub bytes: Range<usize>,
    pub label: Label<'g>,
    pub confidence: f64,
}

/// The sentence that is waiting for its tags, and the buffers for finding them.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    /// Each token, with the confidence of its boundaries.
    tokens: Vec<(Range<usize>, f64)>,
    splits: Vec<Option<usize>>,
    form: String,
    tags: Vec<(Class, f64)>,
    tagger: Option<Box<Owned<Tagger>>>,
}

/// Takes the words of a text in order, and gives `each` their tokens: at once if there is no
/// annotator, and otherwise when their sentence has ended.
pub(crate) struct Sink<'a, 'g, F> {
    tagging: Option<Tagging<'a, 'g>>,
    each: F,
}

struct Tagging<'a, 'g> {
    annotator: &'g Annotator,
    text: &'a str,
    constraints: &'a Constraints<'g>,
    wanted: Wanted,
    buffers: &'a mut Buffers,
}

impl std::fmt::Debug for Annotator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Annotator").field("tagger", &self.tagger).finish_non_exhaustive()
    }
}

impl Annotator {
    pub fn new(file: AnnotatorFile) -> Result<Self> {
        let tagger = Tagger::from_file(file.tagger.clone())?;
        let splitter = Splitter::new(&file.multiwords, &tagger)?;
        Ok(Self { splitter, tagger, file, split_and_tag: |tagging| tagging.split_and_tag() })
    }
}

impl<'a, 'g, F: FnMut(Annotated<'g>)> Sink<'a, 'g, F> {
    #[inline(always)]
    pub fn new(
        annotator: Option<&'g Annotator>,
        text: &'a str,
        constraints: &'a Constraints<'g>,
        wanted: Wanted,
        buffers: &'a mut Option<Box<Buffers>>,
        each: F,
    ) -> Self {
        let tagging = annotator.map(|annotator| {
            let buffers = buffers.get_or_insert_default();
            buffers.tokens.clear();
            Tagging { annotator, text, constraints, wanted, buffers }
        });
        Self { tagging, each }
    }

    #[inline(always)]
    pub fn push(&mut self, word: Segment<'g>, confidence: f64) {
        let bytes = word.bytes();
        match &mut self.tagging {
            None => (self.each)(Annotated { bytes, label: Label::of_word(word.tag), confidence }),
            Some(tagging) => tagging.push(bytes, confidence, &mut self.each),
        }
    }

    #[inline(always)]
    pub fn finish(mut self) {
        if let Some(tagging) = &mut self.tagging {
            tagging.end_sentence(&mut self.each);
        }
    }
}

impl<'g> Tagging<'_, 'g> {
    #[inline(never)]
    fn push(&mut self, token: Range<usize>, confidence: f64, each: &mut dyn FnMut(Annotated<'g>)) {
        let waiting = &self.buffers.tokens;
        let is_new =
            waiting.last().is_some_and(|(last, _)| starts_sentence(self.text, last, &token));
        if is_new || waiting.len() == LONGEST_SENTENCE {
            self.end_sentence(each);
        }
        self.buffers.tokens.push((token, confidence));
    }

    #[inline(never)]
    fn end_sentence(&mut self, each: &mut dyn FnMut(Annotated<'g>)) {
        (self.annotator.split_and_tag)(self);
        let Annotator { tagger, splitter, .. } = self.annotator;
        let Buffers { tokens, splits, tags, .. } = &mut *self.buffers;
        let mut tags = &tags[..];
        for ((bytes, of_boundaries), split) in tokens.drain(..).zip(splits) {
            let expansion = split.map(|split| splitter.expansion(split));
            let words = expansion.map_or(1, |expansion| expansion.parts.len());
            let own = tags.split_off(..words).unwrap_or_default();
            let given = self.constraints.span_over(bytes.start).and_then(|span| span.tag);
            let (label, of_tags) = match (expansion, given, own.first()) {
                (Some(expansion), ..) => {
                    let (classes, multiword) = expansion.nearest(own);
                    // A tag that is not the tagger's best has at most what that one leaves.
                    let share = |(class, &(best, p)): (&Class, &(Class, f64))| {
                        if *class == best { p } else { p.min(1.0 - p) }
                    };
                    (Label::Words(Some(multiword)), classes.iter().zip(own).map(share).product())
                }
                (None, None, Some(&(class, p))) => (Label::Tag(tagger.tag_name(class)), p),
                (None, given, _) => (Label::of_word(given), 1.0),
            };
            each(Annotated { bytes, label, confidence: of_boundaries * of_tags });
        }
    }

    /// Fills `splits` for the waiting tokens, and `tags` for their words.
    fn split_and_tag(&mut self) {
        let Annotator { tagger: model, splitter, .. } = self.annotator;
        let Buffers { tokens, splits, form, tags, tagger } = &mut *self.buffers;
        let written = |at: usize| tokens.get(at).map_or("", |token| &self.text[token.0.clone()]);
        // What the caller marked is one word, and keeps any tag that they gave it.
        let span = |at: usize| self.constraints.span_over(tokens[at].0.start);
        splits.clear();
        splits.extend((0..tokens.len()).map(|at| {
            let around = [at.wrapping_sub(1), at, at + 1].map(written);
            span(at).is_none().then(|| splitter.choose(around, model, form))?
        }));
        let words = |obeys_tags: bool| {
            splits.iter().enumerate().flat_map(move |(at, split)| {
                let fixed = span(at).and_then(|span| span.tag);
                let fixed = fixed.filter(|tag| obeys_tags && model.has_tag(tag));
                let whole =
                    fixed.map_or(Word::new(written(at)), |tag| Word::fixed(written(at), tag));
                let parts = split.map_or(&[][..], |split| &splitter.expansion(split).parts);
                Part::words(parts, written(at))
                    .map(Word::new)
                    .chain(parts.is_empty().then_some(whole))
            })
        };
        let tagger = tagger.get_or_insert_with(|| Box::new(Owned::new(model.clone().into())));
        // Cutting never fails. The caller's tags can be in an illegal order, and are then ignored.
        _ = [true, false]
            .into_iter()
            .any(|obeys| tagger.worker().classes(words(obeys), self.wanted, tags).is_ok());
    }
}

/// The tagger learned from single sentences, and a text may have many.
fn starts_sentence(text: &str, last: &Range<usize>, token: &Range<usize>) -> bool {
    text[last.end..token.start].contains(is_line_break)
        || matches!(&text[last.clone()], "." | "!" | "?" | "。" | "！" | "？" | "।")
            && text[token.clone()].starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
}
