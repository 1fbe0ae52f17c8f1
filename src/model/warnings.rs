//! What is legal in a model, but may not be what its author meant.

use std::fmt;

use super::{Label, Model};
use crate::dense::State;
use crate::score::{IMPOSSIBLE, SUM_SLACK, Scale, Score};

/// One of [`Model::warnings`]. It displays as a sentence for people, whose wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    text: String,
    is_about_sums: bool,
}

impl Warning {
    /// Whether the warning is only that weights do not sum to 1, which is fine for unnormalised scores.
    pub fn is_about_sums(&self) -> bool {
        self.is_about_sums
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl<S: Label, O: Label> Model<S, O> {
    /// What is legal but may be a mistake: rows that do not sum to 1, and states that lead nowhere
    /// or cannot be reached. A table whose logs are all 0 or `-inf` only says what is allowed, so it
    /// need not sum to 1, and what it lists as impossible is taken as meant. So is a row that is listed empty.
    pub fn warnings(&self) -> Vec<Warning> {
        let (hmm, count) = (&*self.hmm, self.states.len());
        let tables = hmm.tables();
        let mut emitted = vec![None; count];
        let mut is_reached: Vec<bool> = hmm.states().map(|s| hmm.start(s).is_possible()).collect();
        let probability = |value: f64| tables.scale.log_weight(value).exp();
        let weights = &hmm.weights;
        for (from, row) in hmm.states().zip(weights.transitions.iter()) {
            let possible = row.iter().filter(|entry| entry.1 != IMPOSSIBLE);
            possible.for_each(|&(to, _)| is_reached[to.index()] |= to != from);
        }
        let factors = weights.backoff.iter().flat_map(|backoff| &backoff.to);
        for (is_reached, &factor) in is_reached.iter_mut().zip(factors) {
            *is_reached |= factor != IMPOSSIBLE;
        }
        let sum_of = |(state, sum): (State, Score)| {
            sum.is_possible()
                .then(|| if weights.shares_with_end(state, sum.prob()) { 1.0 } else { sum.prob() })
        };
        let moves = Vec::from_iter(hmm.states().zip(weights.row_sums()).map(sum_of));
        for (state, row) in tables.emission.iter().filter(|(_, row)| !row.is_empty()) {
            emitted[state.index()] = Some(row.iter().map(|entry| probability(entry.1)).sum());
        }

        let start: f64 = tables.start.iter().map(|entry| probability(entry.1)).sum();
        let is_flag =
            |weight: f64| tables.scale == Scale::Log && (weight == 0.0 || weight == IMPOSSIBLE);
        let start_is_mask = tables.start.iter().all(|entry| is_flag(entry.1));
        let moves_are_mask =
            tables.transition.iter().flat_map(|row| &row.1).all(|entry| is_flag(entry.1));
        let emissions_are_mask =
            tables.emission.iter().flat_map(|row| &row.1).all(|entry| is_flag(entry.1));
        let mut has_row = Vec::from_iter(moves.iter().map(Option::is_some));
        for (from, row) in tables.transition.iter().filter(|row| moves_are_mask || row.1.is_empty())
        {
            has_row[from.index()] = true;
            row.iter().for_each(|(to, _)| is_reached[to.index()] |= to != from);
        }
        let mut has_emissions = vec![false; count];
        tables.emission.iter().for_each(|(state, _)| has_emissions[state.index()] = true);
        // A model without any emissions is for decoding scores that come from elsewhere.
        let emits = emitted.iter().any(Option::is_some);

        let sums = [
            (!is_one(start) && !start_is_mask).then(|| format!("start sums to {start:.4}, not 1")),
            self.odd_sums("transition", &moves)
                .filter(|_| !moves_are_mask || tables.backoff.is_some()),
            self.odd_sums("emission", &emitted).filter(|_| !emissions_are_mask),
        ];
        let states = [
            self.states_that("have no transitions, and can only be last", |at| !has_row[at]),
            self.states_that("list no emissions", |at| emits && !has_emissions[at]),
            self.states_that("can neither start nor be moved to", |at| !is_reached[at]),
        ];
        let sums = sums.into_iter().flatten().map(|text| Warning { text, is_about_sums: true });
        let states =
            states.into_iter().flatten().map(|text| Warning { text, is_about_sums: false });
        sums.chain(states).collect()
    }

    fn odd_sums(&self, table: &str, sums: &[Option<f64>]) -> Option<String> {
        let sums = sums.iter().enumerate().filter_map(|(at, sum)| Some((at, (*sum)?)));
        let odd = sums.filter(|row| !is_one(row.1));
        let (at, sum) =
            odd.clone().max_by(|a, b| (a.1 - 1.0).abs().total_cmp(&(b.1 - 1.0).abs()))?;
        let (count, state) = (odd.count(), self.states.of_state(State::new(at)));
        Some(format!(
            "{table} rows that do not sum to 1: {count} (that of {state:?} sums to {sum:.4})"
        ))
    }

    fn states_that(&self, what: &str, applies: impl Fn(usize) -> bool) -> Option<String> {
        let mut states = self.states().enumerate().filter(|&(at, _)| applies(at));
        let (_, first) = states.next()?;
        Some(format!("states that {what}: {} (the first is {first:?})", 1 + states.count()))
    }
}

fn is_one(sum: f64) -> bool {
    (sum - 1.0).abs() <= SUM_SLACK
}
