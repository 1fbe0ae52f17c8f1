//! From sorted words to a trie.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::packer::{Packer, size_class};
use super::tables::{END, FrequencyIndex, NARROW_LABEL, Shape, Trie, WIDE_LABEL, hash};

/// A node, before it has a slot.
#[derive(Clone, Copy)]
struct Child {
    row: u32,
    label: u32,
    /// A frequency index for a leaf. For an inner node, `frequency_count` plus the index of its row.
    number: u32,
}

impl Trie {
    /// `words` must be sorted, distinct and not empty, with frequency indices below `frequency_count`.
    pub fn new(words: &[(&str, FrequencyIndex)], frequency_count: u32) -> Self {
        let codes = codes(words);
        let code_bits = bits_for(codes.iter().copied().max().unwrap_or(0)).max(NARROW_LABEL);
        let mut singles = vec![0; codes.len()];
        // Until the pairs are hashed below, the `row` of a pair is its first code.
        let mut pairs: Vec<Child> = Vec::new();
        let mut longer: Vec<Child> = Vec::new();
        let mut rows = 0;
        // For each character of the previous word: its code, and the index of its node in `pairs` or
        // `longer`.
        let mut path: Vec<(u32, usize)> = Vec::new();
        for &(word, frequency_index) in words {
            let mut len = 0;
            for c in word.chars() {
                let label = codes[c as usize];
                if word.len() == c.len_utf8() {
                    singles[c as usize] = frequency_index;
                }
                if len >= path.len() || path[len].0 != label {
                    path.truncate(len);
                    match len {
                        0 => {}
                        1 => pairs.push(Child { row: path[0].0, label, number: 0 }),
                        _ => {
                            let parents = if len == 2 { &mut pairs } else { &mut longer };
                            let parent = &mut parents[path[len - 1].1].number;
                            let own_index = *parent;
                            if own_index < frequency_count {
                                *parent = frequency_count + rows;
                                rows += 1;
                            }
                            let row = *parent - frequency_count;
                            if (1..frequency_count).contains(&own_index) {
                                longer.push(Child { row, label: END, number: own_index });
                            }
                            longer.push(Child { row, label, number: 0 });
                        }
                    }
                    let nodes = if len == 1 { pairs.len() } else { longer.len() };
                    path.push((label, nodes.saturating_sub(1)));
                }
                len += 1;
            }
            // A word sorts before the words that it is a prefix of, so its node is still a leaf.
            match len {
                1 => {}
                2 => pairs[path[1].1].number = frequency_index,
                _ => longer[path[len - 1].1].number = frequency_index,
            }
        }

        for pair in &mut pairs {
            let (row, label) = hash(code_bits, pair.row, pair.label);
            *pair = Child { row: row as u32, label, ..*pair };
        }
        let pair_bases = place(&pairs, 4 << code_bits);
        let bases = place(&longer, rows as usize);
        let number_bits = bits_for(frequency_count + bases.iter().copied().max().unwrap_or(0));
        let is_wide = code_bits > NARROW_LABEL || NARROW_LABEL + number_bits > 32;
        let shape = Shape { is_wide, code_bits, frequency_count };

        let table = |children: &[Child], own_bases: &[u32]| {
            // The table is padded, so that any base plus any label is in bounds.
            let len =
                own_bases.iter().copied().max().unwrap_or(0) as usize + (1 << shape.code_bits);
            let slots = children.iter().map(|child| {
                let row = child.number.checked_sub(frequency_count);
                let number =
                    row.map_or(child.number, |row| shape.frequency_count + bases[row as usize]);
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

/// Each character's code, by code point. Common characters get small codes, which keeps rows short.
fn codes(words: &[(&str, FrequencyIndex)]) -> Vec<u32> {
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

/// Packs the rows of `children`, largest first, and returns the base of each row.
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

/// Encodes a table of `len` slots, from the index, label and number of each occupied slot.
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
