//! Up to four states: the column stays in one register, and back-pointers are bit masks.

use fearless_simd::{Simd, f64x4, prelude::*};

use super::candidates::Scratch;
use super::{Kernel, above_floor, best_ending};
use crate::dense::evidence::Evidence;
use crate::dense::hmm::Hmm;
use crate::dense::index::State;
use crate::dense::options::Options;
use crate::dense::stop::Stop;
use crate::score::{IMPOSSIBLE, Score};

pub(in crate::dense) const STATES: usize = 4;

#[inline]
pub(in crate::dense) fn fits(evidence: &Evidence, options: &Options) -> bool {
    evidence.len() as u64 <= options.max_trellis_bytes
}

pub(super) struct Layout {
    start: [f64; STATES],
    moves: [[f64; STATES]; STATES],
    emissions: Vec<f64>,
}

impl Layout {
    fn new(hmm: &Hmm) -> Self {
        let (mut start, mut moves) = ([IMPOSSIBLE; STATES], [[IMPOSSIBLE; STATES]; STATES]);
        start.iter_mut().zip(&hmm.start).for_each(|(slot, &weight)| *slot = above_floor(weight));
        hmm.plain_moves().for_each(|(from, to, weight)| moves[from][to] = weight);
        Self { start, moves, emissions: hmm.emission_table() }
    }
}

#[derive(Clone, Debug, Default)]
pub(in crate::dense) struct Buffers {
    /// For each position, the two bits of every state's predecessor: low ones, then high ones.
    choices: Vec<u8>,
    scratch: Scratch,
}

impl Buffers {
    #[inline(always)]
    pub fn kernel<'a, S: Simd>(&'a mut self, simd: S, evidence: &Evidence<'a>) -> Tiny<'a, S> {
        let layout = evidence.hmm.layouts.tiny.get_or_init(|| Layout::new(evidence.hmm));
        if self.choices.len() < evidence.len() {
            self.choices.resize(evidence.len(), 0);
        }
        let [a, b, c, d] = &layout.moves;
        Tiny {
            simd,
            evidence: *evidence,
            moves: [
                f64x4::from_slice(simd, a),
                f64x4::from_slice(simd, b),
                f64x4::from_slice(simd, c),
                f64x4::from_slice(simd, d),
            ],
            emissions: layout.emissions.as_chunks().0,
            column: f64x4::from_slice(simd, &layout.start),
            choices: &mut self.choices[..evidence.len()],
            scratch: &mut self.scratch,
        }
    }
}

pub(in crate::dense) struct Tiny<'a, S: Simd> {
    simd: S,
    evidence: Evidence<'a>,
    moves: [f64x4<S>; STATES],
    emissions: &'a [[f64; STATES]],
    column: f64x4<S>,
    choices: &'a mut [u8],
    scratch: &'a mut Scratch,
}

impl<S: Simd> Tiny<'_, S> {
    #[inline(always)]
    fn offers(&self, from: usize) -> f64x4<S> {
        self.moves[from] + self.column[from]
    }

    #[inline(always)]
    fn emit(&mut self, position: usize, arrivals: f64x4<S>) -> Result<(), Stop> {
        let evidence = self.evidence;
        let emissions = match evidence.extras {
            None => &self.emissions[evidence.table_row(position)],
            Some(_) => evidence.spread(position, self.scratch),
        };
        self.column = arrivals + f64x4::from_slice(self.simd, emissions);
        if self.column.simd_gt(IMPOSSIBLE).any_true() {
            Ok(())
        } else {
            Err(Stop::DeadEnd(position))
        }
    }
}

impl<S: Simd> Kernel for Tiny<'_, S> {
    #[inline(always)]
    fn begin(&mut self) -> Result<(), Stop> {
        self.emit(0, self.column)
    }

    #[inline(always)]
    fn step(&mut self, position: usize) -> Result<(), Stop> {
        let offers = [self.offers(0), self.offers(1), self.offers(2), self.offers(3)];
        let (early, late) = (offers[0].max(offers[1]), offers[2].max(offers[3]));
        let high = late.simd_ge(early);
        let low = high.select(offers[3].simd_ge(offers[2]), offers[1].simd_ge(offers[0]));
        self.choices[position] = (low.to_bitmask() | high.to_bitmask() << STATES) as u8;
        self.emit(position, early.max(late))
    }

    #[inline(always)]
    fn finish(&self) -> Option<(usize, Score)> {
        let column = self.column.to_array().into_iter().take(self.evidence.end.len());
        best_ending(
            column.enumerate().map(|(state, score)| (state, state, score)),
            self.evidence.end,
        )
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
