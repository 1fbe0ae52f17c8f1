//! The sparse step: each candidate of a position pulls the best offer from the column before.
//!
//! The newest column is also kept by state, so that reading a source's score is one load. A state
//! with two sources at most reads just those. A state with more takes offers from the live hubs
//! alone, since every one of its sources is a hub, and a dead one offers nothing.

use super::backoff;
use super::columns::Columns;
use super::layout::Layout;
use super::plan::{self, Output, Plan};
use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::{Entry, State, lookup};
use crate::dense::tables::rows::PREFETCH_POSITIONS;
use crate::dense::viterbi::kernel::above_floor;
use crate::score::{IMPOSSIBLE, larger};

/// Adds to [`Columns`], one position at a time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stepper {
    pub columns: Columns,
    newest: DenseColumn,
    /// The buffer for the next column. All its scores are impossible between steps.
    spare: DenseColumn,
    candidates: Vec<Entry>,
    /// The live cells of a column, for a step that backs off.
    live: Vec<Entry>,
}

/// One column, in the forms in which the next reads it.
#[derive(Clone, Debug, Default)]
struct DenseColumn {
    /// By state. A state that the column lacks is impossible.
    scores: Vec<f64>,
    /// The first `hub_count` are the column's live hubs.
    hubs: Vec<u16>,
    hub_count: usize,
    best: f64,
}

impl Stepper {
    /// Makes every column of an input that is not empty, if it has a path that is clear of the floor.
    pub fn fill(&mut self, layout: &Layout, input: &BoundInput) -> Option<Columns> {
        self.reset(input);
        (0..input.len())
            .try_for_each(|position| self.step(layout, input, position).then_some(()))?;
        self.columns.best_ending(input.len() - 1, input.end)?;
        // Copying a short trellis is quicker than growing new buffers.
        if self.columns.cells() < 4096 {
            return Some(self.columns.trimmed());
        }
        self.clear_newest();
        Some(std::mem::take(&mut self.columns))
    }

    pub(super) fn reset(&mut self, input: &BoundInput) {
        self.clear_newest();
        self.columns.clear();
        let count = input.weights.state_count();
        for dense in [&mut self.newest, &mut self.spare] {
            dense.scores.resize(count.max(plan::STATES), IMPOSSIBLE);
            dense.hubs.resize(count.max(plan::STATES), 0);
        }
    }

    /// Adds the column at `position`, and says whether any path reaches it.
    #[inline(always)]
    pub(super) fn step(&mut self, layout: &Layout, input: &BoundInput, position: usize) -> bool {
        let Self { columns, newest, spare, candidates, live } = self;
        let before = columns.cells();
        let plan = layout.plan.as_ref().filter(|_| input.extras.is_none());
        if let Some(plan) = plan.filter(|_| position.is_multiple_of(PREFETCH_POSITIONS)) {
            plan.prefetch(
                (position..input.len().min(position + PREFETCH_POSITIONS))
                    .map(|at| input.table_row(at)),
            );
        }
        let is_live = match plan {
            Some(plan) => {
                let before = (position > 0).then_some(&*newest);
                step_by_plan(plan, columns, before, spare, input.table_row(position)) == Some(true)
            }
            None if position == 0 => {
                let start = |state: State| above_floor(input.weights.start[state.index()]);
                push(layout, columns, spare, input.candidates(0, candidates), start)
            }
            None => {
                let candidates = input.candidates(position, candidates);
                match &layout.backoff {
                    Some(backoff) => {
                        back_off(layout, backoff, columns, live, newest, spare, candidates)
                    }
                    None => step_from(layout, columns, newest, spare, candidates),
                }
            }
        };
        // Clears the column before, whose buffer is the next spare.
        if position > 0 {
            let older = &columns.states[columns.span(position - 1).start..before];
            match <&mut [f64; plan::STATES]>::try_from(&mut newest.scores[..]) {
                Ok(few) => {
                    older.iter().for_each(|&state| few[usize::from(state as u8)] = IMPOSSIBLE)
                }
                Err(_) => {
                    older.iter().for_each(|&state| newest.scores[usize::from(state)] = IMPOSSIBLE)
                }
            }
        }
        std::mem::swap(newest, spare);
        is_live
    }

    /// The best score in the newest column.
    pub(super) fn best(&self) -> f64 {
        self.newest.best
    }

    /// Gives each cell of the newest column a new score, from its state and its old one.
    pub(super) fn rescore(&mut self, score_of: impl Fn(State, f64) -> f64) {
        let (states, scores) = self.columns.newest();
        self.newest.best = IMPOSSIBLE;
        for (&state, score) in states.iter().zip(scores) {
            *score = score_of(State::unpack(state), *score);
            self.newest.scores[usize::from(state)] = *score;
            self.newest.best = larger(self.newest.best, *score);
        }
    }

    /// Makes the cells at these indices in the newest column impossible. Its best must not be one.
    #[inline(always)]
    pub(super) fn discard(&mut self, cells: impl Iterator<Item = usize>) {
        let (states, scores) = self.columns.newest();
        let by_state = &mut self.newest.scores[..];
        for cell in cells {
            scores[cell] = IMPOSSIBLE;
            by_state[usize::from(states[cell])] = IMPOSSIBLE;
        }
    }

    /// Replaces the newest column with these states and scores.
    pub(super) fn replace_newest(&mut self, layout: &Layout, cells: &[Entry]) {
        self.clear_newest();
        self.columns.bounds.pop();
        push(layout, &mut self.columns, &mut self.newest, cells, |_| 0.0);
    }

    fn clear_newest(&mut self) {
        if let [.., start, end] = self.columns.bounds[..] {
            let states = &self.columns.states[start as usize..end as usize];
            states.iter().for_each(|&state| self.newest.scores[usize::from(state)] = IMPOSSIBLE);
        }
    }
}

/// Adds a column by `plan`, and says whether any path reaches it. It is never `None`, since
/// [`Stepper::reset`] makes the buffers long enough.
#[inline(always)]
fn step_by_plan(
    plan: &Plan,
    columns: &mut Columns,
    before: Option<&DenseColumn>,
    next: &mut DenseColumn,
    symbol: usize,
) -> Option<bool> {
    let (states, scores) = columns.room(plan::STATES);
    let output = Output {
        states: states.first_chunk_mut()?,
        scores: scores.first_chunk_mut()?,
        by_state: next.scores.first_chunk_mut()?,
        hubs: next.hubs.first_chunk_mut()?,
    };
    let before = match before {
        Some(before) => Some((before.scores.first_chunk()?, &before.hubs[..before.hub_count])),
        None => None,
    };
    let (len, hub_count, best) = plan.step(symbol, before, output);
    next.hub_count = hub_count;
    next.best = best;
    columns.end_column(len);
    Some(best > IMPOSSIBLE)
}

/// Adds the column after `before` without a plan, and says whether any path reaches it. Kept out
/// of line, its loop has the registers to itself.
#[inline(never)]
fn step_from(
    layout: &Layout,
    columns: &mut Columns,
    before: &DenseColumn,
    next: &mut DenseColumn,
    candidates: &[Entry],
) -> bool {
    let scores = &before.scores[..];
    let hubs = &before.hubs[..before.hub_count];
    push(
        layout,
        columns,
        next,
        candidates,
        #[inline(always)]
        |state| {
            let target = &layout.targets[state.index()];
            if !target.has_many_sources {
                let offer =
                    |at: usize| scores[usize::from(target.sources[at])] + target.weights[at];
                return larger(offer(0), offer(1));
            }
            match layout.incoming.wide(state) {
                [] => best_of_list(layout.incoming.narrow(state), scores, hubs),
                row => hubs
                    .iter()
                    .map(|&hub| scores[usize::from(hub)] + row[usize::from(hub)])
                    .fold(IMPOSSIBLE, larger),
            }
        },
    )
}

/// [`step_from`] for a model that backs off. `live` is a buffer.
#[inline(never)]
fn back_off(
    layout: &Layout,
    backoff: &backoff::Layout,
    columns: &mut Columns,
    live: &mut Vec<Entry>,
    before: &DenseColumn,
    next: &mut DenseColumn,
    candidates: &[Entry],
) -> bool {
    let (states, scores) = columns.newest();
    backoff.rank(
        states.iter().zip(&*scores).map(|(&state, &score)| (State::unpack(state), score)),
        live,
    );
    push(
        layout,
        columns,
        next,
        candidates,
        #[inline(always)]
        |state| backoff.arrival(state, live, &before.scores),
    )
}

/// The best offer from `sources`. It walks the live hubs instead if they are far fewer.
#[inline(never)]
fn best_of_list(sources: &[Entry], scores: &[f64], hubs: &[u16]) -> f64 {
    if sources.len() > 8 * hubs.len() {
        let offers = hubs.iter().filter_map(|&hub| {
            Some(scores[usize::from(hub)] + lookup(sources, State::unpack(hub))?)
        });
        return offers.fold(IMPOSSIBLE, larger);
    }
    sources.iter().map(|&(source, weight)| scores[source.index()] + weight).fold(IMPOSSIBLE, larger)
}

/// Adds a column and writes it by state into `dense`, which is clear. Says whether any of it is live.
#[inline(always)]
fn push(
    layout: &Layout,
    columns: &mut Columns,
    dense: &mut DenseColumn,
    candidates: &[Entry],
    arrival: impl Fn(State) -> f64,
) -> bool {
    let targets = &layout.targets[..];
    let scores = &mut dense.scores[..targets.len()];
    let hubs = &mut dense.hubs[..targets.len()];
    let mut hub_count = 0;
    let mut best = IMPOSSIBLE;
    let (states, cells) = columns.room(candidates.len());
    for ((packed, cell), &(state, emission)) in states.iter_mut().zip(cells).zip(candidates) {
        let score = arrival(state) + emission;
        (*packed, *cell, scores[state.index()], best) =
            (state.packed(), score, score, larger(best, score));
        if targets[state.index()].is_hub & (score > IMPOSSIBLE) {
            hubs[hub_count] = state.packed();
            hub_count += 1;
        }
    }
    columns.end_column(candidates.len());
    dense.hub_count = hub_count;
    dense.best = best;
    best > IMPOSSIBLE
}
