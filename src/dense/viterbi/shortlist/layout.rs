//! A model's transitions and emissions, split by open and closed states, and the list of one step.

use std::ops::Range;

use crate::dense::tables::index::{Entry, State};
use crate::dense::tables::weights::{TransitionsBy, Weights};
use crate::score::{IMPOSSIBLE, larger};

pub(super) const STATES: usize = 256;
/// The padding keeps the rows from all falling on the same sets of the cache.
const ROW: usize = STATES + 8;
pub(super) const MOST_SURVIVORS: usize = 4;
/// The most entries of a list: every state, two more for each survivor, and the padding.
const ROOM: usize = STATES + 2 * MOST_SURVIVORS + 4;

/// Some states in no order, and their scores.
#[derive(Clone, Debug)]
pub(super) struct Shortlist {
    pub states: [u8; ROOM],
    pub scores: [f64; ROOM],
    /// By state. It is all impossible between steps.
    arrivals: [f64; STATES],
}

impl Default for Shortlist {
    fn default() -> Self {
        Self { states: [0; ROOM], scores: [IMPOSSIBLE; ROOM], arrivals: [IMPOSSIBLE; STATES] }
    }
}

pub(crate) struct Layout {
    /// By state: what is added before pruning. It is 0, or impossible for a state with no successor,
    /// which must not crowd out one that can go on.
    pub(super) going_on: Box<[f64; STATES]>,
    /// Rows of weights into the open states. The first row is for the sources that reach none.
    into_open: Vec<[f64; ROW]>,
    /// By source: its index in `into_open`.
    row_of: Box<[u16; STATES]>,
    /// By source: its transitions into closed states. A missing one is impossible.
    pairs: Box<[[(u8, f64); 2]; STATES]>,
    by_symbol: Vec<Members>,
    /// For each symbol in turn, its candidates that are open.
    open: Vec<Entry>,
    /// For each symbol in turn, the emission weights of its closed candidates. A spare weight at the
    /// end keeps the lookup of a state that is no candidate in bounds.
    closed: Vec<f64>,
}

/// Where a symbol's candidates lie in [`Layout::closed`] and [`Layout::open`].
#[derive(Default)]
#[repr(align(64))]
struct Members {
    /// A bit for each closed candidate, by state.
    bits: [u64; 4],
    /// For each word of `bits`, where its weights start. A state's weight lies as much further on as
    /// there are bits set below its own.
    offsets: [u32; 4],
    open: Range<u32>,
}

impl Layout {
    /// The model must have at most [`STATES`] states.
    pub fn new(weights: &Weights) -> Self {
        let transitions = weights.transition_rows(TransitionsBy::Source, |weight| weight);
        let mut is_open = [false; STATES];
        transitions
            .iter()
            .filter(|row| row.len() > 2)
            .flatten()
            .for_each(|entry| is_open[entry.0.index()] = true);
        let (mut into_open, mut pairs) =
            (vec![[IMPOSSIBLE; ROW]], Box::new([[(0, IMPOSSIBLE); 2]; STATES]));
        let mut row_of = Box::new([0; STATES]);
        for (from, row) in transitions.iter().enumerate() {
            if row.iter().any(|entry| is_open[entry.0.index()]) {
                row_of[from] = into_open.len() as u16;
                into_open.push([IMPOSSIBLE; ROW]);
            }
            for (at, &(to, weight)) in row.iter().enumerate() {
                match is_open[to.index()] {
                    true => into_open[usize::from(row_of[from])][to.index()] = weight,
                    false => pairs[from][at] = (to.index() as u8, weight),
                }
            }
        }
        let mut by_symbol = Vec::new();
        let mut open = Vec::new();
        let mut closed = Vec::new();
        for row in weights.candidates().rows() {
            let mut members = Members { offsets: [closed.len() as u32; 4], ..Members::default() };
            for &(state, emission) in row.iter().filter(|entry| !is_open[entry.0.index()]) {
                let state = state.index();
                closed.push(emission);
                members.bits[state / 64] |= 1 << (state % 64);
                members.offsets[state / 64 + 1..].iter_mut().for_each(|offset| *offset += 1);
            }
            members.open.start = open.len() as u32;
            open.extend(row.iter().filter(|entry| is_open[entry.0.index()]));
            members.open.end = open.len() as u32;
            by_symbol.push(members);
        }
        closed.push(IMPOSSIBLE);
        let mut going_on = Box::new([IMPOSSIBLE; STATES]);
        weights
            .states()
            .filter(|&state| weights.has_successor(state))
            .for_each(|state| going_on[state.index()] = 0.0);
        Self { going_on, into_open, row_of, pairs, by_symbol, open, closed }
    }

    #[inline(always)]
    fn open(&self, symbol: usize) -> &[Entry] {
        let Range { start, end } = self.by_symbol[symbol].open;
        &self.open[start as usize..end as usize]
    }

    #[inline(always)]
    fn row(&self, source: State) -> &[f64; ROW] {
        &self.into_open[usize::from(self.row_of[source.index() % STATES])]
    }

    /// Reads the first cache lines of each symbol's lists, so that the misses overlap.
    #[inline(never)]
    pub fn prefetch(&self, symbols: impl Iterator<Item = usize>) {
        let mut sum = 0;
        for members in symbols.map(|symbol| &self.by_symbol[symbol]) {
            for line in 0..4 {
                sum ^= self
                    .open
                    .get(members.open.start as usize + 4 * line)
                    .map_or(0, |entry| entry.1.to_bits());
                sum ^= self
                    .closed
                    .get(members.offsets[0] as usize + 8 * line)
                    .map_or(0, |weight| weight.to_bits());
            }
        }
        std::hint::black_box(sum);
    }

    #[inline(always)]
    pub fn weight(&self, from: State, to: usize) -> f64 {
        let [first, second] = self.pairs[from.index() % STATES];
        let offer =
            |(target, weight): (u8, f64)| weight + PENALTY[usize::from(usize::from(target) == to)];
        larger(larger(offer(first), offer(second)), self.row(from)[to % STATES])
    }

    /// Lists the candidates of the symbol in row `symbol` that `sources` may reach, with their
    /// scores plus their `extra`. Returns how long the list is, padded to a multiple of four.
    #[inline(always)]
    pub(super) fn list(
        &self,
        sources: &[Entry; MOST_SURVIVORS],
        symbol: usize,
        extra: &[f64; STATES],
        Shortlist { states, scores, arrivals }: &mut Shortlist,
    ) -> usize {
        let members = &self.by_symbol[symbol];
        let open = self.open(symbol);
        let (mut rows, mut transitions) =
            ([&self.into_open[0]; MOST_SURVIVORS], [[(0, 0.0); 2]; MOST_SURVIVORS]);
        for (at, &(source, score)) in sources.iter().enumerate() {
            (rows[at], transitions[at]) = (self.row(source), self.pairs[source.index() % STATES]);
            for (to, weight) in transitions[at] {
                arrivals[usize::from(to)] = larger(arrivals[usize::from(to)], score + weight);
            }
        }
        for (at, &(to, _)) in transitions.as_flattened().iter().enumerate() {
            let word = usize::from(to / 64);
            let bit = to % 64;
            let earlier = members.bits[word] & ((1 << bit) - 1);
            let offset = members.offsets[word] as usize + earlier.count_ones() as usize;
            let penalty =
                PENALTY[(members.bits[word] >> bit & 1) as usize] + extra[usize::from(to)];
            // Taking the arrival clears it, so a state that is listed twice is live only once.
            let arrival = std::mem::replace(&mut arrivals[usize::from(to)], IMPOSSIBLE);
            (states[at], scores[at]) = (to, arrival + self.closed[offset] + penalty);
        }
        let cells = states[2 * MOST_SURVIVORS..].iter_mut().zip(&mut scores[2 * MOST_SURVIVORS..]);
        for (cell, &(state, emission)) in cells.zip(open) {
            let state = state.index() % STATES;
            let mut arrival = IMPOSSIBLE;
            for (row, source) in rows.iter().zip(sources) {
                arrival = larger(source.1 + row[state], arrival);
            }
            (*cell.0, *cell.1) = (state as u8, arrival + emission + extra[state]);
        }
        let len = 2 * MOST_SURVIVORS + open.len();
        scores[len..][..4].fill(IMPOSSIBLE);
        len.next_multiple_of(4)
    }
}

/// Added to a score to rule it out (index 0) or keep it (1). From a static, the choice is a load
/// and not a branch.
static PENALTY: [f64; 2] = [IMPOSSIBLE, 0.0];
