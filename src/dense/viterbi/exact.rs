//! Textbook Viterbi with back-pointers, for any model and any input.
//!
//! Its steps are those of [`Frontier`], which defines the rules. Every other kernel is a quicker
//! route to the same answer: it is tested against this one, and hands over to it when it gives up.

use crate::dense::exact::frontier::{AllowedSet, Frontier, best_ending};
use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::State;
use crate::dense::tables::rows::Rows;
use crate::dense::viterbi::kernel::Kernel;
use crate::score::Score;
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

pub(crate) const CELL_BYTES: usize = size_of::<BackPointer>();

#[derive(Clone, Copy, Debug)]
struct BackPointer {
    state: u16,
    back: u16,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    frontier: Frontier,
    pointers: Rows<BackPointer>,
}

impl Buffers {
    pub fn kernel<'a>(
        &'a mut self,
        input: &'a BoundInput<'a>,
        options: &'a SearchOptions,
        ignored_allowed: &'a mut Vec<usize>,
    ) -> Exact<'a> {
        self.frontier.reset();
        self.pointers.clear();
        Exact { input, options, ignored_allowed, buffers: self }
    }
}

pub(crate) struct Exact<'a> {
    input: &'a BoundInput<'a>,
    options: &'a SearchOptions,
    ignored_allowed: &'a mut Vec<usize>,
    buffers: &'a mut Buffers,
}

impl Kernel for Exact<'_> {
    fn begin(&mut self) -> Result<(), SearchFailure> {
        self.step(0)
    }

    fn step(&mut self, position: usize) -> Result<(), SearchFailure> {
        let Buffers { frontier, pointers } = self.buffers;
        let outcome = frontier.advance(self.input, position, self.options);
        if outcome.ok_or(SearchFailure::DeadEnd(position))? == AllowedSet::Ignored {
            self.ignored_allowed.push(position);
        }
        if !pointers.can_take(frontier.current.len(), CELL_BYTES, self.options) {
            return Err(SearchFailure::TooLong(position));
        }
        let nodes = frontier.current.iter();
        pointers
            .push(nodes.map(|node| BackPointer { state: node.state.packed(), back: node.back }));
        Ok(())
    }

    fn finish(&self) -> Option<(usize, Score)> {
        let ending =
            best_ending(&self.buffers.frontier.current, self.input.end, self.options.floor);
        ending.map(|(cell, total)| (cell, total.score))
    }

    fn state(&self, position: usize, cell: usize) -> State {
        State::unpack(self.buffers.pointers.row(position)[cell].state)
    }

    fn predecessor(&self, position: usize, cell: usize) -> usize {
        self.buffers.pointers.row(position)[cell].back.into()
    }
}
