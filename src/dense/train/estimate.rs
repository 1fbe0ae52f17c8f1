//! A model from counts of labelled sequences, with smoothing.

use super::counts::{CountRow, Counts};
use super::options::check_amount;
use crate::dense::query::hmm::Hmm;
use crate::dense::tables::given::{
    GivenBackoff, Indices, Tables, check_state_count, check_table_size,
};
use crate::dense::tables::index::{State, Symbol};
use crate::error::{Result, error};
use crate::score::Scale;

/// How a row of counts gives probability to unseen outcomes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Smoothing {
    /// No smoothing: unseen transitions are impossible, and unseen emissions are at the floor.
    None,
    /// Adds this much to every count.
    Additive(f64),
    /// Witten-Bell: interpolates with the overall frequencies, more so in rows with many distinct
    /// outcomes.
    WittenBell,
}

/// Whether an estimated model learns where sequences end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ends {
    /// Ending is one more outcome of each transition row, and goes into the `end` table.
    Counted,
    /// There is no `end` table: any state may end a path.
    Free,
}

/// Options for [`Counts::estimate`](crate::Counts::estimate).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Estimator {
    transitions: Smoothing,
    emissions: Smoothing,
    ends: Ends,
}

impl Default for Estimator {
    fn default() -> Self {
        Self { transitions: Smoothing::WittenBell, emissions: Smoothing::None, ends: Ends::Counted }
    }
}

impl Estimator {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// The smoothing of starts, transitions and ends. The default is [`Smoothing::WittenBell`]. The model
    /// lists the transitions that were seen, and [backs off](crate::ModelBuilder::backoff) for the rest.
    pub fn transitions(self, transitions: Smoothing) -> Self {
        Self { transitions, ..self }
    }

    /// The smoothing of emissions. The default is [`Smoothing::None`], which keeps them sparse.
    pub fn emissions(self, emissions: Smoothing) -> Self {
        Self { emissions, ..self }
    }

    /// Whether to learn where sequences end. The default is [`Ends::Counted`].
    pub fn ends(self, ends: Ends) -> Self {
        Self { ends, ..self }
    }
}

impl Counts {
    /// Estimates a model from these counts, with states and symbols up to the largest counted.
    pub fn estimate(&self, estimator: Estimator) -> Result<Hmm> {
        let (states, symbols) = self.extent();
        Hmm::new(self.estimate_tables(states, symbols, estimator)?, &Indices)
    }

    pub(crate) fn estimate_tables(
        &self,
        states: usize,
        symbols: usize,
        estimator: Estimator,
    ) -> Result<Tables> {
        if self.start.entries().is_empty() {
            return Err(error!(
                InvalidInput,
                "there is nothing to train on: no sequence was counted"
            ));
        }
        check_state_count(states)?;
        estimator.transitions.check(1, states)?;
        estimator.emissions.check(states, symbols)?;
        let indexed =
            |row: &CountRow| row.entries().iter().map(|&(s, n)| (s.index(), n)).collect::<Vec<_>>();
        let by_state =
            |row: Vec<(usize, f64)>| row.into_iter().map(|(s, p)| (State::new(s), p)).collect();
        let mut tables = Tables::new(states, symbols, Scale::Probability);

        let mut frequencies = vec![0.0; states];
        for row in self.transition.values().chain([&self.start]) {
            row.entries().iter().for_each(|&(state, count)| frequencies[state.index()] += count);
        }
        tables.start = by_state(estimator.transitions.apply(&indexed(&self.start), &frequencies));

        // The outcome after the last state stands for the end.
        if estimator.ends == Ends::Counted {
            frequencies.push(self.end.entries().iter().map(|entry| entry.1).sum());
            tables.end = Some(Vec::new());
        }
        let shares = estimator.transitions.shares(&frequencies);
        let to = (0..states).map(State::new).zip(shares.iter().copied()).filter(|to| to.1 > 0.0);
        let mut backoff = GivenBackoff { from: Vec::new(), to: to.collect() };
        for from in (0..states).map(State::new) {
            let mut counts = self.transition.get(&from).map(indexed).unwrap_or_default();
            if tables.end.is_some() && self.end(from) > 0.0 {
                counts.push((states, self.end(from)));
            }
            let added = estimator.transitions.added(counts.len(), frequencies.len());
            let total = added + counts.iter().map(|entry| entry.1).sum::<f64>();
            let probability =
                |outcome: usize, count: f64| (count + added * shares[outcome]) / total;
            if let Some(end) = &mut tables.end {
                counts.pop_if(|entry| entry.0 == states);
                let ending = probability(states, self.end(from));
                end.extend((ending > 0.0).then_some((from, ending)));
            }
            let row = counts.iter().map(|&(to, count)| (State::new(to), probability(to, count)));
            tables.transition.push((from, row.collect()));
            backoff.from.extend((added > 0.0).then(|| (from, added / total)));
        }
        tables.backoff = Some(backoff).filter(|backoff| !backoff.from.is_empty());

        let emissions = self.emissions_by_state(states);
        let mut frequencies = Vec::new();
        if estimator.emissions != Smoothing::None {
            frequencies.resize(symbols, 0.0);
            emissions.items().iter().for_each(|&(symbol, count)| frequencies[symbol] += count);
        }
        for (state, counts) in emissions.iter().enumerate() {
            let row = estimator.emissions.apply(counts, &frequencies).into_iter();
            let row = row.map(|(symbol, p)| (Symbol::new(symbol), p));
            tables.emission.push((State::new(state), row.collect()));
        }
        Ok(tables)
    }
}

impl Smoothing {
    fn check(self, rows: usize, columns: usize) -> Result<()> {
        match self {
            Smoothing::None => return Ok(()),
            Smoothing::Additive(amount) => check_amount("the additive count", amount)?,
            Smoothing::WittenBell => {}
        }
        check_table_size(rows, columns)
    }

    /// The count that is added to a row, in all, if it has seen so many of its outcomes.
    fn added(self, seen: usize, outcomes: usize) -> f64 {
        match self {
            Smoothing::None => 0.0,
            Smoothing::Additive(amount) => amount * outcomes as f64,
            Smoothing::WittenBell => seen.max(1) as f64,
        }
    }

    /// Each outcome's share of the count that is added.
    fn shares(self, frequencies: &[f64]) -> Vec<f64> {
        let total: f64 = frequencies.iter().sum();
        let share = |frequency: &f64| match self {
            Smoothing::WittenBell if total > 0.0 => frequency / total,
            Smoothing::WittenBell => 0.0,
            Smoothing::None | Smoothing::Additive(_) => 1.0 / frequencies.len() as f64,
        };
        frequencies.iter().map(share).collect()
    }

    /// The probabilities above 0, by outcome, for a whole row of `counts`.
    fn apply(self, counts: &[(usize, f64)], frequencies: &[f64]) -> Vec<(usize, f64)> {
        let mut row = counts.to_vec();
        if self != Smoothing::None {
            let added = self.added(counts.len(), frequencies.len());
            let shares = self.shares(frequencies).into_iter();
            row = shares.map(|share| added * share).enumerate().collect();
            counts.iter().for_each(|&(outcome, count)| row[outcome].1 += count);
        }
        row.retain(|entry| entry.1 > 0.0);
        let total: f64 = row.iter().map(|entry| entry.1).sum();
        row.iter_mut().for_each(|entry| entry.1 /= total);
        row
    }
}
