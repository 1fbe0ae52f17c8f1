//! A stretch of text that goes to the decoder, and how its paths are read as words.

use std::ops::Range;

use super::marks::Text;
use super::roles::{Place, Roles};
use super::{Segmenter, Token};
use crate::dense::shared::Path;
use crate::dense::{self, Evidence, Sequence, State, Stop, Symbol};

/// After a dead end, at most this many units are tried at once, so that many take linear time.
const RETRY_UNITS: usize = 1 << 16;

/// One position for each unit: a character with its accents, or a word of another script.
#[derive(Clone, Debug, Default)]
pub(super) struct Run {
    pub input: dense::Input,
    /// The byte at which each unit starts, and last where the run ends.
    pub offsets: Vec<usize>,
}

impl Run {
    #[inline]
    pub fn clear(&mut self) {
        self.input.clear();
        self.offsets.clear();
    }

    #[inline]
    pub fn push(&mut self, offset: usize, symbol: Symbol) {
        self.offsets.push(offset);
        self.input.push(symbol);
    }

    fn unit_at(&self, offset: usize) -> usize {
        self.offsets.partition_point(|&start| start < offset)
    }

    fn bytes(&self, units: Range<usize>) -> Range<usize> {
        self.offsets[units.start]..self.offsets[units.end]
    }

    /// The units of the kept span that holds `unit`, or that unit alone.
    fn word_over<'t>(&self, text: &Text<'t>, unit: usize) -> (Range<usize>, Option<&'t str>) {
        match text.span_over(self.offsets[unit]) {
            Some(span) => (
                self.unit_at(span.bytes.start)..self.unit_at(span.bytes.end).min(self.input.len()),
                span.tag,
            ),
            None => (unit..unit + 1, None),
        }
    }

    fn constrain(&mut self, text: &Text, roles: &Roles) {
        let (bytes, len) = (self.bytes(0..self.input.len()), self.input.len());
        let mut spans = text.spans_inside(&bytes).iter().peekable();
        // From left to right, so that each constraint lands at the end of the input's list.
        for part in text.parts(bytes) {
            let units = self.unit_at(part.start)..self.unit_at(part.end);
            let span = spans.next_if(|span| span.bytes.start == part.start);
            if units.is_empty() {
                continue;
            }
            if units.start > 0 {
                self.input.constrain_to(units.start, &roles.opening);
            }
            if let Some(span) = span {
                let tagged = span.tag.and_then(|tag| roles.with_tag(tag));
                for unit in units.clone() {
                    self.input.constrain_to(
                        unit,
                        roles.in_place(Place::new(unit == units.start, unit + 1 == units.end)),
                    );
                    tagged.iter().for_each(|states| self.input.constrain_to(unit, states));
                }
            }
            if units.end < len {
                self.input.constrain_to(units.end - 1, &roles.closing);
            }
        }
    }
}

/// A part of a run that has a path.
pub(super) struct Decoded<'a> {
    pub evidence: Evidence<'a>,
    /// As in [`Run::offsets`], for this part alone.
    pub offsets: &'a [usize],
    pub states: &'a [State],
}

/// Takes the parts of a run, in order.
pub(super) trait Output<'t, 'm> {
    fn token(&mut self, token: Token<'t>);

    fn decoded(&mut self, decoder: &mut dense::Decoder<'m>, part: Decoded);
}

impl Segmenter {
    /// Decodes a run, preferring a path that ends on a whole word. Where every path dies, the run
    /// is divided, and what cannot be decoded even on its own becomes a token by rule.
    #[inline]
    pub(super) fn decode_run<'t, 'm>(
        &self,
        text: &Text<'t>,
        run: &mut Run,
        decoder: &mut dense::Decoder<'m>,
        path: &mut Path<State>,
        output: &mut impl Output<'t, 'm>,
    ) {
        if text.is_marked() {
            run.constrain(text, &self.roles);
        }
        let (whole, len) = (Evidence::unchecked(&self.hmm, run.input.view()), run.input.len());
        let mut units = 0..len;
        loop {
            let mut evidence = whole.part(units.clone(), &self.roles.whole_word_end);
            let mut outcome = decoder.best_path(&evidence, path);
            if let Err(Stop::Unfinished(_)) = outcome {
                evidence = whole.part(units.clone(), &self.roles.any_end);
                outcome = decoder.best_path(&evidence, path);
            }
            if let Err(stop) = outcome {
                let (word, tag) = run.word_over(text, units.start + stop.position());
                if word.start > units.start {
                    units.end = word.start;
                    continue;
                }
                units.end = word.end;
                output.token(self.token_by_rule(text.text, run.bytes(units.clone()), tag));
            } else {
                let offsets = &run.offsets[units.start..=units.end];
                output.decoded(decoder, Decoded { evidence, offsets, states: path.states() });
            }
            if units.end == len {
                return;
            }
            units = units.end..run.word_over(text, len.min(units.end + RETRY_UNITS) - 1).0.end;
        }
    }

    /// Calls `each` with every word of a path and its units. A word has the tag of its last state.
    #[inline]
    pub(super) fn read_words<'t>(
        &'t self,
        text: &Text<'t>,
        offsets: &[usize],
        states: &[State],
        mut each: impl FnMut(Token<'t>, Range<usize>),
    ) {
        let mut start = 0;
        for (batch, last_states) in states.chunks(64).enumerate() {
            // Word ends are gathered as bits first, since a branch on each would be a coin toss.
            let first = batch * 64;
            let pairs = last_states.iter().zip(&states[first + 1..]).enumerate();
            let mut ends = pairs.fold(0_u64, |ends, (at, (&a, &b))| {
                ends | u64::from(self.roles.divides(a, b)) << at
            });
            ends |= u64::from(first + last_states.len() == states.len()) << (last_states.len() - 1);
            while ends != 0 {
                let end = first + ends.trailing_zeros() as usize + 1;
                let given = text.is_marked().then(|| text.span_over(offsets[start])?.tag).flatten();
                let tag = given.or(self.roles.of(states[end - 1]).tag.as_deref());
                each(Token::new(text.text, offsets[start]..offsets[end], tag), start..end);
                (start, ends) = (end, ends & (ends - 1));
            }
        }
    }
}
