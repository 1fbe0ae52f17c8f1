//! Holding a text's words back until their sentence can be annotated.

use std::ops::Range;

use super::annotator::{Annotator, Buffers, Tagging};
use super::label::Label;
use crate::text::engine::Request;
use crate::text::fold::is_line_break;
use crate::text::linear::Class;
use crate::text::scan::Segment;
use crate::text::tagger::Wanted;

/// A text without sentences is tagged this many tokens at a time.
const LONGEST_SENTENCE: usize = 1 << 12;

/// A token without its text.
pub(crate) struct Annotated<'g> {
    pub bytes: Range<usize>,
    pub label: Label<'g>,
    pub confidence: f64,
}

/// Takes the words of a text in order, and gives `each` their tokens: at once if there is no
/// annotator, and otherwise when their sentence has ended.
pub(crate) struct Sink<'a, 'g, F> {
    waiting: Option<Waiting<'a, 'g>>,
    each: F,
}

struct Waiting<'a, 'g> {
    annotator: &'g Annotator,
    request: Request<'a, 'g>,
    wanted: Wanted,
    buffers: &'a mut Buffers,
}

impl<'a, 'g, F: FnMut(Annotated<'g>)> Sink<'a, 'g, F> {
    #[inline(always)]
    pub fn new(
        annotator: Option<&'g Annotator>,
        request: Request<'a, 'g>,
        wanted: Wanted,
        buffers: &'a mut Option<Box<Buffers>>,
        each: F,
    ) -> Self {
        let waiting = annotator.map(|annotator| {
            let buffers = buffers.get_or_insert_default();
            buffers.tokens.clear();
            Waiting { annotator, request, wanted, buffers }
        });
        Self { waiting, each }
    }

    #[inline(always)]
    pub fn push(&mut self, word: Segment<'g>, confidence: f64) {
        let bytes = word.bytes();
        match &mut self.waiting {
            None => (self.each)(Annotated { bytes, label: Label::of_word(word.tag), confidence }),
            Some(waiting) => waiting.push(bytes, confidence, &mut self.each),
        }
    }

    #[inline(always)]
    pub fn finish(mut self) {
        if let Some(waiting) = &mut self.waiting {
            waiting.end_sentence(&mut self.each);
        }
    }
}

impl<'g> Waiting<'_, 'g> {
    #[inline(never)]
    fn push(&mut self, token: Range<usize>, confidence: f64, each: &mut dyn FnMut(Annotated<'g>)) {
        let waiting = &self.buffers.tokens;
        let is_new = waiting
            .last()
            .is_some_and(|(last, _)| starts_sentence(self.request.text, last, &token));
        if is_new || waiting.len() == LONGEST_SENTENCE {
            self.end_sentence(each);
        }
        self.buffers.tokens.push((token, confidence));
    }

    #[inline(never)]
    fn end_sentence(&mut self, each: &mut dyn FnMut(Annotated<'g>)) {
        (self.annotator.annotate)(self.annotator, &self.request, self.wanted, self.buffers);
        let Some(Tagging { tagger, splitter }) = &self.annotator.tagging else {
            for (bytes, confidence) in self.buffers.tokens.drain(..) {
                let given =
                    self.request.constraints.span_over(bytes.start).and_then(|span| span.tag);
                each(Annotated { bytes, label: Label::of_word(given), confidence });
            }
            return;
        };
        let Buffers { tokens, splits, tags, .. } = &mut *self.buffers;
        let mut tags = &tags[..];
        for ((bytes, of_boundaries), split) in tokens.drain(..).zip(splits) {
            let expansion = split.map(|split| splitter.expansion(split));
            let words = expansion.map_or(1, |expansion| expansion.parts.len());
            let own = tags.split_off(..words).unwrap_or_default();
            let given = self.request.constraints.span_over(bytes.start).and_then(|span| span.tag);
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
}

/// The tagger learned from single sentences, and a text may have many.
fn starts_sentence(text: &str, last: &Range<usize>, token: &Range<usize>) -> bool {
    text[last.end..token.start].contains(is_line_break)
        || matches!(&text[last.clone()], "." | "!" | "?" | "。" | "！" | "？" | "।")
            && text[token.clone()].starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
}
