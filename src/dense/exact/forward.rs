//! The forward pass in logs, which holds for any model and input, and what it gives directly:
//! filtering and the state distribution.

use super::frontier::{AllowedSet, Frontier, endings};
use crate::dense::input::bound::{BoundInput, Cells};
use crate::dense::input::observed::{Input, Sequence};
use crate::dense::tables::index::{Entry, State};
use crate::dense::tables::weights::Weights;
use crate::error::Result;
use crate::score::{Score, ScoreSum};
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

/// The newest column of alphas, each divided by the column's sum to keep its precision.
#[derive(Clone, Debug, Default)]
pub(crate) struct LogForward {
    pub frontier: Frontier,
    pub alpha: Vec<Score>,
    /// The sum of the newest column before it was divided.
    pub column_sum: Score,
    /// The log of all that the columns were divided by.
    pub log_scale: f64,
    /// How many positions have been taken.
    pub len: usize,
    sums: Vec<ScoreSum>,
}

impl LogForward {
    pub fn reset(&mut self) {
        self.frontier.reset();
        (self.log_scale, self.len) = (0.0, 0);
    }

    pub fn advance(
        &mut self,
        input: &BoundInput,
        position: usize,
        options: &SearchOptions,
    ) -> Result<AllowedSet, SearchFailure> {
        let outcome = self.frontier.advance(input, position, options);
        let outcome = outcome.ok_or(SearchFailure::DeadEnd(self.len))?;
        let Frontier { previous, current, edges, .. } = &mut self.frontier;
        self.sums.clear();
        self.sums.resize(current.len(), ScoreSum::EMPTY);
        if previous.is_empty() {
            let starts = current.iter().map(|node| input.weights.start(node.state));
            self.sums.iter_mut().zip(starts).for_each(|(sum, start)| sum.add(start));
        }
        edges.sum_forward(input.weights, previous, current, &self.alpha, &mut self.sums);

        self.alpha.clear();
        let arrivals = self.sums.iter().zip(current.iter());
        self.alpha.extend(arrivals.map(|(sum, node)| sum.total().plus(node.emission)));
        self.column_sum = ScoreSum::of(self.alpha.iter().copied());
        self.alpha.iter_mut().for_each(|alpha| *alpha = alpha.shifted(-self.column_sum.finite));
        self.log_scale += self.column_sum.finite;
        self.len += 1;
        Ok(outcome)
    }

    pub fn feed(
        &mut self,
        input: &BoundInput,
        options: &SearchOptions,
    ) -> Result<(), SearchFailure> {
        (0..input.len()).try_for_each(|at| self.advance(input, at, options).map(drop))
    }

    /// The likelihood of all that was fed, without `log_scale`.
    pub fn ending_mass(&self, end: &[f64]) -> Result<Score, SearchFailure> {
        let Some(last) = self.len.checked_sub(1) else { return Ok(Score::CERTAIN) };
        let ends = endings(&self.frontier.current, end);
        let mass = ScoreSum::of(ends.map(|(at, weight)| self.alpha[at].plus(weight)));
        if mass.is_possible() { Ok(mass) } else { Err(SearchFailure::Unfinished(last)) }
    }

    pub fn finish(&self, end: &[f64]) -> Result<Score, SearchFailure> {
        Ok(self.ending_mass(end)?.shifted(self.log_scale))
    }

    fn distribution(&self) -> Vec<(State, f64)> {
        let total = Score { finite: 0.0, ..self.column_sum };
        let column = self.frontier.current.iter().zip(&self.alpha);
        let shares = column.map(|(node, alpha)| (node.state, alpha.share_of(total)));
        shares.filter(|&(_, share)| share > 0.0).collect()
    }
}

/// For each position, the distribution of its state given the input up to there.
pub(crate) fn filter(
    input: &BoundInput,
    options: &SearchOptions,
) -> Result<Vec<Vec<Entry>>, SearchFailure> {
    input.check_memory(options, size_of::<Entry>(), Cells::Live)?;
    let mut forward = LogForward::default();
    let step = |position| forward.advance(input, position, options).map(|_| forward.distribution());
    (0..input.len()).map(step).collect()
}

/// The distribution of the state after `steps` transitions, with nothing observed.
pub(crate) fn state_distribution(
    weights: &Weights,
    steps: usize,
) -> Result<Vec<Entry>, SearchFailure> {
    let mut nothing = Input::new();
    nothing.push_row(&vec![0.0; weights.state_count()]);
    let input = BoundInput::unchecked(weights, nothing.view());
    let mut forward = LogForward::default();
    for _ in 0..=steps {
        forward.advance(&input, 0, &SearchOptions::default())?;
    }
    Ok(forward.distribution())
}
