//! From sorted words to a trie.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::packer::{Packer, size_class};
use super::tables::{END, NARROW_LABEL, Shape, Trie, WIDE_LABEL, WordClass, hash};

/// A node, before it has a slot.
#[derive(Clone, Copy)]
struct Child {
    row: u32,
    label: u32,
    /// A class, or the number of classes plus the index of its own row.
    number: u32,
}

impl Trie {
    /// `words` are sorted, distinct and not empty, and their classes are below `classes`.
    pub fn new(words: &[(&str, WordClass)], classes: u32) -> Self {
        let codes = codes(words);
        let code_bits = bits_for(codes.iter().copied().max().unwrap_or(0)).max(NARROW_LABEL);
        let mut singles = vec![0; codes.len()];
        // The row of a pair is at first its first code.
        let mut pairs: Vec<Child> = Vec::new();
        let mut longer: Vec<Child> = Vec::new();
        let mut rows = 0;
        // The codes of the last word, and the index of the node of each from its second on.
        let mut path: Vec<(u32, usize)> = Vec::new();
        for &(word, class) in words {
            let mut len = 0;
            for c in word.chars() {
                let label = codes[c as usize];
                if word.len() == c.len_utf8() {
                    singles[c as usize] = class;
                }
                if len >= path.len() || path[len].0 != label {
                    path.truncate(len);
                    match len {
                        0 => {}
                        1 => pairs.push(Child { row: path[0].0, label, number: 0 }),
                        _ => {
                            let parents = if len == 2 { &mut pairs } else { &mut longer };
                            let parent = &mut parents[path[len - 1].1].number;
                            let own_class = *parent;
                            if own_class < classes {
                                *parent = classes + rows;
                                rows += 1;
                            }
                            let row = *parent - classes;
                            if (1..classes).contains(&own_class) {
                                longer.push(Child { row, label: END, number: own_class });
                            }
                            longer.push(Child { row, label, number: 0 });
                        }
                    }
                    let nodes = if len == 1 { pairs.len() } else { longer.len() };
                    path.push((label, nodes.saturating_sub(1)));
                }
                len += 1;
            }
            // A word sorts before those that go on from it, so its node is new.
            match len {
                1 => {}
                2 => pairs[path[1].1].number = class,
                _ => longer[path[len - 1].1].number = class,
            }
        }

        for pair in &mut pairs {
            let (row, label) = hash(code_bits, pair.row, pair.label);
            *pair = Child { row: row as u32, label, ..*pair };
        }
        let pair_bases = place(&pairs, 4 << code_bits);
        let bases = place(&longer, rows as usize);
        let number_bits = bits_for(classes + bases.iter().copied().max().unwrap_or(0));
        let is_wide = code_bits > NARROW_LABEL || NARROW_LABEL + number_bits > 32;
        let shape = Shape { is_wide, code_bits, classes };

        let table = |children: &[Child], own_bases: &[u32]| {
            // Any base plus any label is then a slot.
            let len =
                own_bases.iter().copied().max().unwrap_or(0) as usize + (1 << shape.code_bits);
            let slots = children.iter().map(|child| {
                let row = child.number.checked_sub(classes);
                let number = row.map_or(child.number, |row| shape.classes + bases[row as usize]);
                ((own_bases[child.row as usize] + child.label) as usize, child.label, number)
            });
            write(shape, len, slots)
        };
        let characters = (0..codes.len()).map(|c| (c, codes[c], singles[c]));
        Self {
            shape,
            characters: write(shape, codes.len() + 1, characters),
            pairs: table(&pairs, &pair_bases),
            longer: table(&longer, &bases),
            pair_bases: pair_bases.iter().flat_map(|base| base.to_le_bytes()).collect(),
        }
    }
}

fn bits_for(most: u32) -> u32 {
    u32::BITS - most.leading_zeros()
}

/// By code point. The commonest characters get the least codes, so that rows are short.
fn codes(words: &[(&str, WordClass)]) -> Vec<u32> {
    let mut uses: Vec<u32> = Vec::new();
    for (word, _) in words {
        for c in word.chars() {
            if uses.len() <= c as usize {
                uses.resize(c as usize + 1, 0);
            }
            uses[c as usize] += u32::from(word.len() > c.len_utf8());
        }
    }
    let mut used: Vec<usize> = (0..uses.len()).filter(|&c| uses[c] > 0).collect();
    used.sort_by_key(|&c| Reverse(uses[c]));
    let mut codes = uses;
    (END + 1..).zip(used).for_each(|(code, c)| codes[c] = code);
    codes
}

/// The base of each of so many rows.
fn place(children: &[Child], rows: usize) -> Vec<u32> {
    // A counting sort by row, in which each row's start moves on to its end.
    let mut ends = vec![0; rows + 1];
    children.iter().for_each(|child| ends[child.row as usize + 1] += 1);
    (0..rows).for_each(|row| ends[row + 1] += ends[row]);
    let mut labels = vec![0; children.len()];
    for child in children {
        labels[ends[child.row as usize]] = child.label;
        ends[child.row as usize] += 1;
    }
    let mut start = 0;
    let row = |&end: &usize| &labels[std::mem::replace(&mut start, end)..end];
    let rows = Vec::from_iter(ends[..rows].iter().map(row));
    let mut largest_first = Vec::from_iter(0..rows.len());
    largest_first.sort_by_key(|&row| Reverse(size_class(rows[row])));
    let (mut packer, mut bases) = (Packer::default(), vec![0; rows.len()]);
    largest_first.into_iter().for_each(|row| bases[row] = packer.place(rows[row]));
    bases
}

/// A table of `len` slots, from the index, the label and the number of those that are taken.
fn write(
    shape: Shape,
    len: usize,
    slots: impl Iterator<Item = (usize, u32, u32)>,
) -> Cow<'static, [u8]> {
    let (width, label_bits) = if shape.is_wide { (8, WIDE_LABEL) } else { (4, NARROW_LABEL) };
    let mut bytes = vec![0; len * width];
    for (index, label, number) in slots {
        let slot = (u64::from(number) << label_bits | u64::from(label)).to_le_bytes();
        bytes[index * width..][..width].copy_from_slice(&slot[..width]);
    }
    bytes.into()
}
