//! Every column of a run, kept whole for the algorithms that look back over them.

use crate::dense::exact::frontier::{AllowedSet, Frontier, Node};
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
    max_nodes: u64,
}

impl Columns {
    /// No columns yet, if `input` fits the limit with `extra_bytes` more for each node.
    pub fn new(
        input: &BoundInput,
        options: &SearchOptions,
        extra_bytes: usize,
    ) -> Result<Self, SearchFailure> {
        let node_bytes = size_of::<Node>() + extra_bytes;
        input.check_memory(options, node_bytes, Cells::Live)?;
        Ok(Self {
            columns: Rows::default(),
            end: input.end.to_vec(),
            ignored_allowed: Vec::new(),
            unknown_symbols: input.unknown_symbols(),
            max_nodes: options.max_trellis_bytes / node_bytes as u64,
        })
    }

    /// Keeps the column that `frontier` has just made, and what it pruned from the one before.
    pub fn record(
        &mut self,
        frontier: &Frontier,
        outcome: AllowedSet,
    ) -> Result<(), SearchFailure> {
        let position = self.len();
        if (self.columns.items().len() + frontier.current.len()) as u64 > self.max_nodes {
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

    /// The place of a live state among all the nodes.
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
