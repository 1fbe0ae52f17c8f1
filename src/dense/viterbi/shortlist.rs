//! Top-K for a very small K, on a sparse model of at most 256 states. The few survivors push their
//! offers, where the sparse kernel has every candidate pull.
//!
//! A state is *open* if a source with more than two transitions leads to it, and *closed* otherwise.
//! In a joint model of words and tags, the states that begin a word are open, and the many inside a
//! word are closed. Pruning seldom keeps a source of a given closed state, so scoring every
//! candidate would be waste.
//!
//! The step lists the symbol's open candidates, and two closed states for each survivor. No survivor
//! has more than two transitions into closed states, so the list misses nothing that can be reached.
//! The number of survivors is padded to a constant, so that the loops over them have a fixed length.

use std::ops::Range;

use fearless_simd::Simd;

use super::kernel::{Kernel, above_floor, tie_weight};
use super::survivors::Survivors;
use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::{Entry, State};
use crate::dense::tables::rows::PREFETCH_POSITIONS;
use crate::dense::tables::weights::{TransitionsBy, Weights};
use crate::score::{IMPOSSIBLE, Score, larger};
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

const STATES: usize = 256;
/// The padding keeps the rows from all falling on the same sets of the cache.
const ROW: usize = STATES + 8;
const MAX_SURVIVORS: usize = 4;
/// The most entries of a list: every state, two more for each survivor, and the padding.
const CAPACITY: usize = STATES + 2 * MAX_SURVIVORS + 4;

/// Some states in no order, and their scores.
#[derive(Clone, Debug)]
struct Shortlist {
    states: [u8; CAPACITY],
    scores: [f64; CAPACITY],
    /// By state. It is all impossible between steps.
    arrivals: [f64; STATES],
}

impl Default for Shortlist {
    fn default() -> Self {
        Self {
            states: [0; CAPACITY],
            scores: [IMPOSSIBLE; CAPACITY],
            arrivals: [IMPOSSIBLE; STATES],
        }
    }
}

pub(crate) struct Layout {
    /// By state: what is added before pruning. It is 0, or impossible for a state with no successor,
    /// which must not crowd out one that can go on.
    dead_end_penalty: Box<[f64; STATES]>,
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
        for (target, _) in transitions.iter().filter(|row| row.len() > 2).flatten() {
            is_open[target.index()] = true;
        }
        let mut into_open = vec![[IMPOSSIBLE; ROW]];
        let mut pairs = Box::new([[(0, IMPOSSIBLE); 2]; STATES]);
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
        let mut dead_end_penalty = Box::new([IMPOSSIBLE; STATES]);
        for state in weights.states().filter(|&state| weights.has_successor(state)) {
            dead_end_penalty[state.index()] = 0.0;
        }
        Self { dead_end_penalty, into_open, row_of, pairs, by_symbol, open, closed }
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
    fn prefetch(&self, symbols: impl Iterator<Item = usize>) {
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
    fn weight(&self, from: State, to: usize) -> f64 {
        let [first, second] = self.pairs[from.index() % STATES];
        let offer =
            |(target, weight): (u8, f64)| weight + PENALTY[usize::from(usize::from(target) == to)];
        larger(larger(offer(first), offer(second)), self.row(from)[to % STATES])
    }

    /// Lists the candidates of the symbol in row `symbol` that `sources` may reach, with their
    /// scores plus their `extra`. Returns how long the list is, padded to a multiple of four.
    #[inline(always)]
    fn list(
        &self,
        sources: &[Entry; MAX_SURVIVORS],
        symbol: usize,
        extra: &[f64; STATES],
        Shortlist { states, scores, arrivals }: &mut Shortlist,
    ) -> usize {
        let members = &self.by_symbol[symbol];
        let open = self.open(symbol);
        let (mut rows, mut transitions) =
            ([&self.into_open[0]; MAX_SURVIVORS], [[(0, 0.0); 2]; MAX_SURVIVORS]);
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
        let cells = states[2 * MAX_SURVIVORS..].iter_mut().zip(&mut scores[2 * MAX_SURVIVORS..]);
        for (cell, &(state, emission)) in cells.zip(open) {
            let state = state.index() % STATES;
            let mut arrival = IMPOSSIBLE;
            for (row, source) in rows.iter().zip(sources) {
                arrival = larger(source.1 + row[state], arrival);
            }
            (*cell.0, *cell.1) = (state as u8, arrival + emission + extra[state]);
        }
        let len = 2 * MAX_SURVIVORS + open.len();
        scores[len..][..4].fill(IMPOSSIBLE);
        len.next_multiple_of(4)
    }
}

/// Added to a score to rule it out (index 0) or keep it (1). From a static, the choice is a load
/// and not a branch.
static PENALTY: [f64; 2] = [IMPOSSIBLE, 0.0];

pub(crate) fn suits(input: &BoundInput, options: &SearchOptions) -> bool {
    input.weights.state_count() <= STATES
        && input.extras.is_none()
        && options.beam.is_none()
        && options.top_k.is_some_and(|k| k <= MAX_SURVIVORS)
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    survivors: Survivors,
    list: Option<Box<Shortlist>>,
}

impl Buffers {
    #[inline(always)]
    pub fn kernel<'a, S: Simd>(
        &'a mut self,
        simd: S,
        input: &'a BoundInput<'a>,
        options: &'a SearchOptions,
        layout: &'a Layout,
    ) -> Steps<'a, S> {
        self.survivors.clear();
        Steps {
            simd,
            input,
            options,
            layout,
            survivors: &mut self.survivors,
            list: self.list.get_or_insert_default(),
        }
    }
}

pub(crate) struct Steps<'a, S> {
    simd: S,
    input: &'a BoundInput<'a>,
    options: &'a SearchOptions,
    layout: &'a Layout,
    survivors: &'a mut Survivors,
    list: &'a mut Shortlist,
}

impl<'a, S: Simd> Steps<'a, S> {
    /// By state: what is added to the scores at `position` before they are pruned.
    #[inline(always)]
    fn extra(&self, position: usize) -> &'a [f64; STATES] {
        if position + 1 == self.input.len() {
            &[0.0; STATES]
        } else {
            &self.layout.dead_end_penalty
        }
    }

    /// Keeps the survivors among the first `len` of the list. The last position has one: the best ending.
    #[inline(always)]
    fn keep(&mut self, position: usize, len: usize) -> Result<(), SearchFailure> {
        let Shortlist { states, scores, .. } = &mut *self.list;
        let state_at = |at: usize| State::unpack(states[at].into());
        let scores = &mut scores[..len];
        let mut options = *self.options;
        if position + 1 == self.input.len() {
            // The padding may name a state of another model.
            for (at, score) in scores.iter_mut().enumerate() {
                *score += self
                    .input
                    .end
                    .get(state_at(at).index())
                    .map_or(IMPOSSIBLE, |&end| above_floor(end));
            }
            options = options.top_k(1);
        }
        self.survivors.push(self.simd, &options, scores, state_at);
        if self.survivors.row(position).is_empty() {
            Err(SearchFailure::DeadEnd(position))
        } else {
            Ok(())
        }
    }
}

impl<S: Simd> Kernel for Steps<'_, S> {
    #[inline(always)]
    fn begin(&mut self) -> Result<(), SearchFailure> {
        let weights = self.input.weights;
        let candidates = weights.candidates().of(self.input.symbols[0]);
        let extra = self.extra(0);
        for (at, &(state, emission)) in candidates.iter().enumerate() {
            self.list.states[at] = state.index() as u8;
            self.list.scores[at] =
                above_floor(weights.start[state.index()]) + emission + extra[state.index()];
        }
        self.list.scores[candidates.len()..][..4].fill(IMPOSSIBLE);
        self.keep(0, candidates.len().next_multiple_of(4))
    }

    #[inline(always)]
    fn step(&mut self, position: usize) -> Result<(), SearchFailure> {
        let input = self.input;
        let kept = self.survivors.row(position - 1);
        let mut sources = [kept[0]; MAX_SURVIVORS];
        for (at, source) in sources.iter_mut().enumerate() {
            *source = kept[at.min(kept.len() - 1)];
        }
        if position % PREFETCH_POSITIONS == 1 {
            self.layout.prefetch(
                (position..input.len().min(position + PREFETCH_POSITIONS))
                    .map(|at| input.table_row(at)),
            );
        }
        let len =
            self.layout.list(&sources, input.table_row(position), self.extra(position), self.list);
        self.keep(position, len)
    }

    #[inline(always)]
    fn finish(&self) -> Option<(usize, Score)> {
        let &(state, finite) = self.survivors.row(self.input.len() - 1).first()?;
        Some((state.index(), Score { hits: 0, finite }))
    }

    #[inline(always)]
    fn state(&self, _: usize, cell: usize) -> State {
        State::new(cell)
    }

    #[inline(always)]
    fn predecessor(&self, position: usize, cell: usize) -> usize {
        let emission = tie_weight(self.input, self.options, position, State::new(cell));
        self.survivors.best_source(
            position - 1,
            emission,
            #[inline(always)]
            |from| self.layout.weight(from, cell),
        )
    }
}
