//! Viterbi for any model of up to four states, with the whole column in one vector.
//!
//! Each source makes its offers to all four states in one addition. A knockout of two rounds picks
//! each state's best: source 0 against 1 and 2 against 3, then the winners. The masks of those
//! comparisons spell the winner's number in two bits, so a position's back-pointers are one byte.

use fearless_simd::{Simd, f64x4, prelude::*};

use crate::dense::input::bound::{BoundInput, EmissionBuffer};
use crate::dense::tables::index::State;
use crate::dense::tables::weights::Weights;
use crate::dense::viterbi::kernel::{Kernel, above_floor, last_best};
use crate::score::{IMPOSSIBLE, Score};
use crate::search::failure::SearchFailure;

pub(crate) const STATES: usize = 4;

type Row = [f64; STATES];

pub(crate) const POSITION_BYTES: usize = size_of::<Choices>();

pub(crate) struct Layout {
    start: Row,
    transitions: [Row; STATES],
    emissions: Vec<f64>,
}

impl Layout {
    pub fn new(weights: &Weights) -> Self {
        let (mut start, mut transitions) = ([IMPOSSIBLE; STATES], [[IMPOSSIBLE; STATES]; STATES]);
        for (slot, &weight) in start.iter_mut().zip(&weights.start) {
            *slot = above_floor(weight);
        }
        for (from, to, weight) in weights.transitions_above_floor() {
            transitions[from][to] = weight;
        }
        Self { start, transitions, emissions: weights.candidates().table() }
    }
}

/// The low and the high bit of every state's best predecessor, four bits each.
type Choices = u8;

#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    choices: Vec<Choices>,
    scratch: EmissionBuffer,
}

impl Buffers {
    /// `IS_PLAIN` says that the input has symbols alone, which keeps any call out of the loop.
    #[inline(always)]
    pub fn kernel<'a, S: Simd, const IS_PLAIN: bool>(
        &'a mut self,
        simd: S,
        input: &'a BoundInput<'a>,
        layout: &'a Layout,
    ) -> FourState<'a, S, IS_PLAIN> {
        if self.choices.len() < input.len() {
            self.choices.resize(input.len(), 0);
        }
        FourState {
            simd,
            input,
            layout,
            emissions: layout.emissions.as_chunks().0,
            column: f64x4::from_slice(simd, &layout.start),
            choices: &mut self.choices[..input.len()],
            scratch: &mut self.scratch,
        }
    }
}

pub(crate) struct FourState<'a, S: Simd, const IS_PLAIN: bool> {
    simd: S,
    input: &'a BoundInput<'a>,
    layout: &'a Layout,
    /// The last row is for unknown symbols.
    emissions: &'a [Row],
    column: f64x4<S>,
    choices: &'a mut [Choices],
    scratch: &'a mut EmissionBuffer,
}

impl<S: Simd, const IS_PLAIN: bool> FourState<'_, S, IS_PLAIN> {
    #[inline(always)]
    fn offers(&self, from: usize) -> f64x4<S> {
        f64x4::from_slice(self.simd, &self.layout.transitions[from]) + self.column[from]
    }

    #[inline(always)]
    fn emit(&mut self, position: usize, arrivals: f64x4<S>) -> Result<(), SearchFailure> {
        let emissions = if IS_PLAIN {
            &self.emissions[self.input.symbols[position].index().min(self.emissions.len() - 1)]
        } else {
            self.input.spread(position, self.scratch)
        };
        self.column = arrivals + f64x4::from_slice(self.simd, emissions);
        if self.column.simd_gt(IMPOSSIBLE).any_true() {
            Ok(())
        } else {
            Err(SearchFailure::DeadEnd(position))
        }
    }
}

impl<S: Simd, const IS_PLAIN: bool> Kernel for FourState<'_, S, IS_PLAIN> {
    #[inline(always)]
    fn begin(&mut self) -> Result<(), SearchFailure> {
        self.emit(0, self.column)
    }

    #[inline(always)]
    fn step(&mut self, position: usize) -> Result<(), SearchFailure> {
        let offers = [self.offers(0), self.offers(1), self.offers(2), self.offers(3)];
        let early = offers[0].max(offers[1]);
        let late = offers[2].max(offers[3]);
        let high = late.simd_ge(early).to_bitmask();
        let low = high & offers[3].simd_ge(offers[2]).to_bitmask()
            | !high & offers[1].simd_ge(offers[0]).to_bitmask();
        self.choices[position] = (low | high << STATES) as Choices;
        self.emit(position, early.max(late))
    }

    #[inline(always)]
    fn finish(&self) -> Option<(usize, Score)> {
        let end = |state: usize| {
            self.input.end.get(state).map_or(IMPOSSIBLE, |&weight| above_floor(weight))
        };
        let (cell, finite) =
            last_best((0..STATES).map(|state| (state, self.column[state] + end(state))));
        (finite > IMPOSSIBLE).then_some((cell, Score { hits: 0, finite }))
    }

    #[inline(always)]
    fn state(&self, _: usize, cell: usize) -> State {
        State::unpack(cell as u16)
    }

    #[inline(always)]
    fn predecessor(&self, position: usize, cell: usize) -> usize {
        let bits = usize::from(self.choices[position]) >> cell;
        bits & 1 | bits >> (STATES - 1) & 2
    }
}
