//! A sparse model's tables as plain probabilities, scaled so that a column's mass never grows.

use std::ops::Range;

use super::layout::{Row, move_scale, probability};
use crate::dense::tables::index::{Entry, State, lookup};
use crate::dense::tables::rows::Rows;
use crate::dense::tables::weights::Weights;
use crate::score::{IMPOSSIBLE, MIN_FLOAT};

/// A row is written out in full if it has at least one entry for this many states.
const WIDE_ONE_IN: usize = 8;

pub(crate) struct Layout {
    pub start: Row,
    /// The log of what every transition was divided by.
    pub move_scale: f64,
    /// By source state: where its row is in `wide`, or an empty range.
    wide_rows: Vec<Range<usize>>,
    wide: Vec<f64>,
    /// By source state: its transitions, unless they are in `wide`.
    pub narrow: Rows<Entry>,
    /// By symbol, as the model's candidates are: their weights as shares of the largest.
    pub emissions: Rows<Entry>,
    /// By symbol: the log of that largest weight.
    pub emission_scales: Vec<f64>,
}

impl Layout {
    pub fn new(weights: &Weights) -> Self {
        let (states, move_scale) = (weights.state_count(), move_scale(weights));
        let (mut wide_rows, mut wide, mut narrow) = (Vec::new(), Vec::new(), Rows::default());
        for row in weights.moves.iter() {
            let moves = row.iter().filter(|entry| entry.1 > MIN_FLOAT);
            let moves = moves.map(|&(to, weight)| (to, probability(weight - move_scale)));
            let start = wide.len();
            if row.len() > 2 && row.len() * WIDE_ONE_IN >= states {
                wide.resize(start + states, 0.0);
                moves.for_each(|(to, weight)| wide[start + to.index()] = weight);
                narrow.push([]);
            } else {
                narrow.push(moves);
            }
            wide_rows.push(start..wide.len());
        }
        let mut emissions = Rows::default();
        let scale = |candidates: &[Entry]| to_shares(emissions.push(candidates.iter().copied()));
        let emission_scales = weights.candidates().rows().map(scale).collect();
        Self {
            start: Row::new(&weights.start),
            move_scale,
            wide_rows,
            wide,
            narrow,
            emissions,
            emission_scales,
        }
    }

    /// The weight of moving from `from` to each state, or nothing if that row is narrow.
    #[inline]
    pub fn wide_row(&self, from: State) -> &[f64] {
        &self.wide[self.wide_rows[from.index()].clone()]
    }

    #[inline]
    pub fn transition(&self, from: State, to: State) -> f64 {
        let wide = self.wide_row(from).get(to.index()).copied();
        wide.or_else(|| lookup(self.narrow.row(from.index()), to)).unwrap_or(0.0)
    }
}

/// Turns log weights into shares of the largest, whose log it returns.
pub(super) fn to_shares(entries: &mut [Entry]) -> f64 {
    let largest = entries.iter().map(|entry| entry.1).fold(IMPOSSIBLE, f64::max);
    entries.iter_mut().for_each(|entry| entry.1 = probability(entry.1 - largest));
    largest
}
