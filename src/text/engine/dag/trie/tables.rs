//! The trie's layout in memory.
//!
//! It is Aoe's double array. The children of a node form a row, and the child for a character lies at
//! the row's base plus the character's code. No two rows share a base, so a slot needs only that code,
//! its label, to show whose child it is.
//!
//! Beside its label, a slot holds one number: a leaf's frequency index, or an inner node's base. The
//! frequency index of an inner node is its child for the code [`END`]. For jieba's dictionary a slot
//! fits in 32 bits.
//!
//! A first character has thousands of children, and such rows pack badly. So the first two codes go
//! through a bijective hash, which picks a small row and a label in a separate table of pairs.

use std::borrow::Cow;

/// An index into a dictionary's distinct pairs of frequency and tag. 0 means no word.
pub(crate) type FrequencyIndex = u32;

/// The code for the end of a word. Characters have codes from 2 on, or 0 if they are in no
/// multi-character word. A free slot is all zeros, so code 0 finds no word there either.
pub(super) const END: u32 = 1;

/// Odd, so that multiplying by it is one-to-one.
pub(super) const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The bits of a label in a slot of 4 bytes, and in one of 8.
pub(super) const NARROW_LABEL: u32 = 13;
pub(super) const WIDE_LABEL: u32 = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    /// Whether slots have 8 bytes and not 4, as a dictionary with very many characters or words needs.
    pub is_wide: bool,
    /// The bits of a code. In narrow slots they are those of a label.
    pub code_bits: u32,
    /// A slot's number is a frequency index if it is below this, and otherwise this plus a base.
    pub frequency_count: u32,
}

/// The row and the label of a pair of codes. There are four rows for each code, which for Chinese
/// makes some five pairs a row.
#[inline(always)]
pub(super) fn hash(code_bits: u32, first: u32, second: u32) -> (usize, u32) {
    let pair = u64::from(first) << code_bits | u64::from(second);
    let hash = pair.wrapping_mul(HASH_MULTIPLIER) & ((1 << (2 * code_bits)) - 1);
    ((hash >> (code_bits - 2)) as usize, hash as u32 & ((1 << (code_bits - 2)) - 1))
}

/// Every number is little-endian.
#[derive(Clone)]
pub(crate) struct Trie {
    pub shape: Shape,
    /// By code point, a slot with the character's code and its frequency index. The last is empty, and
    /// serves all higher code points.
    pub characters: Cow<'static, [u8]>,
    /// The base of each row of pairs, in 4 bytes.
    pub pair_bases: Cow<'static, [u8]>,
    pub pairs: Cow<'static, [u8]>,
    /// The slots of all longer prefixes.
    pub longer: Cow<'static, [u8]>,
}
