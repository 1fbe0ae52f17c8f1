//! The Baum-Welch loop, and what it reports.

use std::ops::ControlFlow;

use super::counts::Counts;
use super::expect::Corpus;
use super::options::BaumWelch;
use crate::dense::input::observed::Sequence;
use crate::dense::query::hmm::Hmm;
use crate::dense::tables::given::Indices;
use crate::error::{Result, error};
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

/// What [`BaumWelch::on_update`]'s callback is told.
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
    initial: Score,
    history: Vec<Score>,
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

impl Hmm {
    /// Runs Baum-Welch from this model, over all of `sequences` together.
    pub fn fit(
        &self,
        sequences: &[impl Sequence],
        mut options: BaumWelch,
    ) -> Result<(Hmm, FitReport)> {
        run_updates(self, &Corpus::new(sequences), &mut options, 0)
    }
}

pub(super) fn run_updates(
    start: &Hmm,
    corpus: &Corpus,
    options: &mut BaumWelch,
    restart: usize,
) -> Result<(Hmm, FitReport)> {
    options.validate()?;
    check_not_empty(corpus)?;
    let mut counts = corpus.expected_counts(start)?;
    let mut report = FitReport {
        initial: counts.likelihood(),
        history: Vec::new(),
        stop_reason: StopReason::MaxUpdates,
    };
    let mut fitted = None;
    for updates in 1..=options.max_updates {
        let hmm = fitted.insert(fitted.as_ref().unwrap_or(start).update(&counts, options)?);
        counts = if updates < options.max_updates {
            corpus.expected_counts(hmm)?
        } else {
            Counts { likelihood: corpus.likelihood(hmm)?, ..Counts::new() }
        };
        let (before, likelihood) = (report.final_likelihood(), counts.likelihood());
        report.history.push(likelihood);

        let progress = Progress { restart, updates, likelihood };
        if options.callback.as_mut().is_some_and(|call| call(&progress) == ControlFlow::Break(())) {
            report.stop_reason = StopReason::Callback;
            break;
        }
        // A fall is no sign of convergence: rows that summed to more than 1 cause one at first.
        let change = (likelihood.finite - before.finite).abs();
        if likelihood.hits == before.hits && change < options.tolerance {
            report.stop_reason = StopReason::Converged;
            break;
        }
    }
    let hmm = fitted.map_or_else(|| Hmm::new(start.tables().clone(), &Indices), Ok)?;
    Ok((hmm, report))
}

pub(super) fn check_not_empty(corpus: &Corpus) -> Result<()> {
    if corpus.is_empty() {
        return Err(error!(InvalidInput, "there is nothing to train on: no sequence has a symbol"));
    }
    Ok(())
}
