//! The sparse step for a model of at most 256 states, with each symbol's work laid out beforehand.
//!
//! It computes the same column as `stepper`. A symbol's candidates are split into the *narrow*, with
//! two sources at most, and the *wide*, which take offers from every live hub. Each kind has a loop
//! of its own, so no branch tells them apart. A byte names a state, so no index needs a check.

use crate::dense::tables::index::{Entry, State};
use crate::dense::tables::rows::{Rows, prefetch};
use crate::dense::tables::weights::Weights;
use crate::dense::viterbi::kernel::above_floor;
use crate::score::{IMPOSSIBLE, larger};

pub(super) const STATES: usize = 256;
/// The padding keeps the rows from all falling on the same sets of the cache.
const ROW: usize = STATES + 8;
/// How many wide candidates share one walk over the hubs.
const GROUP: usize = 4;
/// How many candidates have their live hubs gathered in one word of bits.
const BATCH: usize = u64::BITS as usize;

pub(super) struct Plan {
    start: Box<[f64; STATES]>,
    /// By state: the weights from its two sources.
    pairs: Box<[[f64; 2]; STATES]>,
    /// For each state with many sources, the weight from every state.
    rows: Vec<[f64; ROW]>,
    row_of: Box<[Option<u8>; STATES]>,
    /// By symbol: the candidates with many sources, of which the last is repeated to fill its group,
    /// and then the others.
    candidates: Vec<Candidate>,
    /// Where each of those lists starts.
    bounds: Vec<u32>,
    /// By symbol: how many candidates it has.
    lens: Vec<u16>,
}

#[derive(Clone, Copy, Default)]
struct Candidate {
    emission: f64,
    state: u8,
    /// Its index in the column.
    cell: u8,
    /// Its two sources or, if it has many, its index in `rows`.
    sources: [u8; 2],
    is_hub: bool,
}

/// Where a step writes its column.
pub(super) struct Output<'a> {
    pub states: &'a mut [u16; STATES],
    pub scores: &'a mut [f64; STATES],
    pub by_state: &'a mut [f64; STATES],
    pub hubs: &'a mut [u16; STATES],
}

impl Plan {
    /// `None` if the model is too large.
    pub fn new(weights: &Weights, targets: &[Target], incoming: &Rows<Entry>) -> Option<Self> {
        let candidates = weights.candidates();
        if targets.len() > STATES || candidates.rows().map(<[_]>::len).sum::<usize>() > 1 << 22 {
            return None;
        }
        let mut pairs = Box::new([[IMPOSSIBLE; 2]; STATES]);
        let (mut rows, mut by_state) = (Vec::new(), Vec::new());
        let mut row_of = Box::new([None; STATES]);
        for (state, (target, sources)) in targets.iter().zip(incoming.iter()).enumerate() {
            let mut source_bytes = target.sources.map(|source| source as u8);
            pairs[state] = target.weights;
            if target.has_many_sources {
                let mut row = [IMPOSSIBLE; ROW];
                sources.iter().for_each(|&(source, weight)| row[source.index()] = weight);
                source_bytes[0] = rows.len() as u8;
                row_of[state] = Some(source_bytes[0]);
                rows.push(row);
            }
            by_state.push(Candidate {
                state: state as u8,
                sources: source_bytes,
                is_hub: target.is_hub,
                ..Candidate::default()
            });
        }

        let mut planned = Vec::new();
        let mut bounds = vec![0];
        for row in candidates.rows() {
            let row = row.iter().enumerate().map(|(cell, &(state, emission))| Candidate {
                emission,
                cell: cell as u8,
                ..by_state[state.index()]
            });
            let is_wide =
                |candidate: &Candidate| targets[usize::from(candidate.state)].has_many_sources;
            let start = planned.len();
            planned.extend(row.clone().filter(is_wide));
            let repeat = Candidate { is_hub: false, ..planned.last().copied().unwrap_or_default() };
            planned.resize(start + (planned.len() - start).next_multiple_of(GROUP), repeat);
            bounds.push(planned.len() as u32);
            planned.extend(row.filter(|candidate| !is_wide(candidate)));
            bounds.push(planned.len() as u32);
        }
        let lens = candidates.rows().map(|row| row.len() as u16).collect();
        let start = Box::new(std::array::from_fn(|state| {
            weights.start.get(state).copied().map_or(IMPOSSIBLE, above_floor)
        }));
        Some(Self { start, lens, pairs, rows, row_of, candidates: planned, bounds })
    }

    /// Makes the column of the symbol in row `symbol` from the one before, given by state and as its
    /// live hubs, or else from the start. Returns its length, how many hubs are live in it, and its
    /// best score.
    #[inline(never)]
    pub fn step(
        &self,
        symbol: usize,
        before: Option<(&[f64; STATES], &[u16])>,
        output: Output,
    ) -> (usize, usize, f64) {
        let mut hub_count = 0;
        let mut best = IMPOSSIBLE;
        // Live hubs are first gathered as bits. A store whose address depends on a score would
        // stall the loads after it.
        let mut write = |candidate: &Candidate, arrival: f64, live_hubs: u64| {
            let state = usize::from(candidate.state);
            let cell = usize::from(candidate.cell);
            let score = arrival + candidate.emission;
            (output.states[cell], output.scores[cell], output.by_state[state]) =
                (state as u16, score, score);
            best = larger(best, score);
            2 * live_hubs + u64::from(candidate.is_hub & (score > IMPOSSIBLE))
        };
        let mut note_hubs = |candidates: &[Candidate], mut live_hubs: u64| {
            while live_hubs != 0 {
                output.hubs[hub_count % STATES] = candidates
                    [candidates.len() - 1 - live_hubs.trailing_zeros() as usize]
                    .state
                    .into();
                (hub_count, live_hubs) = (hub_count + 1, live_hubs & (live_hubs - 1));
            }
        };
        let (wide, narrow) = self.candidates(symbol);
        let len = self.lens[symbol].into();
        let Some((before, hubs)) = before else {
            for batch in wide.chunks(BATCH).chain(narrow.chunks(BATCH)) {
                let start = |candidate: &Candidate| self.start[usize::from(candidate.state)];
                note_hubs(
                    batch,
                    batch.iter().fold(0, |live_hubs, candidate| {
                        write(candidate, start(candidate), live_hubs)
                    }),
                );
            }
            return (len, hub_count, best);
        };
        for batch in wide.chunks(BATCH) {
            let mut live_hubs = 0;
            for group in batch.as_chunks::<GROUP>().0 {
                let rows =
                    group.each_ref().map(|candidate| &self.rows[usize::from(candidate.sources[0])]);
                let mut arrivals = [IMPOSSIBLE; GROUP];
                for hub in hubs.iter().map(|&hub| usize::from(hub) % STATES) {
                    for (arrival, row) in arrivals.iter_mut().zip(rows) {
                        *arrival = larger(*arrival, before[hub] + row[hub]);
                    }
                }
                for (candidate, arrival) in group.iter().zip(arrivals) {
                    live_hubs = write(candidate, arrival, live_hubs);
                }
            }
            note_hubs(batch, live_hubs);
        }
        for batch in narrow.chunks(BATCH) {
            let mut live_hubs = 0;
            for candidate in batch {
                let weights = &self.pairs[usize::from(candidate.state)];
                let offer = |at: usize| before[usize::from(candidate.sources[at])] + weights[at];
                live_hubs = write(candidate, larger(offer(0), offer(1)), live_hubs);
            }
            note_hubs(batch, live_hubs);
        }
        (len, hub_count, best)
    }

    /// A symbol's wide candidates, and its narrow ones.
    #[inline(always)]
    fn candidates(&self, symbol: usize) -> (&[Candidate], &[Candidate]) {
        let [start, middle, end] = [0, 1, 2].map(|at| self.bounds[2 * symbol + at] as usize);
        self.candidates[start..end].split_at(middle - start)
    }

    pub fn prefetch(&self, symbols: impl Iterator<Item = usize>) {
        let row = |symbol: usize| {
            &self.candidates[self.bounds[2 * symbol] as usize..self.bounds[2 * symbol + 2] as usize]
        };
        prefetch(symbols.map(row), |candidate| candidate.state.into());
    }

    /// The weights into a state with many sources.
    #[inline(always)]
    pub fn row(&self, target: State) -> Option<&[f64]> {
        self.row_of[target.index() % STATES].map(|row| &self.rows[usize::from(row)][..])
    }
}

/// One state's incoming transitions, in half a cache line.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Target {
    /// The state's sources in order, if it has two at most, as the middle or the end of a word has.
    /// A missing source has an impossible weight.
    pub sources: [u16; 2],
    pub weights: [f64; 2],
    pub has_many_sources: bool,
    /// Whether the state is a hub: a source of some state that has more than two sources.
    pub is_hub: bool,
}
