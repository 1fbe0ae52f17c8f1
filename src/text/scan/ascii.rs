//! The words of ASCII text, found 64 bytes at a time, as simdjson finds the tokens of JSON.
//!
//! Each category of character becomes a mask with a bit for each byte. Unicode's word rules look at most
//! one character to each side, so they are shifts of those masks, and no branch depends on a single
//! byte. It finds what [`for_each_word`](super::rules::for_each_word) would, and leaves rare cases to it.

use std::ops::{ControlFlow, Range};

use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x64};

use super::alphabet::{Alphabet, Category};
use crate::bits::bits;

const BLOCK: usize = u64::BITS as usize;

/// The words of one block, if nothing rare came after its first `known` bytes.
struct Words {
    /// A bit for the first byte of each word, and one for the last.
    firsts: u64,
    lasts: u64,
    spaces: u64,
    /// Where the first byte lies that is not ASCII or needs the full rules.
    known: usize,
}

/// Calls `each` with the words of `text` from byte `start` on, and returns where it stopped: at the end,
/// at a word that needs the full rules or is not all ASCII, or at one that `each` refuses.
///
/// The model's `alphabet` must leave ASCII to the rules.
#[inline(always)]
pub(crate) fn for_each_ascii_word(
    alphabet: &Alphabet,
    text: &str,
    mut start: usize,
    mut each: impl FnMut(Range<usize>) -> ControlFlow<()>,
) -> usize {
    while text.as_bytes().get(start).is_some_and(u8::is_ascii) {
        let Words { mut firsts, lasts, spaces, known } = words_of_block(&text.as_bytes()[start..]);
        let next = text.get(start + known..).and_then(|rest| alphabet.category_at(rest, 0));
        let is_known = u64::MAX.unbounded_shr((BLOCK - known) as u32);
        let is_final = match next {
            Some(Category::Decoded | Category::Alone) => is_known,
            // Where a word ends depends on the two bytes after it, unless the first is a space.
            _ => is_known >> 2 | (is_known & spaces) >> 1,
        };
        for last in bits(lasts & is_final) {
            let first = start + firsts.trailing_zeros() as usize;
            if each(first..start + last + 1).is_break() {
                return first;
            }
            firsts &= firsts - 1;
        }
        match known.min(firsts.trailing_zeros() as usize) {
            0 => break,
            done => start = text.len().min(start + done),
        }
    }
    start
}

#[inline(never)]
fn words_of_block(text: &[u8]) -> Words {
    let mut padded = [b' '; BLOCK];
    let block = text.first_chunk().unwrap_or_else(|| {
        padded[..text.len()].copy_from_slice(text);
        &padded
    });
    dispatch!(Level::new(), simd => words(u8x64::from_slice(simd, block)))
}

#[inline(always)]
fn words<S: Simd>(bytes: u8x64<S>) -> Words {
    let letters = within(bytes | 0x20, b'a', b'z');
    let digits = within(bytes, b'0', b'9');
    let spaces = within(bytes, b'\t', b'\r') | equal(bytes, b' ');
    let [between_letters, between_digits] = [letters, digits].map(|sides| sides << 1 & sides >> 1);
    let joining = (equal(bytes, b'.') | equal(bytes, b'\'')) & (between_letters | between_digits);
    let inner = letters | digits | equal(bytes, b'_') | joining;
    let rare = !(within(bytes, b'!', b'~') | spaces)
        | equal(bytes, b'%') & digits << 1
        | (equal(bytes, b',') | equal(bytes, b';')) & between_digits;
    Words {
        firsts: !spaces & !(inner & inner << 1),
        lasts: !spaces & !(inner & inner >> 1),
        spaces,
        known: rare.trailing_zeros() as usize,
    }
}

#[inline(always)]
fn within<S: Simd>(bytes: u8x64<S>, least: u8, most: u8) -> u64 {
    (bytes - least).simd_le(most - least).to_bitmask()
}

#[inline(always)]
fn equal<S: Simd>(bytes: u8x64<S>, byte: u8) -> u64 {
    bytes.simd_eq(byte).to_bitmask()
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::super::rules::for_each_word;
    use super::*;

    fn by_the_rules(text: &str) -> Vec<&str> {
        let mut words = Vec::new();
        text.split_whitespace().for_each(|chunk| for_each_word(chunk, |word| words.push(word)));
        words
    }

    #[test]
    fn the_masks_find_the_words_of_the_rules() {
        let pieces = [
            "a", "Zz", "word", "7", " ", ".", "'", "_", "-", "(", "@", "`", "\t", ":", ";", ",",
            "%", "\0", "é", "\u{301}", "中",
        ];
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
        let (alphabet, mut found) = (Alphabet::new("中".chars()), 0);
        for _ in 0..3000 {
            let pieces = &pieces[..rng.random_range(4..=pieces.len())];
            let text: String =
                (0..rng.random_range(0..90)).map(|_| *pieces.choose(rng).unwrap()).collect();
            let mut words = Vec::new();
            let done = for_each_ascii_word(&alphabet, &text, 0, |word| {
                words.push(&text[word]);
                ControlFlow::Continue(())
            });
            found += words.len();
            words.extend(by_the_rules(&text[done..]));
            assert_eq!(words, by_the_rules(&text), "{text:?}");
        }
        assert!(found > 30_000, "{found}");
    }
}
