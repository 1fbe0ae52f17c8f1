//! The survivor paths of a stream, and their general form for any model and options.
//!
//! This is on-line Viterbi. The undecided columns are a tree of back-pointers with reference counts,
//! and a pointer dies when no live path runs through it. Once the oldest column has one pointer left,
//! all paths agree there, and its state is final.

use std::collections::VecDeque;

use crate::dense::exact::frontier::{AllowedSet, Frontier, best_ending};
use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::State;
use crate::dense::tables::weights::Weights;
use crate::score::Score;
use crate::search::options::SearchOptions;

/// The paths of a stream that may still be the best.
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

/// Survivors by the exact rules.
#[derive(Clone, Debug, Default)]
pub(super) struct AnyModel {
    frontier: Frontier,
    /// The back-pointers of the undecided positions, oldest first.
    columns: VecDeque<Column>,
    /// How many pointers those hold.
    pointers: usize,
    spare: Vec<Vec<BackPointer>>,
    has_pruned: bool,
}

#[derive(Clone, Debug)]
struct Column {
    pointers: Vec<BackPointer>,
    /// How many of the pointers lie on a surviving path.
    alive: usize,
}

#[derive(Clone, Copy, Debug)]
struct BackPointer {
    state: u16,
    back: u16,
    /// The surviving pointers that lead here, and one more while this column is the newest.
    references: u16,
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
        outcome.inspect(|_| self.push_column())
    }

    fn settle(&mut self, settled: &mut Vec<State>) {
        while self.columns.front().is_some_and(|column| column.alive == 1) {
            let Some(Column { pointers, .. }) = self.columns.pop_front() else { break };
            let survivor = pointers.iter().find(|pointer| pointer.references > 0);
            settled.extend(survivor.map(|pointer| State::unpack(pointer.state)));
            self.pointers -= pointers.len();
            self.spare.push(pointers);
        }
    }

    fn force_oldest(&mut self, weights: &Weights, options: &SearchOptions) {
        let current = &self.frontier.current;
        let rank = |&index: &usize| {
            let node = &current[index];
            (weights.has_successor(node.state), node.best.rank(options.floor, 0.0))
        };
        let best = (0..current.len()).max_by_key(rank).unwrap_or_default();
        let oldest = |index| self.ancestry(index).last().map(|(_, oldest)| oldest);
        let chosen = oldest(best);
        let keep: Vec<bool> = (0..current.len()).map(|index| oldest(index) == chosen).collect();

        let mut kept = keep.iter();
        self.frontier.current.retain(|_| kept.next() == Some(&true));
        let newest = self.columns.len() - 1;
        for index in (0..keep.len()).filter(|&index| !keep[index]) {
            self.release(newest, index);
            self.pointers -= 1;
        }
        self.columns[newest].pointers.retain(|pointer| pointer.references > 0);
    }

    fn finish(
        &self,
        weights: &Weights,
        options: &SearchOptions,
        states: &mut Vec<State>,
    ) -> Option<Score> {
        let (index, total) = best_ending(&self.frontier.current, &weights.end, options.floor)?;
        states.extend(self.ancestry(index).map(|(state, _)| state));
        Some(total.score)
    }

    fn len(&self) -> usize {
        self.columns.len()
    }

    fn bytes(&self) -> u64 {
        (self.pointers * size_of::<BackPointer>() + self.columns.len() * size_of::<Column>()) as u64
    }

    fn has_pruned(&self) -> bool {
        self.has_pruned
    }
}

impl AnyModel {
    /// Adds the back-pointers of the frontier's newest column.
    fn push_column(&mut self) {
        let mut pointers = self.spare.pop().unwrap_or_default();
        pointers.clear();
        let nodes = self.frontier.current.iter();
        pointers.extend(nodes.map(|node| BackPointer {
            state: node.state.packed(),
            back: node.back,
            references: 1,
        }));
        if let Some(depth) = self.columns.len().checked_sub(1) {
            let before = &mut self.columns[depth].pointers;
            pointers.iter().for_each(|pointer| before[usize::from(pointer.back)].references += 1);
            (0..before.len()).for_each(|index| self.release(depth, index));
        }
        self.pointers += pointers.len();
        self.columns.push_back(Column { alive: pointers.len(), pointers });
    }

    /// Drops a reference to a pointer, and so on back through each ancestor left without any.
    fn release(&mut self, depth: usize, mut index: usize) {
        for column in self.columns.range_mut(..=depth).rev() {
            let pointer = &mut column.pointers[index];
            pointer.references -= 1;
            if pointer.references > 0 {
                return;
            }
            column.alive -= 1;
            index = pointer.back.into();
        }
    }

    /// The states and indices on the path to a pointer of the newest column, newest first.
    fn ancestry(&self, mut index: usize) -> impl Iterator<Item = (State, usize)> {
        self.columns.iter().rev().map(move |column| {
            let pointer = column.pointers[index];
            (State::unpack(pointer.state), std::mem::replace(&mut index, pointer.back.into()))
        })
    }
}
