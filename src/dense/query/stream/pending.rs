//! A stream's undecided columns: a tree of back-pointers that counts its references.
//!
//! A pointer dies when no live path runs through it. Once the oldest column has one pointer left,
//! all paths agree there, and its state is settled: this is on-line Viterbi.

use std::collections::VecDeque;

use crate::dense::exact::frontier::Frontier;
use crate::dense::tables::index::State;

#[derive(Clone, Debug, Default)]
pub(super) struct Pending {
    columns: VecDeque<Column>,
    pointers: usize,
    spare: Vec<Vec<BackPointer>>,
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
    holders: u16,
}

impl Pending {
    pub fn len(&self) -> usize {
        self.columns.len()
    }

    pub fn bytes(&self) -> u64 {
        (self.pointers * size_of::<BackPointer>() + self.columns.len() * size_of::<Column>()) as u64
    }

    pub fn push(&mut self, frontier: &Frontier) {
        let mut pointers = self.spare.pop().unwrap_or_default();
        pointers.clear();
        let nodes = frontier.current.iter();
        pointers.extend(nodes.map(|node| BackPointer {
            state: node.state.packed(),
            back: node.back,
            holders: 1,
        }));
        if let Some(depth) = self.columns.len().checked_sub(1) {
            let before = &mut self.columns[depth].pointers;
            pointers.iter().for_each(|pointer| before[usize::from(pointer.back)].holders += 1);
            (0..before.len()).for_each(|index| self.release(depth, index));
        }
        self.pointers += pointers.len();
        self.columns.push_back(Column { alive: pointers.len(), pointers });
    }

    /// Lets go of a pointer, and of each ancestor that this leaves without a holder.
    fn release(&mut self, depth: usize, mut index: usize) {
        for column in self.columns.range_mut(..=depth).rev() {
            let pointer = &mut column.pointers[index];
            pointer.holders -= 1;
            if pointer.holders > 0 {
                return;
            }
            column.alive -= 1;
            index = pointer.back.into();
        }
    }

    pub fn keep_newest(&mut self, keep: &[bool]) {
        let depth = self.columns.len() - 1;
        (0..keep.len()).filter(|&index| !keep[index]).for_each(|index| {
            self.release(depth, index);
            self.pointers -= 1;
        });
        self.columns[depth].pointers.retain(|pointer| pointer.holders > 0);
    }

    /// Moves the oldest states to `settled` for as long as all paths agree on them.
    pub fn settle(&mut self, settled: &mut Vec<State>) {
        while self.columns.front().is_some_and(|column| column.alive == 1) {
            let Some(Column { pointers, .. }) = self.columns.pop_front() else { break };
            let survivor = pointers.iter().find(|pointer| pointer.holders > 0);
            settled.extend(survivor.map(|pointer| State::unpack(pointer.state)));
            self.pointers -= pointers.len();
            self.spare.push(pointers);
        }
    }

    /// The states and indices on the path to a pointer of the newest column, newest first.
    pub fn ancestry(&self, mut index: usize) -> impl Iterator<Item = (State, usize)> {
        self.columns.iter().rev().map(move |column| {
            let pointer = column.pointers[index];
            (State::unpack(pointer.state), std::mem::replace(&mut index, pointer.back.into()))
        })
    }
}
