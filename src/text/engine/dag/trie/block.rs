//! Looking up the single characters and the pairs of a whole block at once.
//!
//! Most look-ups of pairs miss the cache, so the loads run in loops of their own, where many misses
//! overlap. With four-byte slots, the arithmetic between the loads is done in SIMD vectors.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, prelude::*, u32x8};

use super::search::{Code, Steps};
use super::tables::{FrequencyIndex, HASH_MULTIPLIER, NARROW_LABEL};

/// The number of characters in a block. A set of them is a `u64`.
pub(crate) const BLOCK: usize = u64::BITS as usize;
const LANES: usize = 8;
/// A block, and the few characters after it that its words may reach.
pub(crate) const REACH: usize = BLOCK + LANES;

const LABEL_MASK: u32 = (1 << NARROW_LABEL) - 1;
/// Unused bits in a 32-bit lane after packing two character codes.
const SPARE: u32 = u32::BITS - 2 * NARROW_LABEL;

/// The results for each character of a block. Entries past the block's length are garbage.
pub(crate) struct Block {
    pub codes: [u32; REACH],
    /// The frequency index of the character as a word.
    pub singles: [FrequencyIndex; REACH],
    /// The [node](super::Node) of the character and the next.
    pub pairs: [u32; BLOCK],
}

impl Block {
    pub const EMPTY: Self = Self { codes: [0; REACH], singles: [0; REACH], pairs: [0; BLOCK] };
}

impl<const WIDTH: usize> Steps<'_, WIDTH> {
    /// Fills `block` for the first `len` of `code_points`, and returns a bit for each pair that has
    /// children.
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
        let mut extendable = 0;
        for at in 0..len.min(BLOCK) {
            let pair = self.pair(Code(block.codes[at]), Code(block.codes[at + 1]));
            block.pairs[at] = pair.0;
            extendable |= u64::from(self.has_children(pair)) << at;
        }
        extendable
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
            // This is `tables::hash`, computed in the top bits of each lane so that the product wraps
            // correctly.
            let second = load(simd, &codes[1..], &lanes) & LABEL_MASK;
            let hash = (load(simd, codes, &lanes) << NARROW_LABEL | second)
                * ((HASH_MULTIPLIER as u32) << SPARE);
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
        let mut extendable = 0;
        for lanes in vectors::<BLOCK>(len) {
            let slots = load(simd, pairs, &lanes);
            let is_found = (slots & LABEL_MASK).simd_eq(load(simd, &labels, &lanes));
            let nodes = is_found.select(slots >> NARROW_LABEL, u32x8::splat(simd, 0));
            extendable |= nodes.simd_ge(self.shape.frequency_count).to_bitmask() << lanes.start;
            nodes.store_slice(&mut pairs[lanes]);
        }
        extendable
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
            let extendable = steps.find_pairs(&code_points, len, &mut fast)
                ^ steps.find_pairs_in_turn(&code_points, len, &mut plain);
            let pairs = BLOCK.min(len - 1);
            assert!(extendable.trailing_zeros() as usize >= pairs);
            assert_eq!(fast.codes[..len], plain.codes[..len]);
            assert_eq!(fast.singles[..len], plain.singles[..len]);
            assert_eq!(fast.pairs[..pairs], plain.pairs[..pairs]);
        }
    }
}
