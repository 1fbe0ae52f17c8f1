//! The best path over columns and bridges, in a window of bounded length.
//!
//! Survivor paths soon merge, so on a long input the old part of the best path so far is
//! periodically settled, that is, taken as final, and its columns are dropped. The next traceback
//! checks that it joins the settled part. If it does not, the search starts again, and keeps every
//! column.

use fearless_simd::Level;

use super::bridge::{Bridges, Crossing, FarSide};
use super::columns::Columns;
use super::layout::Layout;
use super::pruning::Pruner;
use super::stepper::Stepper;
use crate::dense::input::bound::BoundInput;
use crate::dense::path::Path;
use crate::dense::tables::index::State;
use crate::dense::tables::matrix::dispatch;
use crate::dense::viterbi::kernel::{last_best, tie_weight};
use crate::score::{IMPOSSIBLE, MIN_FLOAT, Score};
use crate::search::failure::SearchFailure;
use crate::search::options::{Floor, SearchOptions};

/// How many positions pass between settlings. The newest eighth of a window stays unsettled.
const WINDOW: usize = if cfg!(test) { 32 } else { 2048 };

#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    stepper: Stepper,
    pruner: Pruner,
    bridges: Bridges,
}

/// Why a fast kernel returned no path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stop {
    /// There is none.
    NoPath(SearchFailure),
    /// The input needs the exact kernel.
    GaveUp,
    /// The best path does not join the part that was settled.
    SettledTooSoon,
}

impl Buffers {
    /// The best path of an input that is not empty.
    pub fn best_path(
        &mut self,
        level: Level,
        layout: &Layout,
        input: &BoundInput,
        options: &SearchOptions,
        path: &mut Path<State>,
    ) -> Result<Score, Stop> {
        match self.search(level, layout, input, options, WINDOW, path) {
            Err(Stop::SettledTooSoon) => {
                self.search(level, layout, input, options, usize::MAX, path)
            }
            outcome => outcome,
        }
    }

    fn search(
        &mut self,
        level: Level,
        layout: &Layout,
        input: &BoundInput,
        options: &SearchOptions,
        window: usize,
        path: &mut Path<State>,
    ) -> Result<Score, Stop> {
        let len = input.len();
        let mut settle_at = window;
        // The cells are numbered in 32 bits.
        let max_bytes = options.max_trellis_bytes.min(u32::MAX.into());
        let mut checked_cells = (max_bytes as usize / Columns::CELL_BYTES).min(1 << 20);
        let prunes = options.prunes(input.weights.state_count());
        let absorbs = options.floor == Floor::Absorb;
        let has_hits = absorbs && input.certain_hits() > 0;
        self.stepper.reset(input);
        self.bridges.reset(len);
        path.clear();
        path.states.resize(len, State::default());
        for position in 0..len {
            let needs_bridge = !self.stepper.step(layout, input, position);
            if needs_bridge {
                self.bridge(layout, input, options, FarSide::Column(position), path)?;
            } else if has_hits && input.is_blank(position) {
                // The step has left this hit out, to be counted apart.
                self.stepper.rescore(|_, score| score + MIN_FLOAT);
            }
            if position == settle_at {
                self.settle(layout, input, options, position, &mut path.states)?;
                settle_at += window;
            }
            if prunes && position + 1 < len {
                // A state that cannot go on must not crowd out one that can.
                if needs_bridge || layout.leads_to_dead_ends {
                    self.stepper.rescore(|state, score| {
                        if input.weights.has_successor(state) { score } else { IMPOSSIBLE }
                    });
                }
                dispatch!(level, simd => self.pruner.prune(simd, &mut self.stepper, options));
            }
            if self.stepper.columns.cells() > checked_cells {
                let bytes = (self.stepper.columns.cells() * Columns::CELL_BYTES) as u64;
                if bytes > max_bytes || !options.allows_trellis(bytes) {
                    return Err(Stop::GaveUp);
                }
                checked_cells += checked_cells / 4;
            }
        }

        let cell = match self.stepper.columns.best_ending(len - 1, input.end) {
            Some((cell, _)) => cell,
            None => {
                self.bridge(layout, input, options, FarSide::End, path)?;
                self.stepper.columns.span(len - 1).start
            }
        };
        self.trace(layout, input, options, (len - 1, cell), &mut path.states)?;
        // A column that has absorbed a hit has lost the finite part of its scores.
        if has_hits || absorbs && !self.bridges.built.is_empty() {
            return Ok(input.score_of(&path.states));
        }
        let hits = input.certain_hits() + self.bridges.built.last().map_or(0, |bridge| bridge.hits);
        Ok(Score { hits, finite: self.stepper.columns.score(cell) }
            .plus(input.end[path.states[len - 1].index()]))
    }

    #[cold]
    fn bridge(
        &mut self,
        layout: &Layout,
        input: &BoundInput,
        options: &SearchOptions,
        far_side: FarSide,
        path: &mut Path<State>,
    ) -> Result<(), Stop> {
        let Self { stepper, bridges, .. } = self;
        let crossing = Crossing { columns: &stepper.columns, input, options, far_side };
        bridges
            .build(crossing, &mut path.ignored_allowed)
            .map_err(|failure| failure.map_or(Stop::GaveUp, Stop::NoPath))?;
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
    ) -> Result<(), Stop> {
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
    ) -> Result<(), Stop> {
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
        if first > 0 && states[first] != settled { Err(Stop::SettledTooSoon) } else { Ok(()) }
    }
}
