//! Packing sorted words into a double array.

use std::cmp::Reverse;
use std::ops::Range;

use super::codes::Codes;
use super::node::{Node, ROOT};
use super::packer::Packer;

/// A node whose children have no slots yet.
struct Pending {
    slot: u32,
    /// The length of its prefix, in bytes.
    depth: u32,
    /// The words that go on from it.
    words: Range<u32>,
}

/// The nodes of `entries`, which are sorted, distinct and not empty, and the base of the root.
pub(super) fn nodes<V>(
    codes: &Codes,
    entries: &mut [(impl AsRef<str>, Option<V>)],
) -> (Vec<Node<V>>, u32) {
    let alphabet = codes.characters.len();
    let mut builder = Builder {
        codes,
        nodes: Vec::new(),
        packer: Packer::default(),
        children: Vec::new(),
        labels: Vec::new(),
    };
    let mut first_characters = Vec::new();
    let root_base = builder.expand(
        entries,
        Pending { slot: ROOT, depth: 0, words: 0..entries.len() as u32 },
        &mut first_characters,
    );
    // The nodes with the most children are hardest to place, and the rest fill the gaps that they leave.
    first_characters.sort_by_key(|node| Reverse(node.words.len()));
    let mut deeper = Vec::new();
    first_characters.into_iter().for_each(|node| _ = builder.expand(entries, node, &mut deeper));
    deeper.reverse();
    while let Some(node) = deeper.pop() {
        builder.expand(entries, node, &mut deeper);
    }
    // Any base plus any code is then a slot.
    let mut nodes = builder.nodes;
    nodes.reserve_exact(alphabet);
    nodes.resize_with(nodes.len() + alphabet, Node::free);
    nodes.shrink_to_fit();
    (nodes, root_base)
}

struct Builder<'a, V> {
    codes: &'a Codes,
    nodes: Vec<Node<V>>,
    packer: Packer,
    /// The children of the node at hand, and their codes.
    children: Vec<Pending>,
    labels: Vec<u32>,
}

impl<V> Builder<'_, V> {
    /// Gives a node's children their slots, adds those that have children to `pending`, and
    /// returns their base.
    fn expand(
        &mut self,
        entries: &mut [(impl AsRef<str>, Option<V>)],
        node: Pending,
        pending: &mut Vec<Pending>,
    ) -> u32 {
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
        self.labels.clear();
        self.labels.extend(self.children.iter().map(|child| child.slot));
        let base = self.packer.place(&self.labels);
        let end = self.labels.iter().max().map_or(0, |&label| (base + label) as usize + 1);
        self.nodes.resize_with(self.nodes.len().max(end), Node::free);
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
        base
    }
}
