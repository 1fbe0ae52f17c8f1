//! A stream's undecided columns: a tree of back-pointers that counts its references.

use std::collections::VecDeque;

use crate::dense::exact::frontier::Frontier;
use crate::dense::tables::index::State;

#[derive(Clone, Debug, Default)]
pub(super) struct Pending {
    columns: VecDeque<Column>,
    links: usize,
    spare: Vec<Vec<Link>>,
}

#[derive(Clone, Debug)]
struct Column {
    links: Vec<Link>,
    /// How many of the links lie on a surviving path.
    alive: usize,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    state: u16,
    back: u16,
    /// The surviving links that point here, and one more while this column is the newest.
    holders: u16,
}

impl Pending {
    pub fn len(&self) -> usize {
        self.columns.len()
    }

    pub fn bytes(&self) -> u64 {
        (self.links * size_of::<Link>() + self.columns.len() * size_of::<Column>()) as u64
    }

    pub fn push(&mut self, frontier: &Frontier) {
        let mut links = self.spare.pop().unwrap_or_default();
        links.clear();
        let nodes = frontier.current.iter();
        links.extend(nodes.map(|node| Link {
            state: node.state.packed(),
            back: node.back,
            holders: 1,
        }));
        if let Some(depth) = self.columns.len().checked_sub(1) {
            let before = &mut self.columns[depth].links;
            links.iter().for_each(|link| before[usize::from(link.back)].holders += 1);
            (0..before.len()).for_each(|place| self.release(depth, place));
        }
        self.links += links.len();
        self.columns.push_back(Column { alive: links.len(), links });
    }

    /// Lets go of a link, and of each ancestor that this leaves without a holder.
    fn release(&mut self, depth: usize, mut place: usize) {
        for column in self.columns.range_mut(..=depth).rev() {
            let link = &mut column.links[place];
            link.holders -= 1;
            if link.holders > 0 {
                return;
            }
            column.alive -= 1;
            place = link.back.into();
        }
    }

    pub fn keep_newest(&mut self, keep: &[bool]) {
        let depth = self.columns.len() - 1;
        (0..keep.len()).filter(|&place| !keep[place]).for_each(|place| {
            self.release(depth, place);
            self.links -= 1;
        });
        self.columns[depth].links.retain(|link| link.holders > 0);
    }

    /// Moves the oldest states to `settled` for as long as all paths agree on them.
    pub fn settle(&mut self, settled: &mut Vec<State>) {
        while self.columns.front().is_some_and(|column| column.alive == 1) {
            let Some(Column { links, .. }) = self.columns.pop_front() else { break };
            let survivor = links.iter().find(|link| link.holders > 0);
            settled.extend(survivor.map(|link| State::unpack(link.state)));
            self.links -= links.len();
            self.spare.push(links);
        }
    }

    /// The states and places on the path to a link of the newest column, newest first.
    pub fn ancestry(&self, mut place: usize) -> impl Iterator<Item = (State, usize)> {
        self.columns.iter().rev().map(move |column| {
            let link = column.links[place];
            (State::unpack(link.state), std::mem::replace(&mut place, link.back.into()))
        })
    }
}
