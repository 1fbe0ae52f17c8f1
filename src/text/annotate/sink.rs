//! Holding a text's words back until their sentence can be annotated.

use std::ops::Range;

use super::annotator::{Annotated, AnnotationModel, Buffers};
use super::label::Label;
use super::sentences::LOOK_AHEAD;
use crate::text::engine::Request;
use crate::text::fold::is_line_break;
use crate::text::scan::Segment;
use crate::text::tagger::Wanted;

/// How many tokens are held before the complete sentences among them are annotated.
const MAX_PENDING: usize = 1 << 12;

/// Takes the words of a text in order, and gives `each` their tokens: at once if there is no
/// annotator, and otherwise when their sentence has ended.
pub(crate) struct Sink<'a, 'g, F> {
    waiting: Option<Waiting<'a, 'g>>,
    each: F,
}

struct Waiting<'a, 'g> {
    annotator: &'g AnnotationModel,
    request: Request<'a, 'g>,
    wanted: Wanted,
    buffers: &'a mut Buffers,
}

impl<'a, 'g, F: FnMut(Annotated<'g>)> Sink<'a, 'g, F> {
    #[inline(always)]
    pub fn new(
        annotator: Option<&'g AnnotationModel>,
        request: Request<'a, 'g>,
        wanted: Wanted,
        buffers: &'a mut Option<Box<Buffers>>,
        each: F,
    ) -> Self {
        let waiting = annotator.map(|annotator| {
            let buffers = buffers.get_or_insert_default();
            buffers.pending.clear();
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
            waiting.flush(0, &mut self.each);
        }
    }
}

impl<'g> Waiting<'_, 'g> {
    #[inline(never)]
    fn push(&mut self, token: Range<usize>, confidence: f64, each: &mut dyn FnMut(Annotated<'g>)) {
        let pending = &self.buffers.pending;
        let gap = pending.last().map_or("", |(last, _)| &self.request.text[last.end..token.start]);
        if gap.contains(is_line_break) {
            self.flush(0, each);
        } else if pending.len() == MAX_PENDING {
            self.flush(LOOK_AHEAD, each);
        }
        self.buffers.pending.push((token, confidence));
    }

    fn flush(&mut self, keep: usize, each: &mut dyn FnMut(Annotated<'g>)) {
        let Self { annotator, request, wanted, buffers } = self;
        (annotator.annotate_pending)(annotator, keep, request, *wanted, buffers, each);
    }
}
