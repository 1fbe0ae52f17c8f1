//! The options of Baum-Welch, and what it reports.

use std::fmt;
use std::ops::ControlFlow;

use crate::error::{Result, error};
use crate::score::Score;

/// One of the tables that Baum-Welch learns. End weights and allowed sets never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Table {
    /// The start weights.
    Start,
    /// The transitions.
    Transition,
    /// The emissions.
    Emission,
}

type Callback<'a> = Box<dyn FnMut(&Progress) -> ControlFlow<()> + Send + 'a>;

/// Options for [`Model::fit`](crate::Model::fit) and its relatives.
///
/// ```
/// use hmmkit::{BaumWelch, Table};
///
/// let options = BaumWelch::new().max_updates(20).freeze(Table::Start).min_emission_prob(1e-4);
/// ```
#[must_use]
pub struct BaumWelch<'a> {
    pub(super) tolerance: f64,
    pub(super) max_updates: usize,
    pub(super) frozen: Vec<Table>,
    pub(super) pseudo_count: f64,
    pub(super) min_state_prob: f64,
    pub(super) min_emission_prob: f64,
    #[cfg(feature = "random")]
    pub(super) seed: u64,
    #[cfg(feature = "random")]
    pub(super) restarts: usize,
    pub(super) callback: Option<Callback<'a>>,
}

impl Default for BaumWelch<'_> {
    fn default() -> Self {
        Self {
            tolerance: 0.001,
            max_updates: 100,
            frozen: Vec::new(),
            pseudo_count: 0.0,
            min_state_prob: 0.0,
            min_emission_prob: 0.0,
            #[cfg(feature = "random")]
            seed: 0,
            #[cfg(feature = "random")]
            restarts: 4,
            callback: None,
        }
    }
}

impl<'a> BaumWelch<'a> {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops once an update changes the log likelihood by less than this. The default is 0.001,
    /// and 0 runs every update.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// The most updates to make. The default is 100.
    pub fn max_updates(self, max_updates: usize) -> Self {
        Self { max_updates, ..self }
    }

    /// Leaves `table` as it is. Call it once for each table to freeze.
    pub fn freeze(mut self, table: Table) -> Self {
        self.frozen.push(table);
        self
    }

    /// Adds this to the count of every entry that is not impossible. The default is 0.
    pub fn pseudo_count(self, pseudo_count: f64) -> Self {
        Self { pseudo_count, ..self }
    }

    /// The least start or transition probability. The default is 0.
    ///
    /// A minimum `m` over a row of `n` permitted entries turns each `p` into `m + (1 - m·n)·p`.
    /// A row that leaves a share to ending has its own sum in place of the 1. Minimums that do not
    /// fit in a row are an error.
    pub fn min_state_prob(self, min_state_prob: f64) -> Self {
        Self { min_state_prob, ..self }
    }

    /// The least emission probability, applied like [`min_state_prob`](Self::min_state_prob).
    pub fn min_emission_prob(self, min_emission_prob: f64) -> Self {
        Self { min_emission_prob, ..self }
    }

    /// The seed of [`Model::fit_random`](crate::Model::fit_random). The default is 0.
    #[cfg(feature = "random")]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How many random starts [`Model::fit_random`](crate::Model::fit_random) tries after its
    /// first. The default is 4.
    #[cfg(feature = "random")]
    pub fn restarts(self, restarts: usize) -> Self {
        Self { restarts, ..self }
    }

    /// Calls `callback` after each update. [`ControlFlow::Break`] stops the training and keeps
    /// that update.
    pub fn on_update(self, callback: impl FnMut(&Progress) -> ControlFlow<()> + Send + 'a) -> Self {
        Self { callback: Some(Box::new(callback)), ..self }
    }

    pub(super) fn validate(&self) -> Result<()> {
        [
            ("the tolerance", self.tolerance),
            ("the pseudo-count", self.pseudo_count),
            ("the minimum state probability", self.min_state_prob),
            ("the minimum emission probability", self.min_emission_prob),
        ]
        .into_iter()
        .try_for_each(|(name, value)| check_amount(name, value))
    }
}

/// Checks a count or the like. The upper bound keeps any sum of them finite.
pub(super) fn check_amount(name: &str, value: f64) -> Result<()> {
    if (0.0..=1e100).contains(&value) {
        return Ok(());
    }
    Err(error!(InvalidOption, "{name} must be from 0 to 1e100, not {value:?}"))
}

impl fmt::Debug for BaumWelch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BaumWelch")
            .field("tolerance", &self.tolerance)
            .field("max_updates", &self.max_updates)
            .field("frozen", &self.frozen)
            .finish_non_exhaustive()
    }
}

/// Why Baum-Welch stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StopReason {
    /// An update changed the log likelihood by less than the tolerance.
    Converged,
    /// It made the most updates that the options allow.
    MaxUpdates,
    /// The callback asked it to stop.
    Callback,
}

/// What [`BaumWelch::on_update`](crate::BaumWelch::on_update)'s callback is told.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// How many random starts came before this one.
    pub restart: usize,
    /// How many updates this start has made.
    pub updates: usize,
    /// The likelihood after the latest one.
    pub likelihood: Score,
}

/// How a run of Baum-Welch went.
#[derive(Clone, Debug, PartialEq)]
pub struct FitReport {
    pub(super) initial: Score,
    pub(super) history: Vec<Score>,
    pub(super) stop_reason: StopReason,
}

impl FitReport {
    /// How many updates were made.
    pub fn updates(&self) -> usize {
        self.history.len()
    }

    /// Why there were no more.
    pub fn stop_reason(&self) -> StopReason {
        self.stop_reason
    }

    /// The likelihood of the sequences under the starting model.
    pub fn initial_likelihood(&self) -> Score {
        self.initial
    }

    /// Their likelihood under the model that was returned.
    pub fn final_likelihood(&self) -> Score {
        self.history.last().copied().unwrap_or(self.initial)
    }

    /// Their likelihood after each update.
    pub fn history(&self) -> &[Score] {
        &self.history
    }
}
