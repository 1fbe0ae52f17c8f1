//! A clause's units as input for the decoder.

use std::ops::Range;

use super::states::Roles;
use crate::dense::{self, Hmm, Symbol};
use crate::text::internals::BoundInput;
use crate::text::scan::{Bmes, Constraints};

/// For each unit, a symbol or a row of scores, and any constraint on its states.
#[derive(Clone, Debug, Default)]
pub(crate) struct Observations {
    symbols: Vec<Symbol>,
    /// The byte at which each unit starts, and after those where the last ends.
    offsets: Vec<usize>,
    /// Any scores and constraints.
    extras: dense::Input,
}

impl Observations {
    #[inline]
    pub fn clear(&mut self) {
        self.symbols.clear();
        self.offsets.clear();
        self.extras.clear();
    }

    #[inline]
    pub fn push(&mut self, offset: usize, symbol: Symbol) {
        self.symbols.push(symbol);
        self.offsets.push(offset);
    }

    /// Adds a unit that has a score for each label in place of a symbol.
    pub fn push_scores(&mut self, offset: usize, scores: [f64; 4]) {
        self.push(offset, Symbol::UNKNOWN);
        self.extras.push_row(&scores);
    }

    /// Ends the last unit at `end`, and limits the states to those that keep `constraints`.
    #[inline]
    pub(super) fn finish(&mut self, end: usize, constraints: &Constraints, roles: &Roles) {
        self.offsets.push(end);
        if !constraints.is_free(self.offsets[0]..end) {
            self.constrain(constraints, roles);
        }
    }

    fn constrain(&mut self, constraints: &Constraints, roles: &Roles) {
        // From left to right, so that each constraint lands at the end of the input's list.
        for part in constraints.parts(self.bytes(0..self.len())) {
            let units = self.unit_at(part.start)..self.unit_at(part.end);
            if units.is_empty() {
                continue;
            }
            if units.start > 0 {
                self.extras.constrain_to(units.start, &roles.opening);
            }
            if let Some(span) = constraints.span_over(part.start) {
                let tagged = span.tag.and_then(|tag| roles.with_tag(tag));
                for unit in units.clone() {
                    let label = Bmes::new(unit == units.start, unit + 1 == units.end);
                    self.extras.constrain_to(unit, roles.with_label(label));
                    tagged.iter().for_each(|states| self.extras.constrain_to(unit, states));
                }
            }
            if units.end < self.len() {
                self.extras.constrain_to(units.end - 1, &roles.closing);
            }
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.symbols.len()
    }

    /// Some of the units as an input sequence with the end weights `end`.
    #[inline]
    pub fn bind<'a>(&'a self, hmm: &'a Hmm, units: Range<usize>, end: &'a [f64]) -> BoundInput<'a> {
        let view = self.extras.view_with(&self.symbols[units.clone()]);
        BoundInput { first: units.start, end, ..BoundInput::unchecked(&hmm.weights, view) }
    }

    /// Where each of `units` starts, and where the last ends.
    #[inline]
    pub fn offsets(&self, units: Range<usize>) -> &[usize] {
        &self.offsets[units.start..units.end + 1]
    }

    pub fn bytes(&self, units: Range<usize>) -> Range<usize> {
        self.offsets[units.start]..self.offsets[units.end]
    }

    /// The units of the kept span that holds `unit`, or that unit alone.
    pub fn word_over(&self, constraints: &Constraints, unit: usize) -> Range<usize> {
        match constraints.span_over(self.offsets[unit]) {
            Some(span) => self.unit_at(span.start)..self.unit_at(span.end).min(self.len()),
            None => unit..unit + 1,
        }
    }

    fn unit_at(&self, offset: usize) -> usize {
        self.offsets.partition_point(|&start| start < offset)
    }
}
