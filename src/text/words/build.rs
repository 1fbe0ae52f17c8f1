//! Packing sorted words into a double array.

use std::cmp::Reverse;
use std::ops::Range;

use super::codes::Codes;
use super::node::{Node, ROOT};

/// A node whose children have no slots yet.
struct Pending {
    slot: u32,
    /// The length of its prefix, in bytes.
    depth: u32,
    /// The words that go on from it.
    words: Range<u32>,
}

/// Lays out `entries`, which are sorted, distinct and not empty.
pub(super) fn nodes<V>(
    codes: &Codes,
    entries: &mut [(impl AsRef<str>, Option<V>)],
) -> Vec<Node<V>> {
    // The root's children lie at their codes.
    let alphabet = codes.characters.len();
    let mut builder =
        Builder { codes, nodes: Vec::new(), slots: Slots::new(alphabet), children: Vec::new() };
    let mut first_characters = Vec::new();
    builder.expand(
        entries,
        Pending { slot: ROOT, depth: 0, words: 0..entries.len() as u32 },
        &mut first_characters,
    );
    // The nodes with the most children are hardest to place, and the rest fill the gaps that they leave.
    first_characters.sort_by_key(|node| Reverse(node.words.len()));
    let mut deeper = Vec::new();
    first_characters.into_iter().for_each(|node| builder.expand(entries, node, &mut deeper));
    deeper.reverse();
    while let Some(node) = deeper.pop() {
        builder.expand(entries, node, &mut deeper);
    }
    // Any base plus any code is then a slot.
    let mut nodes = builder.nodes;
    nodes.reserve_exact(alphabet);
    nodes.resize_with(nodes.len() + alphabet, Node::free);
    nodes.shrink_to_fit();
    nodes
}

struct Builder<'a, V> {
    codes: &'a Codes,
    nodes: Vec<Node<V>>,
    slots: Slots,
    /// Those of the node at hand, each with its code for a slot.
    children: Vec<Pending>,
}

impl<V> Builder<'_, V> {
    /// Gives a node's children their slots, and adds those that have children to `pending`.
    fn expand(
        &mut self,
        entries: &mut [(impl AsRef<str>, Option<V>)],
        node: Pending,
        pending: &mut Vec<Pending>,
    ) {
        self.children.clear();
        let mut previous = None;
        for at in node.words {
            let Some(c) = entries[at as usize].0.as_ref()[node.depth as usize..].chars().next()
            else {
                continue;
            };
            match self.children.last_mut().filter(|_| previous == Some(c)) {
                Some(child) => child.words.end += 1,
                None => {
                    let depth = node.depth + c.len_utf8() as u32;
                    self.children.push(Pending {
                        slot: self.codes.of(c).0,
                        depth,
                        words: at..at + 1,
                    });
                }
            }
            previous = Some(c);
        }
        let base = if node.slot == ROOT { 0 } else { self.slots.take(&self.children) };
        if self.nodes.len() < self.slots.end {
            self.nodes.resize_with(self.slots.end, Node::free);
        }
        if let Some(node) = self.nodes.get_mut(node.slot as usize) {
            node.base = base;
        }
        for mut child in self.children.drain(..) {
            child.slot += base;
            let (shortest, value) = &mut entries[child.words.start as usize];
            let value = value.take_if(|_| shortest.as_ref().len() == child.depth as usize);
            child.words.start += u32::from(value.is_some());
            self.nodes[child.slot as usize] = Node { parent: node.slot, base: 0, value };
            if !child.words.is_empty() {
                pending.push(child);
            }
        }
    }
}

/// Which slots are taken, a bit for each.
struct Slots {
    taken: Vec<u64>,
    /// One past the last that is.
    end: usize,
    /// Where the search for a node's least child starts, by the log of its number of children. None
    /// ever moves back, so all the searches together take linear time.
    cursors: [usize; 33],
    alphabet: usize,
}

impl Slots {
    fn new(alphabet: usize) -> Self {
        Self { taken: Vec::new(), end: alphabet, cursors: [alphabet; 33], alphabet }
    }

    /// Takes a slot for each child, and returns their base, which is never 0.
    fn take(&mut self, children: &[Pending]) -> u32 {
        let words = (self.end + self.alphabet) / 64 + 3;
        if self.taken.len() < words {
            self.taken.resize(words, 0);
        }
        let codes = || children.iter().map(|child| child.slot as usize);
        let least = codes().min().unwrap_or_default();
        let class = children.len().next_power_of_two().ilog2() as usize;
        let mut base = self.cursors[class] - least;
        // Sixty-four bases are tried at once.
        let free_bases = loop {
            let free = codes().try_fold(u64::MAX, |free, code| {
                Some(free & !self.window(base + code)).filter(|&free| free != 0)
            });
            match free {
                Some(free) => break free,
                None => base += 64,
            }
        };
        base += free_bases.trailing_zeros() as usize;
        self.cursors[class] = base + least;
        for slot in codes().map(|code| base + code) {
            self.taken[slot / 64] |= 1 << (slot % 64);
            self.end = self.end.max(slot + 1);
        }
        base as u32
    }

    /// The bits of the 64 slots from `first`.
    #[inline]
    fn window(&self, first: usize) -> u64 {
        let pair =
            u128::from(self.taken[first / 64 + 1]) << 64 | u128::from(self.taken[first / 64]);
        (pair >> (first % 64)) as u64
    }
}
