//! Forward and backward over lists of the live states, for inputs where most states are not.

use std::ops::Range;

use super::backoff;
use super::layout::{RESCALE_BELOW, Row, SMALLEST, TRUSTED, probability, transition_scale};
use crate::bits::for_each_where;
use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::{Entry, State, locate};
use crate::dense::tables::rows::{PREFETCH_POSITIONS, Rows, SplitRows, prefetch};
use crate::dense::tables::weights::{TransitionsBy, Weights};
use crate::score::{IMPOSSIBLE, MIN_FLOAT, Score, larger};

/// A model's tables as scaled probabilities, in sparse rows.
pub(crate) struct Layout {
    pub start: Row,
    /// The log of what every transition was divided by.
    pub transition_scale: f64,
    /// By source state. They are empty if `backoff` holds them.
    pub transitions: SplitRows,
    pub(super) backoff: Option<backoff::Layout>,
    /// By state: whether it is in one of the wide rows.
    pub is_reached_widely: Vec<bool>,
    /// By symbol, as the model's candidates are: their weights as ratios to the largest.
    pub emissions: Rows<Entry>,
    /// By symbol: the log of that largest weight.
    pub emission_scales: Vec<f64>,
}

impl Layout {
    pub fn new(weights: &Weights) -> Self {
        let log_scale = transition_scale(weights);
        let backoff = weights
            .backoff
            .as_ref()
            .map(|factors| backoff::Layout::new(weights, factors, log_scale));
        let transitions = match backoff {
            Some(_) => Rows::default(),
            None => weights
                .transition_rows(TransitionsBy::Source, |weight| probability(weight - log_scale)),
        };
        let mut emissions = Rows::default();
        let scale =
            |candidates: &[Entry]| scale_to_largest(emissions.push(candidates.iter().copied()));
        let emission_scales = weights.candidates().rows().map(scale).collect();
        let split = SplitRows::new(&transitions, 0.0);
        let mut is_reached_widely = vec![false; transitions.len()];
        for (from, row) in weights.states().zip(transitions.iter()) {
            if !split.wide(from).is_empty() {
                row.iter().for_each(|entry| is_reached_widely[entry.0.index()] = true);
            }
        }
        Self {
            is_reached_widely,
            start: Row::new(&weights.start),
            transition_scale: backoff.as_ref().map_or(log_scale, |backoff| backoff.log_scale),
            backoff,
            transitions: split,
            emissions,
            emission_scales,
        }
    }

    #[inline]
    pub fn transition(&self, from: State, to: State) -> f64 {
        match &self.backoff {
            Some(backoff) => backoff.transition(from, to),
            None => self.transitions.get(from, to).unwrap_or(0.0),
        }
    }
}

/// Turns log weights into ratios to the largest, whose log it returns.
pub(super) fn scale_to_largest(entries: &mut [Entry]) -> f64 {
    let largest = entries.iter().map(|entry| entry.1).fold(IMPOSSIBLE, f64::max);
    entries.iter_mut().for_each(|entry| entry.1 = probability(entry.1 - largest));
    largest
}

/// A live state at one position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    pub state: State,
    pub alpha: f64,
    /// The state's posterior.
    pub gamma: f64,
    /// What a scaled transition into this cell, times its source's `alpha`, is multiplied by to
    /// give its posterior. Until the backward pass gets here, it holds the emission alone.
    pub onward: f64,
}

/// The live states of all positions, end to end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    cells: Vec<Cell>,
    /// Where each column starts, and last where the newest one ends.
    bounds: Vec<usize>,
}

impl Table {
    pub fn clear(&mut self) {
        self.cells.clear();
        self.bounds.clear();
        self.bounds.push(0);
    }

    fn newest(&self) -> Option<Range<usize>> {
        self.bounds.last_chunk().map(|&[start, end]| start..end)
    }

    /// Finishes the last column, and returns the log of the mass that ends in it.
    pub fn end(&mut self, end: &[f64]) -> Option<f64> {
        let Some(span) = self.newest() else { return Some(0.0) };
        let column = &mut self.cells[span];
        let log_weight =
            |cell: &Cell| Some(end[cell.state.index()]).filter(|&weight| weight > MIN_FLOAT);
        let largest = column.iter().filter_map(log_weight).fold(IMPOSSIBLE, f64::max);
        let weight =
            |cell: &Cell| log_weight(cell).map_or(0.0, |weight| probability(weight - largest));
        let mass: f64 = column.iter().map(|cell| cell.alpha * weight(cell)).sum();
        (mass >= TRUSTED).then(|| {
            column.iter_mut().for_each(|cell| cell.finish(weight(cell) / mass));
            mass.ln() + largest
        })
    }

    fn span(&self, position: usize) -> Range<usize> {
        self.bounds[position]..self.bounds[position + 1]
    }

    /// In state order.
    #[inline]
    pub fn column(&self, position: usize) -> &[Cell] {
        &self.cells[self.span(position)]
    }

    #[inline]
    pub fn cell(&self, position: usize, state: State) -> Option<&Cell> {
        let column = self.column(position);
        Some(&column[column.binary_search_by_key(&state, |cell| cell.state).ok()?])
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    candidates: Vec<Entry>,
    /// The mass that arrives at each candidate.
    arrivals: Vec<f64>,
    /// By state. It is all zeros between steps.
    by_state: Vec<f64>,
    /// The cells that a wide row may reach, each with its state.
    wide_cells: Vec<(usize, State)>,
    backoff: backoff::Buffers,
}

impl Buffers {
    /// Fills `table`, and gives the likelihood. `None` means that it gave up.
    pub fn run(&mut self, layout: &Layout, input: &BoundInput, table: &mut Table) -> Option<Score> {
        table.clear();
        self.by_state.resize(input.weights.state_count(), 0.0);
        let mut log_scale = 0.0;
        for position in 0..input.len() {
            log_scale += self.step_forward(layout, input, position, table)?;
        }
        log_scale += table.end(input.end)?;
        (0..input.len().saturating_sub(1))
            .rev()
            .for_each(|position| self.step_back(layout, position, table));
        Some(Score { hits: input.certain_hits(), finite: log_scale })
    }

    /// Takes the forward pass over one more piece of an input, and keeps only the last few columns.
    /// Returns the log of what their scale grew by.
    pub fn feed(&mut self, layout: &Layout, input: &BoundInput, table: &mut Table) -> Option<f64> {
        const CELLS_KEPT: usize = 1 << 10;
        self.by_state.resize(input.weights.state_count(), 0.0);
        (0..input.len()).try_fold(0.0, |log_scale, position| {
            if let Some(newest) = table.newest().filter(|newest| newest.start > CELLS_KEPT) {
                table.cells.drain(..newest.start);
                table.bounds.splice(1.., [newest.len()]);
            }
            Some(log_scale + self.step_forward(layout, input, position, table)?)
        })
    }

    /// Adds a column, and returns the log of what its scale grew by.
    fn step_forward(
        &mut self,
        layout: &Layout,
        input: &BoundInput,
        position: usize,
        table: &mut Table,
    ) -> Option<f64> {
        let Self { candidates, arrivals, by_state, wide_cells, backoff } = self;
        let (emissions, mut log_scale) = if input.extras.is_none() {
            if position.is_multiple_of(PREFETCH_POSITIONS) {
                let ahead = position..input.len().min(position + PREFETCH_POSITIONS);
                prefetch(ahead.map(|at| layout.emissions.row(input.table_row(at))), |entry| {
                    entry.0.index()
                });
            }
            let row = input.table_row(position);
            (layout.emissions.row(row), layout.emission_scales[row])
        } else {
            input.candidates(position, candidates);
            let log_scale = scale_to_largest(candidates);
            (&candidates[..], log_scale)
        };

        arrivals.clear();
        if let Some(before) = table.newest().map(|span| &table.cells[span]) {
            match &layout.backoff {
                Some(layout) => layout.arrive(
                    before.iter().map(|cell| (cell.state, cell.alpha)),
                    emissions,
                    arrivals,
                    backoff,
                ),
                None => arrive(layout, before, emissions, arrivals, by_state, wide_cells),
            }
            log_scale += layout.transition_scale;
        } else {
            arrivals.extend(emissions.iter().map(|entry| layout.start.weights[entry.0.index()]));
            log_scale += layout.start.log_scale;
        }

        let largest = arrivals.iter().fold(0.0, |largest, &mass| larger(mass, largest));
        let is_tiny = |mass: f64| (mass > 0.0) & (mass < TRUSTED);
        if largest == 0.0 || arrivals.iter().fold(false, |any, &mass| any | is_tiny(mass)) {
            return None;
        }
        let mut factor = 1.0;
        if largest < RESCALE_BELOW {
            factor = largest.recip();
            log_scale -= factor.ln();
        }
        for_each_where(
            arrivals.len(),
            |at| arrivals[at] > 0.0,
            |at| {
                let state = emissions[at].0;
                let onward = emissions[at].1 * factor;
                table.cells.push(Cell {
                    state,
                    alpha: (arrivals[at] * onward).max(SMALLEST),
                    gamma: 0.0,
                    onward,
                });
            },
        );
        table.bounds.push(table.cells.len());
        Some(log_scale)
    }

    fn step_back(&mut self, layout: &Layout, position: usize, table: &mut Table) {
        let span = table.span(position);
        let next = table.span(position + 1);
        let (column, next) = table.cells[span.start..next.end].split_at_mut(span.len());
        let Self { by_state, wide_cells, arrivals: betas, candidates, backoff } = self;
        if let Some(layout) = &layout.backoff {
            candidates.clear();
            candidates.extend(next.iter().map(|cell| (cell.state, cell.onward)));
            betas.clear();
            layout.depart(column.iter().map(|cell| cell.state), candidates, betas, backoff);
            return column.iter_mut().zip(&*betas).for_each(|(cell, &beta)| cell.finish(beta));
        }
        let transitions = &layout.transitions;
        next.iter().for_each(|to| by_state[to.state.index()] = to.onward);
        wide_cells.clear();
        for_each_where(
            next.len(),
            |at| layout.is_reached_widely[next[at].state.index()],
            |at| wide_cells.push((at, next[at].state)),
        );
        betas.clear();
        betas.extend(column.iter().map(|cell| {
            let [first, second] =
                transitions.pair(cell.state).entries().map(|(to, weight)| weight * by_state[to]);
            first + second
        }));
        for_each_where(
            column.len(),
            |at| transitions.pair(column[at].state).is_long,
            |at| {
                let from = column[at].state;
                betas[at] = match transitions.wide(from) {
                    [] => transitions
                        .narrow(from)
                        .iter()
                        .fold(0.0, |sum, &(to, weight)| sum + weight * by_state[to.index()]),
                    row => wide_cells
                        .iter()
                        .fold(0.0, |sum, &(at, to)| sum + row[to.index()] * next[at].onward),
                };
            },
        );
        column.iter_mut().zip(&*betas).for_each(|(cell, &beta)| cell.finish(beta));
        next.iter().for_each(|to| by_state[to.state.index()] = 0.0);
    }
}

/// Adds the mass that arrives at each of the candidates to the empty `arrivals`.
#[inline(never)]
fn arrive(
    layout: &Layout,
    before: &[Cell],
    candidates: &[Entry],
    arrivals: &mut Vec<f64>,
    by_state: &mut [f64],
    wide_cells: &mut Vec<(usize, State)>,
) {
    let transitions = &layout.transitions;
    for cell in before {
        transitions
            .pair(cell.state)
            .entries()
            .iter()
            .for_each(|&(to, weight)| by_state[to] += cell.alpha * weight);
    }
    arrivals.extend(candidates.iter().map(|entry| by_state[entry.0.index()]));
    wide_cells.clear();
    for_each_where(
        candidates.len(),
        |at| layout.is_reached_widely[candidates[at].0.index()],
        |at| wide_cells.push((at, candidates[at].0)),
    );
    let clear_pair = |at: usize| {
        let pair = transitions.pair(before[at].state);
        pair.entries().iter().for_each(|&(to, _)| by_state[to] = 0.0);
        pair.is_long
    };
    for_each_where(before.len(), clear_pair, |at| {
        let Cell { state, alpha, .. } = before[at];
        match transitions.wide(state) {
            [] => {
                let reached = transitions
                    .narrow(state)
                    .iter()
                    .filter_map(|&(to, weight)| Some((locate(candidates, to).ok()?, weight)));
                reached.for_each(|(at, weight)| arrivals[at] += alpha * weight);
            }
            row => wide_cells.iter().for_each(|&(at, to)| arrivals[at] += alpha * row[to.index()]),
        }
    });
}

impl Cell {
    fn finish(&mut self, beta: f64) {
        self.gamma = (self.alpha * beta).min(1.0);
        self.onward *= beta;
    }
}
