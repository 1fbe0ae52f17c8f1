//! Decoding a run, and reading its paths as words.

use std::ops::Range;

use super::marks::Text;
use super::run::Run;
use super::{Segmenter, Token};
use crate::dense::input::bound::BoundInput;
use crate::dense::shared::Path;
use crate::dense::{self, State};
use crate::search::{failure::SearchFailure, options::Floor};

/// After a dead end, at most this many units are tried at once, so that many take linear time.
const RETRY_UNITS: usize = 1 << 12;

/// A part of a run that has a path.
pub(super) struct Decoded<'a> {
    pub evidence: BoundInput<'a>,
    /// As in [`Run::offsets`].
    pub offsets: &'a [usize],
    pub states: &'a [State],
}

/// Takes the parts of a run, in order.
pub(super) trait Output<'t, 'g, 'm> {
    fn token(&mut self, token: Token<'t, 'g>);

    fn decoded(&mut self, decoder: &mut dense::Decoder<'m>, part: Decoded);
}

impl Segmenter {
    /// Decodes a run, preferring a path that ends on a whole word.
    #[inline(always)]
    pub(super) fn decode_run<'t, 'g, 'm>(
        &self,
        text: &Text<'t, 'g>,
        run: &mut Run,
        decoder: &mut dense::Decoder<'m>,
        path: &mut Path<State>,
        output: &mut impl Output<'t, 'g, 'm>,
    ) {
        if text.is_marked() {
            run.constrain(text, &self.roles);
        }
        let units = 0..run.len();
        let evidence = run.evidence(&self.hmm).part(units.clone(), self.preferred_end(decoder));
        if decoder.best_path(&evidence, path).is_err() {
            return self.decode_in_parts(text, run, decoder, path, output);
        }
        let offsets = run.offsets(units);
        output.decoded(decoder, Decoded { evidence, offsets, states: path.states() });
    }

    /// Whoever absorbs the floor wants jieba's words, and jieba does not mind where a path ends.
    #[inline(always)]
    fn preferred_end(&self, decoder: &dense::Decoder) -> &[f64] {
        match decoder.options.floor {
            Floor::Count => &self.roles.whole_word_end,
            Floor::Absorb => &self.roles.model_end,
        }
    }

    /// Divides a run wherever every path dies. What cannot be decoded even on its own becomes a
    /// token by rule.
    #[cold]
    #[inline(never)]
    fn decode_in_parts<'t, 'g, 'm>(
        &self,
        text: &Text<'t, 'g>,
        run: &Run,
        decoder: &mut dense::Decoder<'m>,
        path: &mut Path<State>,
        output: &mut impl Output<'t, 'g, 'm>,
    ) {
        let (whole, len) = (run.evidence(&self.hmm), run.len());
        let (mut units, mut end) = (0..len, self.preferred_end(decoder));
        loop {
            let evidence = whole.part(units.clone(), end);
            let outcome = decoder.best_path(&evidence, path);
            if let Err(SearchFailure::Unfinished(_)) = outcome {
                end = &self.roles.any_end;
                continue;
            }
            end = self.preferred_end(decoder);
            if let Err(stop) = outcome {
                let (word, tag) = run.word_over(text, units.start + stop.position());
                if word.start > units.start {
                    units.end = word.start;
                    continue;
                }
                units.end = word.end;
                output.token(self.token_by_rule(text.text, run.bytes(units.clone()), tag));
            } else {
                let offsets = run.offsets(units.clone());
                output.decoded(decoder, Decoded { evidence, offsets, states: path.states() });
            }
            if units.end == len {
                return;
            }
            units = units.end..run.word_over(text, len.min(units.end + RETRY_UNITS) - 1).0.end;
        }
    }

    /// Calls `each` with every word of a path and its units.
    #[inline(always)]
    pub(super) fn read_words<'t, 'g>(
        &'g self,
        text: &Text<'t, 'g>,
        offsets: &[usize],
        states: &[State],
        mut each: impl FnMut(Token<'t, 'g>, Range<usize>),
    ) {
        const BATCH: usize = u64::BITS as usize - 1;
        let (mut start, mut rest) = (0, &text.text[offsets[0]..]);
        let may_have_tags = self.roles.has_tags || text.is_marked();
        for (first, batch) in (0..).step_by(BATCH).zip(states.chunks(BATCH)) {
            // Boundaries are gathered as bits first, since a branch on each would be a coin toss.
            let mut ends = self.roles.boundaries(batch) & !u64::from(start == first);
            ends |= u64::from(first + batch.len() == states.len()) << batch.len();
            while ends != 0 {
                let end = first + ends.trailing_zeros() as usize;
                let offset = offsets[start];
                let (word, after) = rest.split_at(offsets[end] - offset);
                let tag =
                    if may_have_tags { self.tag_of(text, offset, states[end - 1]) } else { None };
                each(Token::new(word, offset, tag), start..end);
                (start, rest, ends) = (end, after, ends & (ends - 1));
            }
        }
    }

    /// The tag that the caller gave the word at `offset`, or else that of its last state.
    fn tag_of<'g>(&'g self, text: &Text<'_, 'g>, offset: usize, last: State) -> Option<&'g str> {
        text.span_over(offset).and_then(|span| span.tag).or(self.roles.of(last).tag.as_deref())
    }
}
