//! The Baum-Welch loop.

use std::ops::ControlFlow;

use super::counts::Counts;
use super::expect::Corpus;
use super::options::{BaumWelch, Table};
use super::report::{FitReport, Progress, StopReason};
use super::update::update;
use crate::dense::query::hmm::Hmm;
use crate::dense::tables::given::Indices;
use crate::error::{Result, error};

pub(super) fn run_updates(
    start: &Hmm,
    corpus: &Corpus,
    options: &mut BaumWelch,
    restart: usize,
) -> Result<(Hmm, FitReport)> {
    options.validate()?;
    check_not_empty(corpus)?;
    let mut counts = corpus.expected_counts(start)?;
    if !corpus.has_transitions() && !options.frozen.contains(&Table::Transition) {
        return Err(error!(
            InvalidInput,
            "no sequence has a transition, since none is longer than one symbol: \
             put the symbols of a sequence together, or freeze the transitions"
        ));
    }
    let mut report = FitReport {
        initial: counts.likelihood(),
        history: Vec::new(),
        stop_reason: StopReason::MaxUpdates,
    };
    let mut fitted = None;
    for updates in 1..=options.max_updates {
        let hmm = fitted.insert(update(fitted.as_ref().unwrap_or(start), &counts, options)?);
        counts = if updates < options.max_updates {
            corpus.expected_counts(hmm)?
        } else {
            Counts { likelihood: corpus.likelihood(hmm)?, ..Counts::new() }
        };
        let before = report.final_likelihood();
        let likelihood = counts.likelihood();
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
