//! A stream's paths by the exact rules, for any model and any options.

use super::pending::Pending;
use super::survivors::Survivors;
use crate::dense::exact::frontier::{AllowedSet, Frontier, best_ending};
use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::State;
use crate::dense::tables::weights::Weights;
use crate::score::Score;
use crate::search::options::SearchOptions;

#[derive(Clone, Debug, Default)]
pub(super) struct AnyModel {
    frontier: Frontier,
    pending: Pending,
    has_pruned: bool,
}

impl Survivors for AnyModel {
    fn advance(
        &mut self,
        input: &BoundInput,
        position: usize,
        options: &SearchOptions,
    ) -> Option<AllowedSet> {
        let outcome = self.frontier.advance(input, position, options);
        let before =
            if outcome.is_some() { &self.frontier.previous } else { &self.frontier.current };
        self.has_pruned |= before.iter().any(|node| node.pruned);
        outcome.inspect(|_| self.pending.push(&self.frontier))
    }

    fn settle(&mut self, settled: &mut Vec<State>) {
        self.pending.settle(settled);
    }

    fn force_oldest(&mut self, weights: &Weights, options: &SearchOptions) {
        let current = &mut self.frontier.current;
        let promise = |&index: &usize| {
            let node = &current[index];
            (weights.has_successor(node.state), node.best.rank(options.floor, 0.0))
        };
        let best = (0..current.len()).max_by_key(promise).unwrap_or_default();
        let oldest = |index| self.pending.ancestry(index).last().map(|(_, oldest)| oldest);
        let chosen = oldest(best);
        let keep: Vec<bool> = (0..current.len()).map(|index| oldest(index) == chosen).collect();

        let mut kept = keep.iter();
        current.retain(|_| kept.next() == Some(&true));
        self.pending.keep_newest(&keep);
    }

    fn finish(
        &self,
        weights: &Weights,
        options: &SearchOptions,
        states: &mut Vec<State>,
    ) -> Option<Score> {
        let (index, total) = best_ending(&self.frontier.current, &weights.end, options.floor)?;
        states.extend(self.pending.ancestry(index).map(|(state, _)| state));
        Some(total.score)
    }

    fn len(&self) -> usize {
        self.pending.len()
    }

    fn bytes(&self) -> u64 {
        self.pending.bytes()
    }

    fn has_pruned(&self) -> bool {
        self.has_pruned
    }
}
