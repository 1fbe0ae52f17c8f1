//! A unit is the smallest piece of a text: no word starts or ends inside one.

use crate::text::fold::simplified_code_point;

const CHARACTER_BITS: u32 = 21;
const KEY_BITS: u32 = 24;

/// From the lowest bit up: its first character, its kind, and its start in bytes. It is packed into one
/// number so that SIMD code can make many at once. The start has 40 bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unit(u64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// A character of the alphabet.
    Character,
    /// A character of the alphabet with an accent or a variation selector.
    Accented,
    /// A word that Unicode's rules have decided, such as a number or a word of another script.
    Word,
    /// Wide punctuation.
    Alone,
    Space,
    /// A character between the blocks of jieba's own rules. It is a word, and no other word may cross
    /// it.
    Barrier,
}

impl Kind {
    /// Its part of a unit's [key](Unit::key).
    pub(super) const fn bits(self) -> u32 {
        (self as u32) << CHARACTER_BITS
    }
}

impl Unit {
    #[inline(always)]
    pub(super) fn new(start: usize, first: char, kind: Kind) -> Self {
        Self::of_key(start, u32::from(first) | kind.bits())
    }

    #[inline(always)]
    pub(super) fn of_key(start: usize, key: u32) -> Self {
        Self((start as u64) << KEY_BITS | u64::from(key))
    }

    /// This unit with its first character simplified.
    #[inline(always)]
    pub(super) fn simplified(self) -> Self {
        Self(self.0 ^ u64::from(self.code_point() ^ simplified_code_point(self.code_point())))
    }

    #[inline(always)]
    pub fn start(self) -> usize {
        (self.0 >> KEY_BITS) as usize
    }

    #[inline(always)]
    pub fn first(self) -> char {
        char::from_u32(self.code_point()).unwrap_or_default()
    }

    /// The first character as a number, which needs no check.
    #[inline(always)]
    pub fn code_point(self) -> u32 {
        self.0 as u32 % (1 << CHARACTER_BITS)
    }

    /// The code point of a [`Kind::Character`]. For any other kind it is past the last code point.
    #[inline(always)]
    pub fn key(self) -> u32 {
        self.0 as u32 % (1 << KEY_BITS)
    }

    #[inline(always)]
    pub fn is(self, kind: Kind) -> bool {
        self.key() - self.code_point() == kind.bits()
    }

    /// Whether it may have more characters than its first.
    #[inline(always)]
    pub fn may_be_long(self) -> bool {
        self.is(Kind::Word) | self.is(Kind::Accented)
    }

    /// Whether an HMM takes it.
    #[inline(always)]
    pub fn is_decoded(self) -> bool {
        self.is(Kind::Character) | self.is(Kind::Accented)
    }
}
