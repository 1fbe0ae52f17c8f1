//! A sparse model's tables as plain probabilities, scaled so that a column's mass never grows.

use super::backoff;
use super::layout::{Row, probability, transition_scale};
use crate::dense::tables::index::{Entry, State};
use crate::dense::tables::rows::Rows;
use crate::dense::tables::split_rows::SplitRows;
use crate::dense::tables::weights::{TransitionsBy, Weights};
use crate::score::IMPOSSIBLE;

pub(crate) struct Layout {
    pub start: Row,
    /// The log of what every transition was divided by.
    pub transition_scale: f64,
    /// By source state. They are empty if `backoff` holds them.
    pub transitions: SplitRows,
    pub(super) backoff: Option<backoff::Layout>,
    /// By state: whether it is in one of the wide rows.
    pub is_reached_widely: Vec<bool>,
    /// By symbol, as the model's candidates are: their weights as shares of the largest.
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
        let scale = |candidates: &[Entry]| to_shares(emissions.push(candidates.iter().copied()));
        let emission_scales = weights.candidates().rows().map(scale).collect();
        let (split, mut is_reached_widely) =
            (SplitRows::new(&transitions, 0.0), vec![false; transitions.len()]);
        for from in
            (0..transitions.len()).map(State::new).filter(|&from| !split.wide(from).is_empty())
        {
            transitions
                .row(from.index())
                .iter()
                .for_each(|entry| is_reached_widely[entry.0.index()] = true);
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

/// Turns log weights into shares of the largest, whose log it returns.
pub(super) fn to_shares(entries: &mut [Entry]) -> f64 {
    let largest = entries.iter().map(|entry| entry.1).fold(IMPOSSIBLE, f64::max);
    entries.iter_mut().for_each(|entry| entry.1 = probability(entry.1 - largest));
    largest
}
