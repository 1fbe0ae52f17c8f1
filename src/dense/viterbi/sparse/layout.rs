//! A model's transitions by target, as the sparse kernel reads them.

use super::backoff;
use super::plan::{Plan, Target};
use crate::dense::tables::index::{Entry, State};
use crate::dense::tables::rows::{Rows, SplitRows};
use crate::dense::tables::weights::{TransitionsBy, Weights};
use crate::score::{IMPOSSIBLE, MIN_FLOAT};

pub(crate) struct Layout {
    pub(super) targets: Vec<Target>,
    /// By target state.
    pub(super) incoming: SplitRows,
    pub(super) plan: Option<Plan>,
    /// If the model backs off, this has its transitions, and the fields above have none.
    pub(super) backoff: Option<backoff::Layout>,
    /// Whether a path that is clear of the floor may come to a state that has no successor.
    pub(super) leads_to_dead_ends: bool,
}

impl Layout {
    pub fn new(weights: &Weights) -> Self {
        let backoff =
            weights.backoff.as_ref().map(|factors| backoff::Layout::new(weights, factors));
        let incoming = match backoff {
            Some(_) => Rows::grouped(weights.state_count(), std::iter::empty()),
            None => weights.transition_rows(TransitionsBy::Target, |weight| weight),
        };
        let mut is_hub = vec![false; weights.state_count()];
        for (source, _) in incoming.iter().filter(|row| row.len() > 2).flatten() {
            is_hub[source.index()] = true;
        }
        let target = |(row, is_hub): (&[Entry], bool)| {
            let [first, second] =
                [0, 1].map(|at| row.get(at).copied().unwrap_or((State::default(), IMPOSSIBLE)));
            let sources = [first.0.packed(), second.0.packed()];
            Target {
                sources,
                weights: [first.1, second.1],
                has_many_sources: row.len() > 2,
                is_hub,
            }
        };
        let targets: Vec<_> = incoming.iter().zip(is_hub).map(target).collect();
        let plan = backoff.is_none().then(|| Plan::new(weights, &targets, &incoming)).flatten();
        let is_reached = |state: usize| {
            backoff.is_some() || weights.start[state] > MIN_FLOAT || !incoming.row(state).is_empty()
        };
        let leads_to_dead_ends = weights
            .states()
            .any(|state| !weights.has_successor(state) && is_reached(state.index()));
        Self {
            targets,
            incoming: SplitRows::new(&incoming, IMPOSSIBLE),
            plan,
            backoff,
            leads_to_dead_ends,
        }
    }

    #[inline]
    pub fn weight(&self, from: State, to: State) -> f64 {
        if let Some(backoff) = &self.backoff {
            return backoff.weight(from, to);
        }
        let wide = self.wide_row(to).get(from.index()).copied();
        wide.or_else(|| self.incoming.get(to, from)).unwrap_or(IMPOSSIBLE)
    }

    /// The weight from every state into `target`, or nothing if few lead there.
    #[inline(always)]
    pub(super) fn wide_row(&self, target: State) -> &[f64] {
        // The plan's copy is the one in the cache.
        self.plan
            .as_ref()
            .and_then(|plan| plan.row(target))
            .unwrap_or_else(|| self.incoming.wide(target))
    }
}
