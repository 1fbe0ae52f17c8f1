//! The first two steps of a trie, for a block of characters at once.
//!
//! Most look-ups of pairs miss the cache, so loads have loops to themselves, in which many misses
//! overlap. With slots of four bytes, all that lies between the loads is done in vectors.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, prelude::*, u32x8};

use super::search::{Code, Steps};
use super::tables::{MIXER, NARROW_LABEL, WordClass};

/// The most characters that start a look-up. A set of them is a `u64`.
pub(crate) const BLOCK: usize = u64::BITS as usize;
const LANES: usize = 8;
/// Those characters, and the few after them that their words may reach.
pub(crate) const REACH: usize = BLOCK + LANES;

const LABEL_MASK: u32 = (1 << NARROW_LABEL) - 1;
/// Unused bits in a 32-bit lane after packing two character codes.
const SPARE: u32 = u32::BITS - 2 * NARROW_LABEL;

/// What is known of each character of a block. Past the block's length it means nothing.
pub(crate) struct Block {
    pub codes: [u32; REACH],
    /// The class of the character as a word.
    pub singles: [WordClass; REACH],
    /// The [node](super::Node) of the character and the next.
    pub pairs: [u32; BLOCK],
}

impl Block {
    pub const EMPTY: Self = Self { codes: [0; REACH], singles: [0; REACH], pairs: [0; BLOCK] };
}

impl<const WIDTH: usize> Steps<'_, WIDTH> {
    /// Fills `block` for the first `len` of `code_points`, and says which of their pairs go on.
    #[inline(always)]
    pub fn find_pairs(&self, code_points: &[u32; REACH], len: usize, block: &mut Block) -> u64 {
        match WIDTH {
            4 => {
                dispatch!(Level::new(), simd => self.find_pairs_in_vectors(simd, code_points, len, block))
            }
            _ => self.find_pairs_in_turn(code_points, len, block),
        }
    }

    fn find_pairs_in_turn(&self, code_points: &[u32; REACH], len: usize, block: &mut Block) -> u64 {
        for (at, &code_point) in code_points[..len].iter().enumerate() {
            (Code(block.codes[at]), block.singles[at]) = self.character(code_point);
        }
        let mut go_on = 0;
        for at in 0..len.min(BLOCK) {
            let pair = self.pair(Code(block.codes[at]), Code(block.codes[at + 1]));
            block.pairs[at] = pair.0;
            go_on |= u64::from(self.goes_on(pair)) << at;
        }
        go_on
    }

    #[inline(always)]
    fn find_pairs_in_vectors<S: Simd>(
        &self,
        simd: S,
        code_points: &[u32; REACH],
        len: usize,
        Block { codes, singles, pairs }: &mut Block,
    ) -> u64 {
        let last = self.characters.len() as u32 - 1;
        for lanes in vectors::<REACH>(len) {
            load(simd, code_points, &lanes).min(last).store_slice(&mut codes[lanes]);
        }
        gather(self.characters.as_flattened(), codes, len);
        let mut labels = [0; BLOCK];
        for lanes in vectors::<BLOCK>(len) {
            // This is `tables::hash`, at the top of a lane, from which a slot's class is shifted out.
            let second = load(simd, &codes[1..], &lanes) & LABEL_MASK;
            let hash =
                (load(simd, codes, &lanes) << NARROW_LABEL | second) * ((MIXER as u32) << SPARE);
            ((hash >> SPARE) & (LABEL_MASK >> 2)).store_slice(&mut labels[lanes.clone()]);
            (hash >> (SPARE + NARROW_LABEL - 2)).store_slice(&mut pairs[lanes]);
        }
        gather(self.pair_bases.as_flattened(), pairs, len);
        for lanes in vectors::<BLOCK>(len) {
            (load(simd, pairs, &lanes) + load(simd, &labels, &lanes))
                .store_slice(&mut pairs[lanes]);
        }
        gather(self.pairs.as_flattened(), pairs, len);
        for lanes in vectors::<REACH>(len) {
            let slots = load(simd, codes, &lanes);
            (slots >> NARROW_LABEL).store_slice(&mut singles[lanes.clone()]);
            (slots & LABEL_MASK).store_slice(&mut codes[lanes]);
        }
        let mut go_on = 0;
        for lanes in vectors::<BLOCK>(len) {
            let slots = load(simd, pairs, &lanes);
            let is_found = (slots & LABEL_MASK).simd_eq(load(simd, &labels, &lanes));
            let nodes = is_found.select(slots >> NARROW_LABEL, u32x8::splat(simd, 0));
            go_on |= nodes.simd_ge(self.shape.classes).to_bitmask() << lanes.start;
            nodes.store_slice(&mut pairs[lanes]);
        }
        go_on
    }
}

/// The lanes of each vector that holds any of the first `len` items of an array.
#[inline(always)]
fn vectors<const ARRAY: usize>(len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len.min(ARRAY).div_ceil(LANES)).map(|vector| vector * LANES..(vector + 1) * LANES)
}

#[inline(always)]
fn load<S: Simd>(simd: S, numbers: &[u32], lanes: &Range<usize>) -> u32x8<S> {
    u32x8::from_slice(simd, &numbers[lanes.clone()])
}

/// Replaces at least the first `len` of `indices` with the numbers that `table` has there.
#[inline(always)]
fn gather(table: &[u8], indices: &mut [u32], len: usize) {
    let table = table.as_chunks().0;
    for lanes in indices.as_chunks_mut::<LANES>().0.iter_mut().take(len.div_ceil(LANES)) {
        for index in lanes {
            *index = u32::from_le_bytes(table[*index as usize]);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::super::Trie;
    use super::*;

    #[test]
    fn vectors_find_what_plain_steps_do() {
        let trie =
            Trie::new(&[("a", 2), ("ab", 3), ("abc", 4), ("bca", 5), ("cc", 6), ("d", 7)], 8);
        let steps = trie.steps::<4>();
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
        for len in 1..=REACH {
            let code_points = [(); REACH].map(|()| rng.random_range(96..103));
            let [mut fast, mut plain] = [Block::EMPTY; 2];
            let go_on = steps.find_pairs(&code_points, len, &mut fast)
                ^ steps.find_pairs_in_turn(&code_points, len, &mut plain);
            let pairs = BLOCK.min(len - 1);
            assert!(go_on.trailing_zeros() as usize >= pairs);
            assert_eq!(fast.codes[..len], plain.codes[..len]);
            assert_eq!(fast.singles[..len], plain.singles[..len]);
            assert_eq!(fast.pairs[..pairs], plain.pairs[..pairs]);
        }
    }
}
