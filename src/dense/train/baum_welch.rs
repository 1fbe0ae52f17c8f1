//! The Baum-Welch loop, from a given model or from seeded random ones.

use std::borrow::Cow;
use std::ops::ControlFlow;

#[cfg(feature = "random")]
use rand::rngs::Xoshiro256PlusPlus;
#[cfg(feature = "random")]
use rand::{RngExt, SeedableRng};

use super::counts::Counts;
use super::expect::{Corpus, ModelSize};
use super::options::{BaumWelch, FitReport, Progress, StopReason, Table};
use super::update::update;
use crate::dense::input::observed::Sequence;
use crate::dense::query::hmm::Hmm;
use crate::dense::tables::given::{Indices, check_table_size};
use crate::error::{Result, error};
#[cfg(feature = "random")]
use crate::score::Scale;

impl Hmm {
    /// Runs Baum-Welch from this model, over all of `sequences` together.
    pub fn fit(
        &self,
        sequences: &[impl Sequence],
        mut options: BaumWelch,
    ) -> Result<(Hmm, FitReport)> {
        let corpus = Corpus::new(sequences);
        // Memory is needed for the models before and after an update.
        let full = self.written_out()?;
        corpus.check_memory(ModelSize::of(&full.weights), 2)?;
        run_updates(&full, &corpus, &mut options, 0)
    }

    /// Runs Baum-Welch from several random models of this size, and keeps the best result.
    #[cfg(feature = "random")]
    pub fn fit_random(
        states: usize,
        symbols: usize,
        sequences: &[impl Sequence],
        mut options: BaumWelch,
    ) -> Result<(Hmm, FitReport)> {
        let corpus = &Corpus::new(sequences);
        check_not_empty(corpus)?;
        if states == 0 {
            return Err(error!(InvalidOption, "a model needs at least 1 state"));
        }
        crate::dense::tables::given::check_state_count(states)?;
        check_table_size(states, states.max(symbols))?;
        // The start, the models before and after an update, and the best so far are all held.
        let size = ModelSize { states, transitions: states * states, emissions: states * symbols };
        corpus.check_memory(size, 4)?;

        let mut generator = Xoshiro256PlusPlus::seed_from_u64(options.seed);
        let mut attempt = |restart, options: &mut BaumWelch| {
            run_updates(&random_model(states, symbols, &mut generator)?, corpus, options, restart)
        };
        let mut best = attempt(0, &mut options)?;
        for restart in 1..=options.restarts {
            if best.1.stop_reason == StopReason::Callback {
                break;
            }
            let next = attempt(restart, &mut options)?;
            if next.1.final_likelihood() > best.1.final_likelihood() {
                best = next;
            } else if next.1.stop_reason == StopReason::Callback {
                best.1.stop_reason = StopReason::Callback;
            }
        }
        Ok(best)
    }

    /// The counts that this model expects of `sequences`: the E-step of Baum-Welch.
    pub fn expected_counts(&self, sequences: &[impl Sequence]) -> Result<Counts> {
        let corpus = Corpus::new(sequences);
        let full = self.written_out()?;
        corpus.check_memory(ModelSize::of(&full.weights), 0)?;
        corpus.expected_counts(&full)
    }

    /// The model that best fits `counts`: the M-step of Baum-Welch.
    pub fn update(&self, counts: &Counts, options: &BaumWelch) -> Result<Hmm> {
        update(&*self.written_out()?, counts, options)
    }

    /// This model with every transition listed, since Baum-Welch gives each a weight of its own.
    fn written_out(&self) -> Result<Cow<'_, Hmm>> {
        if self.tables().backoff.is_none() {
            return Ok(Cow::Borrowed(self));
        }
        check_table_size(self.state_count(), self.state_count())?;
        let mut tables = self.tables().in_logs();
        tables.backoff = None;
        tables.transition =
            self.states().map(|from| (from, self.weights.successors(from).collect())).collect();
        Hmm::new(tables, &Indices).map(Cow::Owned)
    }
}

fn run_updates(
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

fn check_not_empty(corpus: &Corpus) -> Result<()> {
    if corpus.is_empty() {
        return Err(error!(InvalidInput, "there is nothing to train on: no sequence has a symbol"));
    }
    Ok(())
}

/// Each row is drawn evenly from all distributions. Rows near the uniform one would start close
/// to a saddle point, where states stay alike.
#[cfg(feature = "random")]
fn random_model(states: usize, symbols: usize, generator: &mut Xoshiro256PlusPlus) -> Result<Hmm> {
    let mut row = |len: usize| {
        let draws = (0..len).map(|_| -generator.random_range(f64::EPSILON..1.0).ln());
        let draws: Vec<f64> = draws.collect();
        let total: f64 = draws.iter().sum();
        draws.into_iter().map(|draw| draw / total).collect::<Vec<_>>()
    };
    let start = row(states);
    let transition: Vec<_> = (0..states).map(|_| row(states)).collect();
    let emission: Vec<_> = (0..states).map(|_| row(symbols)).collect();
    Hmm::from_matrices(Scale::Probability, &start, &transition, &emission)
}
