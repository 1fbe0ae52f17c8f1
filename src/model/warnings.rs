//! What is legal in a model, but may not be what its author meant.

use std::fmt;

use super::{Label, Model};
use crate::dense::State;
use crate::score::SUM_SLACK;

/// One of [`Model::warnings`]. It displays as a sentence for people, whose wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(String);

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl<S: Label, O: Label> Model<S, O> {
    /// What is legal but may be a mistake: rows that do not sum to 1, and states that lead nowhere
    /// or cannot be reached.
    pub fn warnings(&self) -> Vec<Warning> {
        let (hmm, count) = (&*self.hmm, self.states.len());
        let tables = hmm.tables();
        let (mut moves, mut emitted) = (vec![None; count], vec![None; count]);
        let mut is_reached: Vec<bool> = hmm.states().map(|s| hmm.start(s).is_possible()).collect();
        let probability = |value: f64| tables.scale.log_weight(value).exp();
        for (from, row) in &tables.transition {
            for &(to, value) in
                row.iter().filter(|entry| hmm.transition(*from, entry.0).is_possible())
            {
                *moves[from.index()].get_or_insert(0.0) += probability(value);
                is_reached[to.index()] |= to != *from;
            }
        }
        for (state, row) in tables.emission.iter().filter(|(_, row)| !row.is_empty()) {
            emitted[state.index()] = Some(row.iter().map(|entry| probability(entry.1)).sum());
        }
        for (sum, state) in moves.iter_mut().zip(hmm.states()) {
            if sum.is_some() && hmm.weights.sum_beside_end(state).is_some() {
                *sum = Some(1.0);
            }
        }

        let start: f64 = tables.start.iter().map(|entry| probability(entry.1)).sum();
        let warnings = [
            (!is_one(start)).then(|| format!("start sums to {start:.4}, not 1")),
            self.odd_sums("transition", &moves),
            self.odd_sums("emission", &emitted),
            self.states_that("have no transitions, and can only be last", |at| moves[at].is_none()),
            self.states_that("list no emissions", |at| emitted[at].is_none()),
            self.states_that("can neither start nor be moved to", |at| !is_reached[at]),
        ];
        warnings.into_iter().flatten().map(Warning).collect()
    }

    fn odd_sums(&self, table: &str, sums: &[Option<f64>]) -> Option<String> {
        let odd = sums
            .iter()
            .enumerate()
            .filter_map(|(at, sum)| Some((at, (*sum)?)))
            .filter(|row| !is_one(row.1));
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
