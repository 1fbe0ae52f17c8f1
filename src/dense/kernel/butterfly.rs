//! Four states in two pairs, where each pair is entered from the same two states. Every B/M/E/S
//! model has this shape, and it halves the work of a step.
//!
//! The states are put in four lanes so that lanes 0 and 1 are entered from lanes 2 and 0, and
//! lanes 2 and 3 from lanes 1 and 3. Of each two sources the second is the later state.

use fearless_simd::{Simd, f64x2, prelude::*};

use super::{Kernel, above_floor, last_best};
use crate::dense::evidence::Evidence;
use crate::dense::hmm::Hmm;
use crate::dense::index::{State, Symbol};
use crate::dense::stop::Stop;
use crate::score::{IMPOSSIBLE, Score};

/// By pair of lanes.
const SOURCES: [[usize; 2]; 2] = [[2, 0], [1, 3]];

/// A weight for each lane, as two pairs.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Lanes([[f64; 2]; 2]);

const UNKNOWN: Lanes = Lanes([[0.0; 2]; 2]);

#[derive(Debug)]
pub(in crate::dense) struct Layout {
    state_in: [usize; 4],
    lane_of: [usize; 4],
    start: Lanes,
    /// Into each lane from its first source, and from its second.
    moves: [Lanes; 2],
    emissions: Vec<Lanes>,
}

impl Layout {
    /// `None` if the model has another shape.
    #[inline]
    pub fn of(hmm: &Hmm) -> Option<&Self> {
        hmm.layouts.butterfly.get_or_init(|| Self::new(hmm)).as_ref()
    }

    fn new(hmm: &Hmm) -> Option<Self> {
        let orders = (0..256).map(|digits: usize| [0, 2, 4, 6].map(|shift| digits >> shift & 3));
        let (state_in, lane_of) =
            orders.filter(|_| hmm.state_count() == 4).find_map(|state_in| {
                let [a, b, c, d] =
                    [0, 1, 2, 3].map(|state| state_in.iter().position(|&s| s == state));
                let lane_of = [a?, b?, c?, d?];
                let fits =
                    SOURCES.iter().all(|&[first, second]| state_in[first] < state_in[second])
                        && hmm
                            .plain_moves()
                            .all(|(from, to, _)| SOURCES[lane_of[to] / 2].contains(&lane_of[from]));
                fits.then_some((state_in, lane_of))
            })?;
        let lanes =
            |weight: &dyn Fn(usize) -> f64| Lanes([[0, 1], [2, 3]].map(|pair| pair.map(weight)));
        let by_state = |row: &[f64]| lanes(&|lane| above_floor(row[state_in[lane]]));
        let from_source = |which: usize| {
            lanes(&|lane| hmm.incoming()[4 * state_in[lane] + state_in[SOURCES[lane / 2][which]]])
        };
        Some(Self {
            state_in,
            lane_of,
            start: by_state(&hmm.start),
            moves: [0, 1].map(from_source),
            emissions: hmm
                .emission_table()
                .chunks(4)
                .take(hmm.symbol_count())
                .map(by_state)
                .collect(),
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(in crate::dense) struct Buffers {
    /// For each position and lane, the high bit of the best source's lane, one place to the left.
    choices: Vec<u8>,
}

impl Buffers {
    /// The input must have symbols alone.
    #[inline(always)]
    pub fn kernel<'a, S: Simd>(
        &'a mut self,
        simd: S,
        evidence: &Evidence<'a>,
        layout: &'a Layout,
    ) -> Butterfly<'a, S> {
        if self.choices.len() < evidence.len() {
            self.choices.resize(evidence.len(), 0);
        }
        Butterfly {
            simd,
            layout,
            moves: [load(simd, &layout.moves[0]), load(simd, &layout.moves[1])],
            emissions: &layout.emissions,
            symbols: evidence.symbols,
            end: evidence.end,
            column: load(simd, &layout.start),
            choices: &mut self.choices[..evidence.len()],
        }
    }
}

pub(in crate::dense) struct Butterfly<'a, S: Simd> {
    simd: S,
    layout: &'a Layout,
    moves: [[f64x2<S>; 2]; 2],
    emissions: &'a [Lanes],
    symbols: &'a [Symbol],
    end: &'a [f64],
    column: [f64x2<S>; 2],
    choices: &'a mut [u8],
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> [f64x2<S>; 2] {
    [f64x2::load_array_ref(simd, &lanes.0[0]), f64x2::load_array_ref(simd, &lanes.0[1])]
}

impl<S: Simd> Butterfly<'_, S> {
    #[inline(always)]
    fn offers(&self, pair: usize, which: usize) -> f64x2<S> {
        let source = SOURCES[pair][which];
        self.moves[which][pair] + self.column[source / 2][source % 2]
    }

    #[inline(always)]
    fn emit(&mut self, position: usize, arrivals: [f64x2<S>; 2]) {
        let row = self.emissions.get(self.symbols[position].index()).unwrap_or(&UNKNOWN);
        let emissions = load(self.simd, row);
        self.column = [arrivals[0] + emissions[0], arrivals[1] + emissions[1]];
    }
}

impl<S: Simd> Kernel for Butterfly<'_, S> {
    #[inline(always)]
    fn begin(&mut self) -> Result<(), Stop> {
        self.emit(0, self.column);
        Ok(())
    }

    #[inline(always)]
    fn step(&mut self, position: usize) -> Result<(), Stop> {
        let (from_2, from_0) = (self.offers(0, 0), self.offers(0, 1));
        let (from_1, from_3) = (self.offers(1, 0), self.offers(1, 1));
        let high_bits =
            from_2.simd_gt(from_0).to_bitmask() | from_3.simd_ge(from_1).to_bitmask() << 2;
        self.choices[position] = (high_bits << 1) as u8;
        self.emit(position, [from_2.max(from_0), from_1.max(from_3)]);
        // A dead column stays dead, and `finish` finds it so.
        Ok(())
    }

    #[inline(always)]
    fn finish(&self) -> Option<(usize, Score)> {
        let scores = [self.column[0][0], self.column[0][1], self.column[1][0], self.column[1][1]];
        let ending = |(&lane, &end): (&usize, &f64)| (lane, scores[lane % 4] + above_floor(end));
        let (lane, finite) = last_best(self.layout.lane_of.iter().zip(&self.end[..4]).map(ending));
        (finite > IMPOSSIBLE).then_some((lane, Score { hits: 0, finite }))
    }

    #[inline(always)]
    fn state(&self, _: usize, lane: usize) -> State {
        State::unpack(self.layout.state_in[lane % 4] as u16)
    }

    #[inline(always)]
    fn predecessor(&self, position: usize, lane: usize) -> usize {
        usize::from(self.choices[position]) >> lane & 2 | lane >> 1
    }
}
