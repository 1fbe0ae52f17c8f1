//! How a trie lies in bytes.
//!
//! It is a double array, as in Aoe's: the children of a node make a row, and the child for a
//! character lies at the row's base plus the character's code. No two rows share a base, so a slot
//! need only hold that code, as its label, to prove whose child it is.
//!
//! Beside its label a slot has one number: the class of a word that no other goes on from, or else
//! the base of its row. There the code [`END`] leads to its own class. For jieba that is 32 bits.
//!
//! A first character has thousands of children, and such rows pack badly. So a one-to-one hash of the
//! first two codes picks a small row and a label in a table of its own.

use std::borrow::Cow;

/// A frequency and a tag, counted from 1, or 0 for no word.
pub(crate) type WordClass = u32;

/// The code that ends a word. Characters have codes from 2, or 0 if no longer word has them. A free
/// slot is all zeros, so that code 0 finds nothing there either.
pub(super) const END: u32 = 1;

/// Odd, so that multiplying by it is one-to-one.
pub(super) const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The bits of a label in a slot of 4 bytes, and in one of 8.
pub(super) const NARROW_LABEL: u32 = 13;
pub(super) const WIDE_LABEL: u32 = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    /// Whether a slot has 8 bytes, as it must for many characters or words, and not 4.
    pub is_wide: bool,
    /// The bits of a code. In narrow slots they are those of a label.
    pub code_bits: u32,
    /// A slot's number is a class if it is less than this, and otherwise this plus a base.
    pub classes: u32,
}

/// The row and the label of a pair of codes. There are four rows for each code, which for Chinese
/// makes some five pairs a row.
#[inline(always)]
pub(super) fn hash(code_bits: u32, first: u32, second: u32) -> (usize, u32) {
    let pair = u64::from(first) << code_bits | u64::from(second);
    let hash = pair.wrapping_mul(MIXER) & ((1 << (2 * code_bits)) - 1);
    ((hash >> (code_bits - 2)) as usize, hash as u32 & ((1 << (code_bits - 2)) - 1))
}

/// Every number is little-endian.
#[derive(Clone)]
pub(crate) struct Trie {
    pub shape: Shape,
    /// By code point, a slot with the character's code and its class as a word. The last is free.
    pub characters: Cow<'static, [u8]>,
    /// The base of each row of pairs, in 4 bytes.
    pub pair_bases: Cow<'static, [u8]>,
    pub pairs: Cow<'static, [u8]>,
    /// The slots of all longer prefixes.
    pub longer: Cow<'static, [u8]>,
}
