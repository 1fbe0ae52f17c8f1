//! Look-ups in the trie. No step branches on what it loads, so the cache misses of many steps can
//! overlap.

use std::fmt;
use std::hint::select_unpredictable;

use super::tables::{
    END, FrequencyIndex, HASH_MULTIPLIER, NARROW_LABEL, Shape, Trie, WIDE_LABEL, hash,
};

/// A character's number in a trie. The default, 0, is for characters that occur in no multi-character
/// word.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Code(pub u32);

/// A prefix of two characters or more. For a leaf this is its frequency index, and for an inner node
/// `frequency_count` plus its base. The default, 0, means that no word has this prefix.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Node(pub u32);

/// A trie's tables, borrowed so that a loop keeps them in registers. A slot has `WIDTH` bytes.
#[derive(Clone, Copy)]
pub(crate) struct Steps<'a, const WIDTH: usize> {
    pub(super) shape: Shape,
    pub(super) characters: &'a [[u8; WIDTH]],
    pub(super) pair_bases: &'a [[u8; 4]],
    pub(super) pairs: &'a [[u8; WIDTH]],
    longer: &'a [[u8; WIDTH]],
}

/// Evaluates `$body` with the [`Steps`] of a trie, for which it is compiled in either width.
macro_rules! with_steps {
    ($trie:expr, |$steps:ident| $body:expr) => {
        if $trie.shape.is_wide {
            let $steps = $trie.steps::<8>();
            $body
        } else {
            let $steps = $trie.steps::<4>();
            $body
        }
    };
}
pub(crate) use with_steps;

impl<const WIDTH: usize> Steps<'_, WIDTH> {
    /// The label and the number of a slot.
    #[inline(always)]
    fn slot(bytes: &[u8; WIDTH]) -> (u32, u32) {
        let label_bits = if WIDTH == 8 { WIDE_LABEL } else { NARROW_LABEL };
        let mut slot = [0; 8];
        slot[..WIDTH].copy_from_slice(bytes);
        let slot = u64::from_le_bytes(slot);
        ((slot & ((1 << label_bits) - 1)) as u32, (slot >> label_bits) as u32)
    }

    /// The node in `slot`, if that has the label which was looked for.
    #[inline(always)]
    pub fn node(slot: &[u8; WIDTH], label: u32) -> Node {
        let (found, number) = Self::slot(slot);
        Node(select_unpredictable(found == label, number, 0))
    }

    /// The code of a character, and its frequency index as a word.
    #[inline(always)]
    pub fn character(&self, code_point: impl Into<u32>) -> (Code, FrequencyIndex) {
        let index = (code_point.into() as usize).min(self.characters.len() - 1);
        let (code, frequency_index) = Self::slot(&self.characters[index]);
        (Code(code), frequency_index)
    }

    #[inline(always)]
    pub fn pair(&self, first: Code, second: Code) -> Node {
        let code_bits = if WIDTH == 8 { self.shape.code_bits } else { NARROW_LABEL };
        let (row, label) = hash(code_bits, first.0, second.0);
        Self::node(&self.pairs[(u32::from_le_bytes(self.pair_bases[row]) + label) as usize], label)
    }

    /// Whether `node` has children.
    #[inline(always)]
    pub fn has_children(&self, node: Node) -> bool {
        node.0 >= self.shape.frequency_count
    }

    /// The child of the inner `node` for one more character.
    #[inline(always)]
    pub fn child(&self, node: Node, code: Code) -> Node {
        Self::node(&self.child_slot(node, code), code.0)
    }

    /// The memory load of [`child`](Self::child) alone, for loops that overlap many loads.
    #[inline(always)]
    pub fn child_slot(&self, node: Node, code: Code) -> [u8; WIDTH] {
        self.longer[(node.0 - self.shape.frequency_count + code.0) as usize]
    }

    /// The frequency index of an inner `node`.
    #[inline(always)]
    pub fn inner_frequency_index(&self, node: Node) -> FrequencyIndex {
        self.child(node, Code(END)).0
    }

    #[inline(always)]
    fn frequency_index(&self, node: Node) -> FrequencyIndex {
        if self.has_children(node) { self.inner_frequency_index(node) } else { node.0 }
    }

    /// The frequency index of a word, or 0. Each character is given as [`character`](Self::character)
    /// returns it.
    #[inline(always)]
    pub fn frequency_index_of(
        &self,
        mut characters: impl Iterator<Item = (Code, FrequencyIndex)>,
    ) -> FrequencyIndex {
        let Some((first, frequency_index)) = characters.next() else { return 0 };
        let Some((second, _)) = characters.next() else { return frequency_index };
        let step = |node, (code, _)| self.has_children(node).then(|| self.child(node, code));
        characters
            .try_fold(self.pair(first, second), step)
            .map_or(0, |node| self.frequency_index(node))
    }

    /// Calls `each` with the length and frequency index of every multi-character word that `codes`
    /// start with.
    #[inline(always)]
    fn for_each_longer_word(
        &self,
        mut codes: impl Iterator<Item = Code>,
        mut each: impl FnMut(usize, FrequencyIndex),
    ) {
        let (Some(first), Some(second)) = (codes.next(), codes.next()) else { return };
        let mut node = self.pair(first, second);
        for len in 2.. {
            let frequency_index = self.frequency_index(node);
            if frequency_index != 0 {
                each(len, frequency_index);
            }
            let Some(next) = self.has_children(node).then(|| codes.next()).flatten() else {
                return;
            };
            node = self.child(node, next);
        }
    }

    /// Each taken slot of `table` as its row's base, its label and its node, sorted.
    fn rows(table: &[[u8; WIDTH]]) -> Vec<(u32, u32, Node)> {
        let taken = (0..).zip(table.iter().map(Self::slot)).filter(|(_, (_, number))| *number != 0);
        let mut rows = Vec::from_iter(
            taken.map(|(index, (label, number))| (index - label, label, Node(number))),
        );
        rows.sort_unstable_by_key(|slot| (slot.0, slot.1));
        rows
    }

    fn entries(&self) -> Vec<(String, FrequencyIndex)> {
        let Shape { code_bits, frequency_count, .. } = self.shape;
        let mut entries = Vec::new();
        let mut characters = vec!['\0'; 1 << code_bits];
        for c in ('\0'..=char::MAX).take_while(|&c| (c as usize) < self.characters.len()) {
            let (code, frequency_index) = self.character(c);
            characters[code.0 as usize] = c;
            entries.extend((frequency_index != 0).then(|| (c.to_string(), frequency_index)));
        }
        // Inverts the multiplier modulo 2⁶⁴ by Newton's iteration, which doubles the correct bits at
        // each step.
        let refine = |inverse: u64, _| {
            inverse.wrapping_mul(2u64.wrapping_sub(HASH_MULTIPLIER.wrapping_mul(inverse)))
        };
        let inverse = (0..5).fold(HASH_MULTIPLIER, refine);
        let [pairs, longer] = [self.pairs, self.longer].map(Self::rows);
        let mut waiting = Vec::new();
        for (row, &base) in (0u64..).zip(self.pair_bases) {
            for &(_, label, node) in row_at(&pairs, u32::from_le_bytes(base)) {
                let pair = (row << (code_bits - 2) | u64::from(label)).wrapping_mul(inverse);
                let character = |code: u64| characters[code as usize & ((1 << code_bits) - 1)];
                waiting.push((String::from_iter([pair >> code_bits, pair].map(character)), node));
            }
        }
        while let Some((prefix, node)) = waiting.pop() {
            if !self.has_children(node) {
                entries.push((prefix, node.0));
                continue;
            }
            for &(_, code, child) in row_at(&longer, node.0 - frequency_count) {
                let mut longer = prefix.clone();
                longer.extend((code != END).then(|| characters[code as usize]));
                waiting.push((longer, child));
            }
        }
        entries.sort_unstable();
        entries
    }
}

impl Trie {
    #[inline(always)]
    pub fn steps<const WIDTH: usize>(&self) -> Steps<'_, WIDTH> {
        Steps {
            shape: self.shape,
            characters: self.characters.as_chunks().0,
            pair_bases: self.pair_bases.as_chunks().0,
            pairs: self.pairs.as_chunks().0,
            longer: self.longer.as_chunks().0,
        }
    }

    /// Calls `each` with the length in bytes and the frequency index of every word that `text` starts
    /// with.
    #[inline]
    pub fn for_each_prefix(&self, text: &str, mut each: impl FnMut(usize, FrequencyIndex)) {
        let Some(first) = text.chars().next() else { return };
        let bytes = |len| text.chars().take(len).map(char::len_utf8).sum();
        with_steps!(self, |steps| {
            let (_, frequency_index) = steps.character(first);
            if frequency_index != 0 {
                each(first.len_utf8(), frequency_index);
            }
            let codes = text.chars().map(|c| steps.character(c).0);
            steps.for_each_longer_word(codes, |len, frequency_index| {
                each(bytes(len), frequency_index)
            })
        })
    }

    #[inline]
    pub fn get(&self, word: &str) -> Option<FrequencyIndex> {
        let frequency_index = with_steps!(self, |steps| steps
            .frequency_index_of(word.chars().map(|c| steps.character(c))));
        (frequency_index != 0).then_some(frequency_index)
    }

    /// Every word with its frequency index, sorted.
    pub fn entries(&self) -> Vec<(String, FrequencyIndex)> {
        with_steps!(self, |steps| steps.entries())
    }
}

fn row_at(rows: &[(u32, u32, Node)], base: u32) -> &[(u32, u32, Node)] {
    &rows[rows.partition_point(|slot| slot.0 < base)..rows.partition_point(|slot| slot.0 <= base)]
}

impl fmt::Debug for Trie {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trie").field("shape", &self.shape).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_trie_holds_its_words_and_no_others() {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
        let shapes = [(1, 0, 2), (1, 3, 2), (3, 40, 9), (40, 3000, 500), (70_000, 20_000, 1 << 20)];
        for (letters, count, frequency_count) in shapes {
            let mut word = || {
                let len = rng.random_range(1..7);
                let mut letter = || char::from_u32(0xe000 + rng.random_range(0..letters)).unwrap();
                (
                    String::from_iter((0..len).map(|_| letter())),
                    rng.random_range(1..frequency_count),
                )
            };
            let words: BTreeMap<String, FrequencyIndex> = (0..count).map(|_| word()).collect();
            let sorted = Vec::from_iter(
                words.iter().map(|(word, &frequency_index)| (&**word, frequency_index)),
            );
            let trie = Trie::new(&sorted, frequency_count);
            assert_eq!(trie.shape.is_wide, letters > 100);
            assert_eq!(trie.entries(), Vec::from_iter(words.clone()));
            for word in words.keys().cloned().chain((0..3000).map(|_| word().0)) {
                assert_eq!(trie.get(&word), words.get(&word).copied());
                assert_eq!(trie.get(&(word + "a")), None);
            }
        }
    }
}
