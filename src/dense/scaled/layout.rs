//! A model's tables as plain probabilities, scaled so that a column's mass never grows.

use std::borrow::Cow;

use crate::dense::tables::index::{Entry, State};
use crate::dense::tables::matrix::{Matrix, padded};
use crate::dense::tables::weights::Weights;
use crate::score::{IMPOSSIBLE, MIN_FLOAT};

/// The product of two of these is still a normal `f64`.
pub(crate) const SMALLEST: f64 = 1e-150;
/// A pass gives up if a state's mass is below this, where rounding up to `SMALLEST` could show.
pub(crate) const TRUSTED: f64 = 1e-125;
/// A column is scaled up when all of it is below this.
pub(crate) const RESCALE_BELOW: f64 = 1e-20;

/// With no more states, full columns are quicker than lists, however few states are live.
pub(crate) const FEW_STATES: usize = 8;

pub(crate) struct Layout {
    pub(crate) start: Row,
    end: Row,
    /// A row for each source state.
    pub outgoing: Matrix,
    /// A row for each target state.
    pub incoming: Matrix,
    /// The log of what every transition was divided by.
    pub transition_scale: f64,
    /// By symbol, if the emissions are dense enough for full rows: the rows and their log scales.
    pub emissions: Option<(Vec<f64>, Vec<f64>)>,
}

#[derive(Clone)]
pub(crate) struct Row {
    pub weights: Vec<f64>,
    pub log_scale: f64,
}

impl Row {
    pub fn new(log_weights: &[f64]) -> Self {
        let entries = (0..).map(State::new).zip(log_weights.iter().copied());
        let plain: Vec<_> = entries.filter(|entry| entry.1 > MIN_FLOAT).collect();
        let mut weights = vec![0.0; padded(log_weights.len())];
        Self { log_scale: scale_into(&plain, &mut weights), weights }
    }
}

impl Layout {
    pub fn new(weights: &Weights) -> Self {
        let states = weights.state_count();
        let width = padded(weights.state_count());
        let transition_scale = transition_scale(weights);
        let mut outgoing = Matrix::filled(states, width, 0.0);
        let mut incoming = Matrix::filled(states, width, 0.0);
        for (from, to, weight) in weights.transitions_above_floor() {
            let weight = probability(weight - transition_scale);
            outgoing.set(from, to, weight);
            incoming.set(to, from, weight);
        }
        let emissions = weights.candidates().are_dense.then(|| {
            let mut table = vec![0.0; (weights.symbol_count() + 1) * width];
            let rows = weights.candidates().rows().zip(table.chunks_mut(width));
            let log_scales = rows.map(|(candidates, row)| scale_into(candidates, row)).collect();
            (table, log_scales)
        });
        let start = Row::new(&weights.start);
        let end = Row::new(&weights.end);
        Self { start, end, outgoing, incoming, transition_scale, emissions }
    }

    /// How many numbers a column holds.
    pub fn width(&self) -> usize {
        self.outgoing.width()
    }

    /// The scaled form of `end`, which is nearly always the model's own.
    pub(crate) fn end(&self, weights: &Weights, end: &[f64]) -> Cow<'_, Row> {
        if std::ptr::eq(end, &weights.end[..]) || end == weights.end {
            Cow::Borrowed(&self.end)
        } else {
            Cow::Owned(Row::new(end))
        }
    }
}

/// The log of the largest sum of a row of transitions.
pub(crate) fn transition_scale(weights: &Weights) -> f64 {
    let row_sums = weights.row_sums().into_iter();
    row_sums.max().filter(|sum| sum.hits == 0).map_or(0.0, |sum| sum.finite)
}

pub(crate) fn probability(log_weight: f64) -> f64 {
    log_weight.exp().max(SMALLEST)
}

/// Writes log weights into a zeroed `row` as ratios to the largest, whose log it returns.
pub(crate) fn scale_into(entries: &[Entry], row: &mut [f64]) -> f64 {
    let largest = entries.iter().map(|entry| entry.1).fold(IMPOSSIBLE, f64::max);
    entries.iter().for_each(|&(state, weight)| row[state.index()] = probability(weight - largest));
    if entries.is_empty() { 0.0 } else { largest }
}
