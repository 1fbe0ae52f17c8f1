//! A Bloom filter of the prefixes of a list's words. It rules out most positions of a text without a
//! search.

use std::hint::select_unpredictable;

use crate::text::scan::{COMMON_HAN, Unit};

/// Each word sets one bit for its first two characters, and one for its first three. Only Han
/// characters are told apart, since they have no other case or width.
#[derive(Debug)]
pub(crate) struct PrefixFilter {
    bits: Box<[u64]>,
    has_single_characters: bool,
    /// For each ASCII character, a bit for each that follows it at the start of a word, in any case.
    /// [`BEYOND_ASCII`] stands for all other characters.
    ascii_pairs: Box<[u128; 128]>,
}

const BEYOND_ASCII: u8 = 0x7f;

/// Stands for any character that is not Han.
const OTHER: u64 = 1;
/// Stands for the characters past the end of a word.
const END: u64 = 0;

impl PrefixFilter {
    pub(super) fn of<'a>(words: impl ExactSizeIterator<Item = &'a str>) -> Self {
        // With 256 bits a word, false hits cost less than a larger table's cache misses would.
        let len = (4 * words.len()).clamp(16, 1 << 16).next_power_of_two();
        let mut filter = Self {
            bits: vec![0; len].into(),
            has_single_characters: false,
            ascii_pairs: Box::new([0; 128]),
        };
        for word in words {
            filter.add_ascii_pair(word.as_bytes());
            let mut symbols = word.chars().map(|c| symbol(c.into()));
            let [first, second, third] = [(); 3].map(|()| symbols.next().unwrap_or(END));
            filter.has_single_characters |= second == END;
            for hash in [hash(first, second), hash(hash(first, second), third)] {
                filter.bits[hash as usize / 64 % len] |= 1 << (hash % 64);
            }
        }
        filter
    }

    /// `word` is in its loose form.
    fn add_ascii_pair(&mut self, word: &[u8]) {
        let cases = |byte: u8| [byte, byte.to_ascii_uppercase()];
        let seconds = word.get(1).map_or(u128::MAX, |&second| {
            // Any second character may be written in another width.
            cases(second.min(BEYOND_ASCII)).iter().fold(1 << BEYOND_ASCII, |all, &c| all | 1 << c)
        });
        for first in word.iter().take(1).filter(|first| first.is_ascii()).flat_map(|&c| cases(c)) {
            self.ascii_pairs[usize::from(first)] |= seconds;
        }
    }

    /// Whether a word may start `text`. It is always true if `text` does not start in ASCII.
    #[inline(always)]
    pub fn may_start(&self, text: &[u8]) -> bool {
        let second = text.get(1).map_or(BEYOND_ASCII, |&second| second.min(BEYOND_ASCII));
        let seconds = text.first().and_then(|&first| self.ascii_pairs.get(usize::from(first)));
        seconds.is_none_or(|seconds| seconds >> second & 1 == 1)
    }

    /// Calls `each` with the index of each unit at which a word may start. The last of `units` is only
    /// context.
    #[inline(never)]
    pub fn for_each_in(&self, units: &[Unit], each: &mut dyn FnMut(usize)) {
        let bits = &*self.bits;
        let has = |hash: u64| bits[(hash as usize / 64) & (bits.len() - 1)] >> (hash % 64) & 1 == 1;
        let mut first = symbol(units[0].code_point());
        for (at, next) in units[1..].iter().enumerate() {
            let second = symbol(next.code_point());
            let pair = hash(first, second);
            let goes_on_with =
                |third: &Unit| has(hash(pair, symbol(third.code_point()))) | has(hash(pair, END));
            let goes_on = || next.may_be_long() || units.get(at + 2).is_none_or(goes_on_with);
            if units[at].may_be_long()
                || has(pair) && goes_on()
                || self.has_single_characters && has(hash(first, END))
            {
                each(at);
            }
            first = second;
        }
    }
}

#[inline(always)]
fn symbol(code_point: u32) -> u64 {
    let han = u32::from(*COMMON_HAN.start())..=u32::from(*COMMON_HAN.end());
    select_unpredictable(han.contains(&code_point), code_point.into(), OTHER)
}

#[inline(always)]
fn hash(prefix: u64, symbol: u64) -> u64 {
    (prefix << 16 | symbol).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40
}
