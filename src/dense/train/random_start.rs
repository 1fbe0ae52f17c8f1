//! Baum-Welch from seeded random models.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::baum_welch::{check_not_empty, run_updates};
use super::expect::{Corpus, ModelSize};
use super::options::BaumWelch;
use super::report::{FitReport, StopReason};
use crate::dense::query::hmm::Hmm;
use crate::dense::tables::given::{check_state_count, check_table_size};
use crate::error::{Result, error};
use crate::score::Scale;

/// Runs Baum-Welch from several random models of this size, and keeps the best result.
pub(super) fn fit_random(
    states: usize,
    symbols: usize,
    corpus: &Corpus,
    mut options: BaumWelch,
) -> Result<(Hmm, FitReport)> {
    check_not_empty(corpus)?;
    if states == 0 {
        return Err(error!(InvalidOption, "a model needs at least 1 state"));
    }
    check_state_count(states)?;
    check_table_size(states, states.max(symbols))?;
    // Memory is needed for the start, the models before and after an update, and the best so far.
    corpus.check_memory(
        ModelSize { states, transitions: states * states, emissions: states * symbols },
        4,
    )?;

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

/// Each row is drawn evenly from all distributions. Rows near the uniform one would start close
/// to a saddle point, where states stay alike.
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
