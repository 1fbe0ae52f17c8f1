//! Viterbi for four states in two pairs, where each pair is entered from the same two states: the
//! butterfly of a convolutional decoder. Every B/M/E/S model has this shape, since B and S follow E
//! or S, and M and E follow B or M. A step then makes 8 offers, not 16, and a back-pointer is a bit.
//!
//! The states are put in four lanes so that the even ones are entered from lanes 3 and 0, and the
//! odd ones from lanes 2 and 1. A step is then two vectors of two and one swap, which the compiler
//! finds for any CPU. With no instruction set to choose, a short input pays for no call.

use std::ops::Add;

use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::{State, Symbol};
use crate::dense::tables::weights::Weights;
use crate::dense::viterbi::kernel::{Kernel, above_floor, last_best};
use crate::score::{IMPOSSIBLE, MIN_FLOAT, Score, larger};
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

/// The two source lanes of the even lanes, and those of the odd lanes. The second source holds the
/// later state, and so wins ties.
pub(crate) const SOURCES: [[usize; 2]; 2] = [[3, 0], [2, 1]];

/// A weight for each lane.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct Lanes(pub [f64; 4]);

impl Lanes {
    #[inline(always)]
    fn new(weight: impl Fn(usize) -> f64) -> Self {
        Self([weight(0), weight(1), weight(2), weight(3)])
    }

    #[inline(always)]
    pub fn zip(self, other: Self, join: impl Fn(f64, f64) -> f64) -> Self {
        Self::new(|lane| join(self.0[lane], other.0[lane]))
    }
}

/// For each set of lanes whose first source won, every lane's source in two bits. A cell is twice
/// its lane, so that a step of the traceback is one shift and one mask.
const SOURCE_CELLS: [u16; 16] = {
    let (mut table, mut at) = ([0; 16], 0);
    while at < 16 * 4 {
        let first_won = at / 4;
        let lane = at % 4;
        let source = SOURCES[lane % 2][!first_won >> lane & 1];
        table[first_won] |= (2 * source as u16) << (2 * lane);
        at += 1;
    }
    table
};

#[derive(Debug)]
pub(crate) struct Layout {
    /// By lane: the state that it holds.
    pub state_in: [usize; 4],
    /// By state: the lane that holds it.
    pub lane_of: [usize; 4],
    pub start: Lanes,
    /// The weights into each lane from its first source, and from its second.
    pub transitions: [Lanes; 2],
    emissions: Vec<Lanes>,
}

impl Layout {
    /// `None` if the model has another shape.
    pub fn new(weights: &Weights) -> Option<Self> {
        if weights.state_count() != 4 {
            return None;
        }
        // Tries every assignment of states to lanes, as four digits in base 4.
        let (state_in, lane_of) = (0..256).find_map(|digits: usize| {
            let state_in = [0, 2, 4, 6].map(|shift| digits >> shift & 3);
            let [a, b, c, d] = [0, 1, 2, 3].map(|state| state_in.iter().position(|&s| s == state));
            let lane_of = [a?, b?, c?, d?];
            let fits = SOURCES.iter().all(|&[first, second]| state_in[first] < state_in[second])
                && weights
                    .transitions_above_floor()
                    .all(|(from, to, _)| SOURCES[lane_of[to] % 2].contains(&lane_of[from]));
            fits.then_some((state_in, lane_of))
        })?;
        let by_state = |row: &[f64]| Lanes::new(|lane| above_floor(row[state_in[lane]]));
        let from_source = |which: usize| {
            Lanes::new(|lane| {
                let [from, to] =
                    [SOURCES[lane % 2][which], lane].map(|lane| State::new(state_in[lane]));
                above_floor(weights.transition(from, to).log_prob())
            })
        };
        let emissions = weights.candidates().table();
        Some(Self {
            state_in,
            lane_of,
            start: by_state(&weights.start),
            transitions: [0, 1].map(from_source),
            emissions: emissions.chunks(4).take(weights.symbol_count()).map(by_state).collect(),
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    /// For each position, a bit for each lane that is best entered from its first source.
    choices: Vec<u8>,
}

impl Buffers {
    /// The input must have symbols alone.
    #[inline(always)]
    pub fn kernel<'a, const ABSORBS: bool>(
        &'a mut self,
        input: &BoundInput<'a>,
        layout: &'a Layout,
    ) -> Butterfly<'a, ABSORBS> {
        if self.choices.len() < input.len() {
            self.choices.resize(input.len(), 0);
        }
        Butterfly {
            layout,
            transitions: layout.transitions,
            emissions: &layout.emissions,
            symbols: input.symbols,
            end: input.end,
            column: layout.start,
            choices: &mut self.choices[..input.len()],
            pruning: None,
        }
    }
}

/// `ABSORBS` compares offers with their emission added, as jieba does.
pub(crate) struct Butterfly<'a, const ABSORBS: bool> {
    layout: &'a Layout,
    transitions: [Lanes; 2],
    emissions: &'a [Lanes],
    symbols: &'a [Symbol],
    end: &'a [f64],
    column: Lanes,
    choices: &'a mut [u8],
    pruning: Option<&'a SearchOptions>,
}

impl<'a, const ABSORBS: bool> Butterfly<'a, ABSORBS> {
    /// This kernel under top-K or a beam. Every state of the model must have a successor.
    #[inline(always)]
    pub fn pruned(self, options: &'a SearchOptions) -> Self {
        Self { pruning: Some(options), ..self }
    }

    /// Makes the losers of the column impossible. Of two states that tie, the later stays.
    #[inline(always)]
    fn prune(&mut self, options: &SearchOptions) {
        // A table takes the place of a branch, which would be mispredicted.
        static PENALTY: [f64; 2] = [0.0, IMPOSSIBLE];
        let scores = self.column.0;
        let best = larger(larger(scores[0], scores[1]), larger(scores[2], scores[3]));
        let least = best - options.beam.unwrap_or(f64::INFINITY);
        let states = self.layout.state_in;
        let mut beaten_by = [0; 4];
        for [a, b] in [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]] {
            let a_wins =
                (scores[a] > scores[b]) | (scores[a] >= scores[b]) & (states[a] > states[b]);
            beaten_by[a] += usize::from(!a_wins);
            beaten_by[b] += usize::from(a_wins);
        }
        let loses =
            |lane: usize| (beaten_by[lane] >= options.top_k.unwrap_or(4)) | (scores[lane] < least);
        self.column = Lanes::new(|lane| scores[lane] + PENALTY[usize::from(loses(lane))]);
    }

    #[inline(always)]
    fn emissions(&self, position: usize) -> Lanes {
        // An unknown symbol's hit is counted apart, unless it is absorbed.
        let unknown = if ABSORBS { &Lanes([MIN_FLOAT; 4]) } else { &Lanes([0.0; 4]) };
        *self.emissions.get(self.symbols[position].index()).unwrap_or(unknown)
    }
}

impl<const ABSORBS: bool> Kernel for Butterfly<'_, ABSORBS> {
    #[inline(always)]
    fn begin(&mut self) -> Result<(), SearchFailure> {
        self.column = self.column.zip(self.emissions(0), f64::add);
        Ok(())
    }

    #[inline(always)]
    fn step(&mut self, position: usize) -> Result<(), SearchFailure> {
        if let Some(options) = self.pruning {
            self.prune(options);
        }
        let offers = |which: usize| {
            Lanes::new(|lane| {
                self.column.0[SOURCES[lane % 2][which]] + self.transitions[which].0[lane]
            })
        };
        let emit = |offers: Lanes| offers.zip(self.emissions(position), f64::add);
        let (first, second) =
            if ABSORBS { (emit(offers(0)), emit(offers(1))) } else { (offers(0), offers(1)) };
        let best = first.zip(second, larger);
        self.column = if ABSORBS { best } else { emit(best) };
        let first_won = |lane: usize| u8::from(first.0[lane] > second.0[lane]) << lane;
        self.choices[position] = first_won(0) | first_won(1) | first_won(2) | first_won(3);
        // A dead column stays dead, and `finish` finds it so.
        Ok(())
    }

    #[inline(always)]
    fn finish(&self) -> Option<(usize, Score)> {
        let scores = self.column.0;
        let ending =
            |(&lane, &end): (&usize, &f64)| (2 * lane, scores[lane % 4] + above_floor(end));
        let (cell, finite) = last_best(self.layout.lane_of.iter().zip(&self.end[..4]).map(ending));
        (finite > IMPOSSIBLE).then_some((cell, Score { hits: 0, finite }))
    }

    #[inline(always)]
    fn state(&self, _: usize, cell: usize) -> State {
        State::unpack(self.layout.state_in[cell / 2 % 4] as u16)
    }

    #[inline(always)]
    fn predecessor(&self, position: usize, cell: usize) -> usize {
        usize::from(SOURCE_CELLS[usize::from(self.choices[position] % 16)]) >> cell & 0b110
    }
}
