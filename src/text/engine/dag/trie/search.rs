//! Reading a trie. No step branches on what it finds, so many can wait for memory at once.

use std::fmt;
use std::hint::select_unpredictable;

use super::tables::{END, MIXER, NARROW_LABEL, Shape, Trie, WIDE_LABEL, WordClass, hash};

/// A character's number in a trie. The default is that of one that no longer word has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Code(pub u32);

/// A prefix of two characters or more, as the number in its slot: its class, unless it goes on.
/// The default is no word's prefix.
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

    /// The code of a character, and its class as a word.
    #[inline(always)]
    pub fn character(&self, code_point: impl Into<u32>) -> (Code, WordClass) {
        let index = (code_point.into() as usize).min(self.characters.len() - 1);
        let (code, class) = Self::slot(&self.characters[index]);
        (Code(code), class)
    }

    #[inline(always)]
    pub fn pair(&self, first: Code, second: Code) -> Node {
        let code_bits = if WIDTH == 8 { self.shape.code_bits } else { NARROW_LABEL };
        let (row, label) = hash(code_bits, first.0, second.0);
        Self::node(&self.pairs[(u32::from_le_bytes(self.pair_bases[row]) + label) as usize], label)
    }

    /// Whether some word goes on from `node`.
    #[inline(always)]
    pub fn goes_on(&self, node: Node) -> bool {
        node.0 >= self.shape.classes
    }

    /// One character more than a `node` that goes on.
    #[inline(always)]
    pub fn child(&self, node: Node, code: Code) -> Node {
        Self::node(&self.child_slot(node, code), code.0)
    }

    /// The load of [`child`](Self::child), for a loop of loads alone.
    #[inline(always)]
    pub fn child_slot(&self, node: Node, code: Code) -> [u8; WIDTH] {
        self.longer[(node.0 - self.shape.classes + code.0) as usize]
    }

    /// The class of a `node` that goes on.
    #[inline(always)]
    pub fn inner_class(&self, node: Node) -> WordClass {
        self.child(node, Code(END)).0
    }

    #[inline(always)]
    fn class(&self, node: Node) -> WordClass {
        if self.goes_on(node) { self.inner_class(node) } else { node.0 }
    }

    /// The class of the word that has these characters, each as its code and its own class.
    #[inline(always)]
    pub fn class_of(&self, mut characters: impl Iterator<Item = (Code, WordClass)>) -> WordClass {
        let Some((first, class)) = characters.next() else { return 0 };
        let Some((second, _)) = characters.next() else { return class };
        let step = |node, (code, _)| self.goes_on(node).then(|| self.child(node, code));
        characters.try_fold(self.pair(first, second), step).map_or(0, |node| self.class(node))
    }

    /// Calls `each` with the length and the class of every word of two characters or more that
    /// `codes` start with.
    #[inline(always)]
    fn for_each_longer_word(
        &self,
        mut codes: impl Iterator<Item = Code>,
        mut each: impl FnMut(usize, WordClass),
    ) {
        let (Some(first), Some(second)) = (codes.next(), codes.next()) else { return };
        let mut node = self.pair(first, second);
        for len in 2.. {
            let class = self.class(node);
            if class != 0 {
                each(len, class);
            }
            let Some(next) = self.goes_on(node).then(|| codes.next()).flatten() else { return };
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

    fn entries(&self) -> Vec<(String, WordClass)> {
        let Shape { code_bits, classes, .. } = self.shape;
        let mut entries = Vec::new();
        let mut characters = vec!['\0'; 1 << code_bits];
        for c in ('\0'..=char::MAX).take_while(|&c| (c as usize) < self.characters.len()) {
            let (code, class) = self.character(c);
            characters[code.0 as usize] = c;
            entries.extend((class != 0).then(|| (c.to_string(), class)));
        }
        // Newton's iteration doubles the right bits of an inverse each time.
        let refine =
            |inverse: u64, _| inverse.wrapping_mul(2u64.wrapping_sub(MIXER.wrapping_mul(inverse)));
        let unmixer = (0..5).fold(MIXER, refine);
        let [pairs, longer] = [self.pairs, self.longer].map(Self::rows);
        let mut waiting = Vec::new();
        for (row, &base) in (0u64..).zip(self.pair_bases) {
            for &(_, label, node) in row_at(&pairs, u32::from_le_bytes(base)) {
                let pair = (row << (code_bits - 2) | u64::from(label)).wrapping_mul(unmixer);
                let character = |code: u64| characters[code as usize & ((1 << code_bits) - 1)];
                waiting.push((String::from_iter([pair >> code_bits, pair].map(character)), node));
            }
        }
        while let Some((prefix, node)) = waiting.pop() {
            if !self.goes_on(node) {
                entries.push((prefix, node.0));
                continue;
            }
            for &(_, code, child) in row_at(&longer, node.0 - classes) {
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

    /// Calls `each` with the length in bytes and the class of every word that `text` starts with.
    #[inline]
    pub fn for_each_prefix(&self, text: &str, mut each: impl FnMut(usize, WordClass)) {
        let Some(first) = text.chars().next() else { return };
        let bytes = |len| text.chars().take(len).map(char::len_utf8).sum();
        with_steps!(self, |steps| {
            let (_, class) = steps.character(first);
            if class != 0 {
                each(first.len_utf8(), class);
            }
            let codes = text.chars().map(|c| steps.character(c).0);
            steps.for_each_longer_word(codes, |len, class| each(bytes(len), class))
        })
    }

    #[inline]
    pub fn get(&self, word: &str) -> Option<WordClass> {
        let class =
            with_steps!(self, |steps| steps.class_of(word.chars().map(|c| steps.character(c))));
        (class != 0).then_some(class)
    }

    /// Every word and its class, sorted.
    pub fn entries(&self) -> Vec<(String, WordClass)> {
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
        for (letters, count, classes) in shapes {
            let mut word = || {
                let len = rng.random_range(1..7);
                let mut letter = || char::from_u32(0xe000 + rng.random_range(0..letters)).unwrap();
                (String::from_iter((0..len).map(|_| letter())), rng.random_range(1..classes))
            };
            let words: BTreeMap<String, WordClass> = (0..count).map(|_| word()).collect();
            let sorted = Vec::from_iter(words.iter().map(|(word, &class)| (&**word, class)));
            let trie = Trie::new(&sorted, classes);
            assert_eq!(trie.shape.is_wide, letters > 100);
            assert_eq!(trie.entries(), Vec::from_iter(words.clone()));
            for word in words.keys().cloned().chain((0..3000).map(|_| word().0)) {
                assert_eq!(trie.get(&word), words.get(&word).copied());
                assert_eq!(trie.get(&(word + "a")), None);
            }
        }
    }
}
