//! The posterior of each whole word.

use std::ops::Range;

use super::states::Roles;
use crate::dense::{Posteriors, State};

/// Sums over every path through `units` that reads as one word with the tag of `last`.
pub(super) fn word_posterior(
    posteriors: &Posteriors,
    roles: &Roles,
    units: Range<usize>,
    last: State,
) -> f64 {
    // For each state: its posterior, and the share of that in which the word has held so far.
    let mut held: Vec<(State, f64, f64)> = Vec::new();
    for position in units.clone() {
        let before = (position == units.start && position > 0)
            .then(|| posteriors.distribution(position - 1));
        let hold = |(state, gamma): (State, f64)| {
            let arriving = |from| posteriors.transition(position - 1, from, state);
            let mass: f64 = match &before {
                _ if position == 0 => gamma,
                Some(_) if roles.label(state).opens() => gamma,
                Some(before) => {
                    before.iter().filter(|e| roles.divides(e.0, state)).map(|e| arriving(e.0)).sum()
                }
                None => held
                    .iter()
                    .filter(|e| !roles.divides(e.0, state))
                    .map(|e| arriving(e.0) * e.2)
                    .sum(),
            };
            (mass > 0.0).then_some((state, gamma, mass / gamma))
        };
        held = posteriors.distribution(position).into_iter().filter_map(hold).collect();
    }
    let after = posteriors.distribution(units.end);
    let closing = |&(state, gamma, share): &(State, f64, f64)| {
        if after.is_empty() || roles.label(state).closes() {
            return gamma * share;
        }
        let next = after.iter().filter(|next| roles.divides(state, next.0));
        share * next.map(|next| posteriors.transition(units.end - 1, state, next.0)).sum::<f64>()
    };
    let same_tag = held.iter().filter(|entry| roles.tag(entry.0) == roles.tag(last));
    same_tag.map(closing).fold(0.0, |total, mass| total + mass).min(1.0)
}
