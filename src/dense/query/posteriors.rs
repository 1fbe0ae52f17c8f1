//! State and transition posteriors, and decoding by them.

use std::fmt;

use fearless_simd::{Level, Simd};

use super::layouts::Layouts;
use crate::dense::exact::trellis::Trellis;
use crate::dense::input::bound::{BoundInput, Cells};
use crate::dense::scaled::backward::{Backward, Visitor};
use crate::dense::scaled::forward::Forward;
use crate::dense::scaled::layout::{FEW_STATES, Layout};
use crate::dense::scaled::sparse;
use crate::dense::tables::index::State;
use crate::dense::tables::matrix::{Matrix, padded};
use crate::dense::tables::weights::Weights;
use crate::score::Score;
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

/// Posterior probabilities: the integer form of [`Posteriors`](crate::Posteriors).
#[derive(Clone, Debug)]
pub struct Posteriors<'m> {
    weights: &'m Weights,
    len: usize,
    likelihood: Score,
    tables: Tables<'m>,
}

#[derive(Clone)]
enum Tables<'m> {
    Scaled(ScaledTables<'m>),
    Sparse(&'m sparse::Layout, sparse::Table),
    Logs(Trellis<'m>),
}

impl fmt::Debug for Tables<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tables").finish_non_exhaustive()
    }
}

/// A padded column for each position.
#[derive(Clone, Debug)]
struct ScaledTables<'m> {
    transitions: &'m Matrix,
    alpha: Vec<f64>,
    gamma: Vec<f64>,
    onward: Vec<f64>,
}

impl Visitor for ScaledTables<'_> {
    #[inline(always)]
    fn states(&mut self, position: usize, alpha: &[f64], beta: &[f64]) {
        let gamma = &mut self.gamma[position * beta.len()..][..beta.len()];
        for ((gamma, alpha), beta) in gamma.iter_mut().zip(alpha).zip(beta) {
            *gamma = (alpha * beta).min(1.0);
        }
    }

    #[inline(always)]
    fn transitions<S: Simd>(&mut self, _: S, position: usize, _: &[f64], onward: &[f64]) {
        self.onward[position * onward.len()..][..onward.len()].copy_from_slice(onward);
    }
}

/// Refuses an input whose posteriors are sure not to fit, before any pass over it.
pub(crate) fn check_memory(
    input: &BoundInput,
    options: &SearchOptions,
) -> Result<(), SearchFailure> {
    input.check_memory(&options.without_pruning(), size_of::<sparse::Cell>(), Cells::Survivors)
}

/// The buffers of the scaled passes.
#[derive(Clone, Debug, Default)]
pub(crate) struct ForwardBackward {
    forward: Forward,
    backward: Backward,
    sparse: sparse::Buffers,
    /// Tables to fill, if some have been given back.
    spare_columns: [Vec<f64>; 2],
    spare_table: sparse::Table,
}

impl ForwardBackward {
    pub fn posteriors<'m>(
        &mut self,
        level: Level,
        weights: &'m Weights,
        layouts: &'m Layouts,
        input: &BoundInput,
        options: &SearchOptions,
    ) -> Result<Posteriors<'m>, SearchFailure> {
        check_memory(input, options)?;
        let states = weights.state_count();
        let dense_bytes = (3 * input.len() * padded(states) * size_of::<f64>()) as u64;
        let is_dense =
            (states <= FEW_STATES || input.fills_columns()) && options.allows_trellis(dense_bytes);
        let scaled = if options.prunes(states) {
            None
        } else if let Some(layout) = is_dense.then(|| layouts.scaled(weights, options)).flatten() {
            self.run(level, layout, input)
        } else {
            let layout = layouts.scaled_sparse(weights);
            let mut table = std::mem::take(&mut self.spare_table);
            let likelihood = self.sparse.run(layout, input, &mut table);
            likelihood.map(|likelihood| (likelihood, Tables::Sparse(layout, table)))
        };
        let (likelihood, tables) = match scaled {
            Some(scaled) => scaled,
            None => {
                let trellis = Trellis::new(weights, input, options)?;
                (trellis.forward_likelihood(), Tables::Logs(trellis))
            }
        };
        Ok(Posteriors { weights, len: input.len(), likelihood, tables })
    }

    pub fn recycle(&mut self, posteriors: Posteriors) {
        match posteriors.tables {
            Tables::Scaled(ScaledTables { alpha, gamma, onward, .. }) => {
                (self.forward.table, self.spare_columns) = (alpha, [gamma, onward])
            }
            Tables::Sparse(_, table) => self.spare_table = table,
            Tables::Logs(_) => {}
        }
    }

    fn run<'m>(
        &mut self,
        level: Level,
        layout: &'m Layout,
        input: &BoundInput,
    ) -> Option<(Score, Tables<'m>)> {
        let likelihood = self.forward.fill_table(level, layout, input)?;
        let [gamma, onward] = std::mem::take(&mut self.spare_columns).map(|mut column| {
            column.resize(self.forward.table.len(), 0.0);
            column
        });
        let mut tables =
            ScaledTables { transitions: &layout.outgoing, alpha: Vec::new(), gamma, onward };
        self.backward.run(level, layout, input, &self.forward, &mut tables);
        tables.alpha = std::mem::take(&mut self.forward.table);
        Some((likelihood, Tables::Scaled(tables)))
    }
}

impl Posteriors<'_> {
    /// If false, the paths that count touch the floor only at symbols of which the model says nothing.
    #[allow(dead_code, reason = "for backends; see text/internals.rs")]
    pub(crate) fn may_touch_the_floor(&self) -> bool {
        matches!(self.tables, Tables::Logs(_))
    }

    /// The likeliest state at each position on its own.
    pub(crate) fn likeliest_states(&self) -> Vec<State> {
        let likeliest = |at| self.distribution(at).into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
        (0..self.len).filter_map(likeliest).map(|(state, _)| state).collect()
    }

    /// How many positions there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the input was empty.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The probability of the input over all paths.
    pub fn likelihood(&self) -> Score {
        self.likelihood
    }

    /// The probability of `state` at `position`. Out of range, it is 0.
    pub fn state(&self, position: usize, state: State) -> f64 {
        match &self.tables {
            Tables::Scaled(tables) => {
                self.offset(position, state).map_or(0.0, |at| tables.gamma[at])
            }
            Tables::Sparse(_, table) => (position < self.len)
                .then(|| table.cell(position, state))
                .flatten()
                .map_or(0.0, |cell| cell.gamma),
            Tables::Logs(trellis) => {
                trellis.nodes.find(position, state).map_or(0.0, |node| trellis.gamma(node))
            }
        }
    }

    /// The states that have any probability at `position`, in state order.
    pub fn distribution(&self, position: usize) -> Vec<(State, f64)> {
        let is_likely = |entry: &(State, f64)| entry.1 > 0.0;
        match &self.tables {
            Tables::Scaled(_) => {
                let states = self.weights.states();
                states.map(|state| (state, self.state(position, state))).filter(is_likely).collect()
            }
            Tables::Sparse(..) if position >= self.len => Vec::new(),
            Tables::Sparse(_, table) => table
                .column(position)
                .iter()
                .map(|cell| (cell.state, cell.gamma))
                .filter(is_likely)
                .collect(),
            Tables::Logs(trellis) => trellis
                .column(position)
                .map(|cell| (cell.state, cell.gamma))
                .filter(is_likely)
                .collect(),
        }
    }

    /// The probability of `from` at `position` and `to` at the next.
    pub fn transition(&self, position: usize, from: State, to: State) -> f64 {
        let next = position.saturating_add(1);
        let posterior = match &self.tables {
            Tables::Scaled(tables) => {
                self.offset(position, from).zip(self.offset(next, to)).map(|(i, j)| {
                    (tables.alpha[i]
                        * tables.transitions.get(from.index(), to.index())
                        * tables.onward[j])
                        .min(1.0)
                })
            }
            Tables::Sparse(..) if next >= self.len => None,
            Tables::Sparse(layout, table) => {
                let cells = table.cell(position, from).zip(table.cell(next, to));
                cells.map(|(i, j)| (i.alpha * layout.transition(from, to) * j.onward).min(1.0))
            }
            Tables::Logs(trellis) => {
                let nodes = trellis.nodes.find(position, from).zip(trellis.nodes.find(next, to));
                nodes.map(|(i, j)| trellis.xi(next, i, j, self.weights.transition(from, to)))
            }
        };
        posterior.unwrap_or(0.0)
    }

    /// The probability that the path runs through `states`, the first of them at `position`.
    pub fn span(&self, position: usize, states: &[State]) -> f64 {
        let Some(&first) = states.first() else { return 1.0 };
        // Each step multiplies by the posterior of its transition, over that of the state that it leaves.
        let along = |(probability, here): (f64, f64), (joint, next): (f64, f64)| {
            (if here > 0.0 { probability * (joint / here).min(1.0) } else { 0.0 }, next)
        };
        let mut steps = (position.saturating_add(1)..usize::MAX).zip(states.windows(2));
        match &self.tables {
            _ if position.saturating_add(states.len()) > self.len
                || !states.iter().all(|&state| self.weights.has(state)) =>
            {
                0.0
            }
            Tables::Scaled(tables) => {
                let at = |position: usize, state: State| {
                    position * tables.transitions.width() + state.index()
                };
                let step = |(next, pair): (usize, &[State])| {
                    let from = at(next - 1, pair[0]);
                    let to = at(next, pair[1]);
                    let weight = tables.transitions.get(pair[0].index(), pair[1].index());
                    ((tables.alpha[from] * weight * tables.onward[to]).min(1.0), tables.gamma[to])
                };
                let start = tables.gamma[at(position, first)];
                steps.map(step).fold((start, start), along).0
            }
            Tables::Sparse(layout, table) => {
                let step = |(from, so_far): (&sparse::Cell, (f64, f64)),
                            (next, pair): (usize, &[State])| {
                    let to = table.cell(next, pair[1])?;
                    let joint =
                        (from.alpha * layout.transition(pair[0], pair[1]) * to.onward).min(1.0);
                    Some((to, along(so_far, (joint, to.gamma))))
                };
                let start =
                    table.cell(position, first).map(|cell| (cell, (cell.gamma, cell.gamma)));
                start
                    .and_then(|start| steps.try_fold(start, step))
                    .map_or(0.0, |(_, so_far)| so_far.0)
            }
            Tables::Logs(_) => {
                let step = |(next, pair): (usize, &[State])| {
                    (self.transition(next - 1, pair[0], pair[1]), self.state(next, pair[1]))
                };
                let start = self.state(position, first);
                steps.map(step).fold((start, start), along).0
            }
        }
    }

    fn offset(&self, position: usize, state: State) -> Option<usize> {
        let is_inside = position < self.len && self.weights.has(state);
        is_inside.then(|| position * padded(self.weights.state_count()) + state.index())
    }
}
