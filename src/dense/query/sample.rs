//! Seeded sampling of states and symbols.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::dense::tables::index::{State, Symbol};
use crate::dense::tables::rows::Rows;
use crate::dense::tables::weights::Weights;
use crate::error::{Result, error};
use crate::score::{MIN_FLOAT, Score, ScoreSum};
use crate::search::options::SearchOptions;

/// Draws sequences from an [`Hmm`](crate::dense::Hmm): the integer form of [`Sampler`](crate::Sampler).
#[derive(Clone, Debug)]
pub struct Sampler<'m> {
    weights: &'m Weights,
    generator: Xoshiro256PlusPlus,
    /// By state: the symbols that it can emit, with the running sum of their weights.
    emissions: Rows<(Symbol, f64)>,
    /// By state: the log of the sum of its transition row.
    row_sums: Vec<f64>,
    /// By the number of steps left: each state's relative chance of lasting that long and ending.
    survival_chances: Rows<Score>,
    /// Whether the chances have converged, so that further steps would repeat them.
    has_converged: bool,
}

impl<'m> Sampler<'m> {
    pub(crate) fn new(weights: &'m Weights, seed: u64) -> Self {
        let entries = (0..weights.symbol_count()).map(Symbol::new).flat_map(|symbol| {
            let allows = move |state| {
                weights.allowed(symbol).is_none_or(|set| set.binary_search(&state).is_ok())
            };
            let emitters = weights.emitters_of(symbol).iter();
            let emitters =
                emitters.filter(move |&&(state, weight)| weight > MIN_FLOAT && allows(state));
            emitters.map(move |&(state, weight)| (state.index(), (symbol.index(), weight)))
        });
        let mut emissions = Rows::default();
        for row in Rows::grouped(weights.state_count(), entries).iter() {
            let largest = row.iter().map(|entry| entry.1).fold(MIN_FLOAT, f64::max);
            emissions.push(row.iter().scan(0.0, |total, &(symbol, weight)| {
                *total += (weight - largest).exp();
                Some((Symbol::new(symbol), *total))
            }));
        }
        Self {
            weights,
            generator: Xoshiro256PlusPlus::seed_from_u64(seed),
            emissions,
            row_sums: weights.row_sums().into_iter().map(Score::finite_log_prob).collect(),
            survival_chances: Rows::default(),
            has_converged: false,
        }
    }

    /// Draws `length` states and their symbols.
    pub fn sample(&mut self, length: usize) -> Result<Vec<(State, Symbol)>> {
        // Also counts the labelled copy of the sample, which is twice the size.
        check_size(length, 3 * size_of::<(State, Symbol)>())?;
        while self.survival_chances.len() < length && !self.has_converged {
            let row_bytes = self.weights.state_count() * size_of::<Score>();
            check_size(self.survival_chances.len(), row_bytes)?;
            self.look_further_ahead();
        }

        let weights = self.weights;
        let mut sample: Vec<(State, Symbol)> = Vec::with_capacity(length);
        let mut choices = Vec::new();
        for steps_left in (0..length).rev() {
            let chances =
                self.survival_chances.row(steps_left.min(self.survival_chances.len() - 1));
            let weigh =
                |(state, weight): (State, f64)| (state, Score::of(weight) + chances[state.index()]);
            choices.clear();
            match sample.last() {
                None => {
                    choices.extend(weights.states().zip(weights.start.iter().copied()).map(weigh))
                }
                Some(&(from, _)) => choices.extend(weights.successors(from).map(weigh)),
            }
            let state = pick(&choices, self.generator.random()).ok_or_else(|| {
                error!(NoPath, "no path: the model cannot emit a sequence of length {length}")
            })?;
            let row = self.emissions.row(state.index());
            let point = self.generator.random::<f64>() * row[row.len() - 1].1;
            let at = row.partition_point(|&(_, total)| total <= point).min(row.len() - 1);
            sample.push((state, row[at].0));
        }
        Ok(sample)
    }

    /// Adds the chances for one more step: a backward pass with nothing observed.
    fn look_further_ahead(&mut self) {
        let weights = self.weights;
        let latest =
            self.survival_chances.len().checked_sub(1).map(|last| self.survival_chances.row(last));
        let onward = latest.map(|latest| weights.sum_onward(latest));
        let chance = |state: State| match &onward {
            _ if self.emissions.row(state.index()).is_empty() => Score::IMPOSSIBLE,
            None => weights.end(state),
            Some(onward) if !onward[state.index()].is_possible() => Score::IMPOSSIBLE,
            Some(onward) => onward[state.index()].shifted(-self.row_sums[state.index()]),
        };
        let mut chances: Vec<Score> = weights.states().map(chance).collect();
        let best = chances.iter().copied().max().unwrap_or_default();
        for chance in chances.iter_mut().filter(|chance| chance.is_possible()) {
            *chance = Score { hits: chance.hits - best.hits, finite: chance.finite - best.finite };
        }
        let is_same = |(a, b): (&Score, &Score)| {
            a == b || a.hits == b.hits && (a.finite - b.finite).abs() < 1e-13
        };
        self.has_converged = latest.is_some_and(|latest| latest.iter().zip(&chances).all(is_same));
        self.survival_chances.push(chances);
    }
}

fn check_size(count: usize, bytes_each: usize) -> Result<()> {
    if !SearchOptions::default().allows_trellis((count as u64).saturating_mul(bytes_each as u64)) {
        return Err(error!(LimitExceeded, "the sample is too long for the memory limit"));
    }
    Ok(())
}

/// Inverse-CDF sampling: the choice whose interval of cumulative probability contains `point`.
fn pick(choices: &[(State, Score)], mut point: f64) -> Option<State> {
    let total = ScoreSum::of(choices.iter().map(|choice| choice.1));
    let mut picked = None;
    for &(state, score) in choices.iter().filter(|(_, s)| s.is_possible() && s.hits == total.hits) {
        picked = Some(state);
        point -= score.share_of(total);
        if point < 0.0 {
            break;
        }
    }
    picked
}
