//! The best path over columns and bridges, in a window of bounded length.
//!
//! Paths soon merge, so on a long input the old part of the best path so far is settled now and
//! then, and its columns dropped. The next traceback checks that it joins the settled part. If it
//! does not, the search starts again, and keeps every column.

use super::bridge::{Bridges, FarSide};
use super::columns::Columns;
use super::layout::Layout;
use super::stepper::Stepper;
use crate::dense::input::bound::BoundInput;
use crate::dense::path::Path;
use crate::dense::tables::index::State;
use crate::dense::viterbi::kernel::{last_best, tie_weight};
use crate::score::Score;
use crate::search::options::{Floor, SearchOptions};

/// How many positions pass between settlings. The newest eighth of a window stays unsettled.
const WINDOW: usize = if cfg!(test) { 32 } else { 2048 };

#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    stepper: Stepper,
    bridges: Bridges,
}

enum GaveUp {
    /// The best path does not join the part that was settled.
    SettledTooSoon,
    /// The input needs the exact kernel.
    ForGood,
}

impl Buffers {
    /// The best path of an input that is not empty, without pruning. `None` leaves it to the exact
    /// kernel.
    pub fn best_path(
        &mut self,
        layout: &Layout,
        input: &BoundInput,
        options: &SearchOptions,
        path: &mut Path<State>,
    ) -> Option<Score> {
        match self.search(layout, input, options, WINDOW, path) {
            Err(GaveUp::SettledTooSoon) => {
                self.search(layout, input, options, usize::MAX, path).ok()
            }
            outcome => outcome.ok(),
        }
    }

    fn search(
        &mut self,
        layout: &Layout,
        input: &BoundInput,
        options: &SearchOptions,
        window: usize,
        path: &mut Path<State>,
    ) -> Result<Score, GaveUp> {
        let len = input.len();
        let mut settle_at = window;
        // The cells are numbered in 32 bits.
        let most_bytes = options.max_trellis_bytes.min(u32::MAX.into());
        let mut checked_cells = (most_bytes as usize / Columns::CELL_BYTES).min(1 << 20);
        self.stepper.reset(input);
        self.bridges.reset(len);
        path.clear();
        path.states.resize(len, State::default());
        for position in 0..len {
            if !self.stepper.step(layout, input, position) {
                self.bridge(layout, input, options, FarSide::Column(position), path)?;
            }
            if position == settle_at {
                self.settle(layout, input, options, position, &mut path.states)?;
                settle_at += window;
            }
            if self.stepper.columns.cells() > checked_cells {
                let bytes = (self.stepper.columns.cells() * Columns::CELL_BYTES) as u64;
                if bytes > most_bytes || !options.allows_trellis(bytes) {
                    return Err(GaveUp::ForGood);
                }
                checked_cells += checked_cells / 4;
            }
        }

        let (cell, finite) = match self.stepper.columns.best_ending(len - 1, input.end) {
            Some((cell, score)) => (cell, score.finite),
            None => {
                self.bridge(layout, input, options, FarSide::End, path)?;
                let (state, finite) = self.bridges.cells[0];
                let score = Score { hits: 0, finite }.plus(input.end[state.index()]);
                (self.stepper.columns.span(len - 1).start, score.finite)
            }
        };
        self.trace(layout, input, options, (len - 1, cell), &mut path.states)?;
        let hits = if self.bridges.built.is_empty() {
            input.certain_hits()
        } else {
            floor_hits(input, &path.states)
        };
        Ok(Score { hits, finite })
    }

    #[cold]
    fn bridge(
        &mut self,
        layout: &Layout,
        input: &BoundInput,
        options: &SearchOptions,
        far_side: FarSide,
        path: &mut Path<State>,
    ) -> Result<(), GaveUp> {
        let Self { stepper, bridges } = self;
        // Once the floor is absorbed, the paths with the fewest hits are no longer the best.
        if options.floor == Floor::Absorb {
            return Err(GaveUp::ForGood);
        }
        bridges
            .build(&stepper.columns, input, far_side, &mut path.ignored_allowed)
            .ok_or(GaveUp::ForGood)?;
        stepper.replace_newest(layout, &bridges.cells);
        Ok(())
    }

    #[cold]
    fn settle(
        &mut self,
        layout: &Layout,
        input: &BoundInput,
        options: &SearchOptions,
        position: usize,
        states: &mut [State],
    ) -> Result<(), GaveUp> {
        let columns = &self.stepper.columns;
        let (cell, _) = last_best(columns.span(position).map(|cell| (cell, columns.score(cell))));
        self.trace(layout, input, options, (position, cell), states)?;
        // A bridge is kept whole or dropped whole.
        let mut first = position - WINDOW / 8;
        for bridge in self.bridges.built.iter().rev() {
            if bridge.last <= first {
                break;
            }
            first = first.min(bridge.first);
        }
        self.stepper.columns.drop_before(first);
        Ok(())
    }

    /// Writes the states of the best path to a cell, back to the oldest column.
    #[inline(always)]
    fn trace(
        &self,
        layout: &Layout,
        input: &BoundInput,
        options: &SearchOptions,
        (mut position, mut cell): (usize, usize),
        states: &mut [State],
    ) -> Result<(), GaveUp> {
        let columns = &self.stepper.columns;
        let mut bridges = &self.bridges.built[..];
        let first = columns.first();
        let settled = states[columns.first()];
        states[position] = columns.state(cell);
        while position > first {
            while bridges.last().is_some_and(|bridge| bridge.last > position) {
                bridges.split_off_last();
            }
            if let Some(&bridge) = bridges.last().filter(|bridge| bridge.last == position) {
                let path = self.bridges.path(bridge, cell - columns.span(position).start);
                states[bridge.first..=position].copy_from_slice(path);
                // Only a bridge from the start of the input can begin outside its first column.
                (position, cell) =
                    (bridge.first, columns.find(bridge.first, path[0].packed()).unwrap_or(0));
            } else {
                let emission = tie_weight(input, options, position, states[position]);
                (position, cell) = (
                    position - 1,
                    columns.best_source(layout, position - 1, states[position], emission),
                );
                states[position] = columns.state(cell);
            }
        }
        if first > 0 && states[first] != settled { Err(GaveUp::SettledTooSoon) } else { Ok(()) }
    }
}

fn floor_hits(input: &BoundInput, states: &[State]) -> u64 {
    let weights = input.weights;
    let emissions =
        states.iter().enumerate().map(|(at, &state)| Score::of(input.emission(at, state)));
    let transitions = states.windows(2).map(|pair| weights.transition(pair[0], pair[1]));
    let edges = [weights.start(states[0]), Score::of(input.end[states[states.len() - 1].index()])];
    emissions.chain(transitions).chain(edges).map(Score::floor_hits).sum()
}
