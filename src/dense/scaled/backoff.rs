//! The steps of the sparse passes for a model with back-off transitions.

use super::layout::{SMALLEST, probability};
use crate::dense::tables::backoff::{Backoff, ExclusiveTotals};
use crate::dense::tables::index::{Entry, State, lookup};
use crate::dense::tables::rows::{ListedPairs, Rows};
use crate::dense::tables::weights::Weights;
use crate::score::{IMPOSSIBLE, MIN_FLOAT, larger};

/// Plain probabilities, in which the floor is 0.
pub(crate) struct Layout {
    /// By source.
    listed: Rows<Entry>,
    from: Vec<f64>,
    to: Vec<f64>,
    /// The log of what every transition was divided by.
    pub log_scale: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Buffers {
    listed: ListedPairs,
    unlisted: ExclusiveTotals<f64>,
    alphas: Vec<f64>,
}

impl Layout {
    /// `log_scale` is that of the largest sum of a row.
    pub fn new(weights: &Weights, Backoff { from, to }: &Backoff, log_scale: f64) -> Self {
        let plain =
            |log: f64, scale: f64| if log > MIN_FLOAT { probability(log - scale) } else { 0.0 };
        let largest = |logs: &[f64]| logs.iter().copied().fold(IMPOSSIBLE, larger).max(MIN_FLOAT);
        // No factor may be above 1, not even one that listed pairs hide.
        let log_scale = log_scale.max(largest(from) + largest(to));
        let target_scale = largest(to);
        let mut listed = Rows::default();
        for row in weights.transitions.iter() {
            listed.push(row.iter().map(|&(to, log)| (to, plain(log, log_scale))));
        }
        Self {
            listed,
            from: from.iter().map(|&log| plain(log, log_scale - target_scale)).collect(),
            to: to.iter().map(|&log| plain(log, target_scale)).collect(),
            log_scale,
        }
    }

    pub fn transition(&self, from: State, to: State) -> f64 {
        lookup(self.listed.row(from.index()), to)
            .unwrap_or_else(|| self.from[from.index()] * self.to[to.index()])
    }

    /// Adds the mass that arrives at each of `targets` to the empty `arrivals`. Each source has its alpha.
    pub(super) fn arrive(
        &self,
        sources: impl ExactSizeIterator<Item = Entry> + Clone,
        targets: &[Entry],
        arrivals: &mut Vec<f64>,
        buffers: &mut Buffers,
    ) {
        let Buffers { listed, unlisted, alphas } = buffers;
        alphas.clear();
        alphas.extend(sources.clone().map(|source| source.1));
        // A positive product must not underflow, since zero means that there is no path.
        let half = |(state, alpha): Entry| match self.from[state.index()] {
            0.0 => 0.0,
            factor => (alpha * factor).max(SMALLEST),
        };
        unlisted.reset(sources.clone().map(half), targets.len());
        arrivals.resize(targets.len(), 0.0);
        let states = sources.map(|source| source.0).enumerate();
        listed.visit(
            &self.listed,
            states,
            targets,
            |target| target.0,
            |source, target, weight| {
                unlisted.leave_out(target, source);
                arrivals[target] += alphas[source] * weight;
            },
        );
        for (index, (arrival, target)) in arrivals.iter_mut().zip(targets).enumerate() {
            *arrival += unlisted.get(index) * self.to[target.0.index()];
        }
    }

    /// Adds the beta of each of `sources` to the empty `betas`. Each target comes with its emission
    /// times its beta.
    pub(super) fn depart(
        &self,
        sources: impl ExactSizeIterator<Item = State> + Clone,
        targets: &[Entry],
        betas: &mut Vec<f64>,
        buffers: &mut Buffers,
    ) {
        let Buffers { listed, unlisted, .. } = buffers;
        unlisted.reset(
            targets.iter().map(|&(state, onward)| onward * self.to[state.index()]),
            sources.len(),
        );
        betas.resize(sources.len(), 0.0);
        listed.visit(
            &self.listed,
            sources.clone().enumerate(),
            targets,
            |target| target.0,
            |source, target, weight| {
                unlisted.leave_out(source, target);
                betas[source] += weight * targets[target].1;
            },
        );
        for (index, (beta, state)) in betas.iter_mut().zip(sources).enumerate() {
            *beta += unlisted.get(index) * self.from[state.index()];
        }
    }
}
