//! Every column of a run, kept whole for the algorithms that look back over them.

use super::edges::Node;
use super::frontier::{AllowedSet, Frontier, endings};
use crate::dense::input::bound::{BoundInput, Cells};
use crate::dense::path::Path;
use crate::dense::tables::index::State;
use crate::dense::tables::rows::Rows;
use crate::score::Score;
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

#[derive(Clone, Debug)]
pub(crate) struct Columns {
    pub columns: Rows<Node>,
    pub end: Vec<f64>,
    ignored_allowed: Vec<usize>,
    unknown_symbols: usize,
    options: SearchOptions,
    node_bytes: usize,
}

impl Columns {
    /// Refuses an input whose columns could pass the limit, with `extra_bytes` more for each node.
    pub fn check_memory(
        input: &BoundInput,
        options: &SearchOptions,
        extra_bytes: usize,
    ) -> Result<(), SearchFailure> {
        let most = u64::from(u32::MAX - 1) * size_of::<Node>() as u64;
        // Nodes are numbered in 32 bits.
        let options = options.max_trellis_bytes(options.max_trellis_bytes.min(most));
        input.check_memory(&options, size_of::<Node>() + extra_bytes, Cells::Live)
    }

    /// The columns of Viterbi, for an input that is not empty.
    pub fn of_best_paths(
        input: &BoundInput,
        options: &SearchOptions,
    ) -> Result<Self, SearchFailure> {
        let mut columns = Self::new(input, options, 0)?;
        let mut frontier = Frontier::default();
        for position in 0..input.len() {
            let outcome = frontier.advance(input, position, options);
            columns.record(&frontier, outcome.ok_or(SearchFailure::DeadEnd(position))?)?;
        }
        let can_end = endings(&frontier.current, input.end).next().is_some();
        can_end.then_some(columns).ok_or(SearchFailure::Unfinished(input.len() - 1))
    }

    /// An empty table, or the error of [`Columns::check_memory`].
    pub fn new(
        input: &BoundInput,
        options: &SearchOptions,
        extra_bytes: usize,
    ) -> Result<Self, SearchFailure> {
        Self::check_memory(input, options, extra_bytes)?;
        Ok(Self {
            columns: Rows::default(),
            end: input.end.to_vec(),
            ignored_allowed: Vec::new(),
            unknown_symbols: input.unknown_symbols(),
            options: *options,
            node_bytes: size_of::<Node>() + extra_bytes,
        })
    }

    /// Keeps the column that `frontier` has just made, and what it pruned from the one before.
    pub fn record(
        &mut self,
        frontier: &Frontier,
        outcome: AllowedSet,
    ) -> Result<(), SearchFailure> {
        let position = self.len();
        if !self.columns.can_take(frontier.current.len(), self.node_bytes, &self.options) {
            return Err(SearchFailure::TooLong(position));
        }
        if position > 0 {
            self.columns.row_mut(position - 1).copy_from_slice(&frontier.previous);
        }
        if outcome == AllowedSet::Ignored {
            self.ignored_allowed.push(position);
        }
        self.columns.push(frontier.current.iter().copied());
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.columns.len()
    }

    /// The index of a live state among all the nodes.
    pub fn find(&self, position: usize, state: State) -> Option<usize> {
        let column = (position < self.len()).then(|| self.columns.row(position))?;
        let at = column.binary_search_by_key(&state, |node| node.state).ok()?;
        Some(self.columns.span(position).start + at)
    }

    pub fn path(&self, states: Vec<State>, score: Score) -> Path<State> {
        let ignored_allowed = self.ignored_allowed.clone();
        Path { states, score, ignored_allowed, unknown_symbols: self.unknown_symbols }
    }
}
