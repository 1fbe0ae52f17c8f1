//! Features, which have names in a file and fingerprints in memory, and the classes that they score.

use std::borrow::Cow;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

/// A label that the model predicts: a tag, or a B/M/E/S position in a word.
pub(in crate::text) type Class = u16;

/// Receives the features of one position.
pub(in crate::text) trait Features {
    /// Adds the feature whose name is `parts` run together.
    fn add(&mut self, parts: &[&str]);
}

impl<F: FnMut(&[&str])> Features for F {
    #[inline(always)]
    fn add(&mut self, parts: &[&str]) {
        self(parts);
    }
}

/// A polynomial hash of a feature's name. It does not depend on how the name is divided into parts,
/// and two hashes are concatenated in constant time, so prediction never builds or compares
/// strings.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::text) struct Fingerprint {
    hash: u64,
    /// The base, to the power of the name's length.
    shift: u64,
}

impl Fingerprint {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

    #[inline(always)]
    pub fn of(parts: &[&str]) -> Self {
        // The cases are unrolled so that constant parts are hashed at compile time.
        match *parts {
            [a] => Self::of_text(a),
            [a, b] => Self::of_text(a).with(b),
            [a, b, c] => Self::of_text(a).with(b).with(c),
            _ => parts.iter().fold(Self::of_text(""), |name, part| name.with(part)),
        }
    }

    #[inline(always)]
    fn of_text(text: &str) -> Self {
        Self { hash: 0, shift: 1 }.with(text)
    }

    #[inline(always)]
    fn with(mut self, text: &str) -> Self {
        for &byte in text.as_bytes() {
            self.hash = self.hash.wrapping_mul(Self::BASE).wrapping_add(u64::from(byte) + 1);
            self.shift = self.shift.wrapping_mul(Self::BASE);
        }
        self
    }

    #[inline(always)]
    pub fn followed_by(self, next: Self) -> Self {
        Self {
            hash: self.hash.wrapping_mul(next.shift).wrapping_add(next.hash),
            shift: self.shift.wrapping_mul(next.shift),
        }
    }

    #[inline(always)]
    pub fn key(self) -> u64 {
        self.hash
    }
}

impl From<&str> for Fingerprint {
    #[inline(always)]
    fn from(text: &str) -> Self {
        Self::of_text(text)
    }
}

/// A small number in decimal, for a feature's name.
#[inline]
pub(in crate::text) fn numeral(number: impl Into<usize>) -> Cow<'static, str> {
    const DIGITS: &str = "\
        00010203040506070809101112131415161718192021222324252627282930313233343536373839\
        404142434445464748495051525354555657585960616263";
    match number.into() {
        number @ 0..10 => DIGITS[2 * number + 1..][..1].into(),
        number @ 10..64 => DIGITS[2 * number..][..2].into(),
        number => number.to_string().into(),
    }
}

#[inline]
pub(in crate::text) fn last_characters(word: &str, count: usize) -> &str {
    &word[word.char_indices().rev().nth(count - 1).map_or(0, |(at, _)| at)..]
}

/// For each class, the indices of its parts. A bundle such as `Case=Gen|Number=Plur` has no weights of
/// its own, and scores as the sum of its parts, so a rare bundle learns from the frequent ones.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(in crate::text) struct Parts(Vec<Vec<Class>>);

impl Parts {
    /// Takes the names of each class's parts. Returns `None` if no class has several, since nothing
    /// is gained then, or if there are too many to number.
    pub fn named<'a>(
        classes: impl Iterator<Item = impl IntoIterator<Item = &'a str>>,
    ) -> Option<Self> {
        let mut names = IndexSet::<&str, RandomState>::default();
        let mut index = |name| Class::try_from(names.insert_full(name).0).ok();
        let parts = classes.map(|parts| parts.into_iter().map(&mut index).collect());
        let parts: Vec<Vec<Class>> = parts.collect::<Option<_>>()?;
        parts.iter().any(|parts| parts.len() > 1).then_some(Self(parts))
    }

    pub fn classes(&self) -> usize {
        self.0.len()
    }

    /// The number of distinct parts.
    pub fn count(&self) -> usize {
        self.0.iter().flatten().max().map_or(0, |&last| usize::from(last) + 1)
    }

    #[inline(always)]
    pub(super) fn of(&self, class: Class) -> impl Iterator<Item = usize> {
        self.0[usize::from(class)].iter().map(|&part| part.into())
    }
}
