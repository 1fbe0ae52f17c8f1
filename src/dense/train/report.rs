//! What Baum-Welch reports.

use crate::score::Score;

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
