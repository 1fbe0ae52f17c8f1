//! What a stream keeps of the paths that are still in the running.

use crate::dense::exact::frontier::AllowedSet;
use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::State;
use crate::dense::tables::weights::Weights;
use crate::score::Score;
use crate::search::options::SearchOptions;

pub(super) trait Survivors {
    /// Takes a position. If no state is live there, returns `None` and keeps what it had.
    fn advance(
        &mut self,
        input: &BoundInput,
        position: usize,
        options: &SearchOptions,
    ) -> Option<AllowedSet>;

    /// Moves the oldest states to `settled` for as long as all paths agree on them.
    fn settle(&mut self, settled: &mut Vec<State>);

    /// Drops every path that differs from the best one at the oldest undecided position.
    fn force_oldest(&mut self, weights: &Weights, options: &SearchOptions);

    /// Adds the undecided states of the best whole path to `states`, newest first.
    fn finish(
        &self,
        weights: &Weights,
        options: &SearchOptions,
        states: &mut Vec<State>,
    ) -> Option<Score>;

    /// How many positions are undecided.
    fn len(&self) -> usize;

    fn bytes(&self) -> u64;

    /// Whether pruning has dropped a path.
    fn has_pruned(&self) -> bool;
}
