//! The features of a trained segmenter. Saved files refer to them by name, so the names cannot change.
//!
//! A feature is an n-gram of units or of their kinds, or a context feature about the known words that
//! cover a unit. An n-gram's name is a letter, a slot and its contents. The slot tells which unit is
//! scored: `p2 北 京` scores the second unit of that pair, and slot 0 scores the unit before the n-gram.
//! A context feature's name is `f` and its number.

use std::ops::Range;

use super::keys::{Chunk, Keys, Unit};
use super::trie::Cover;
use crate::text::linear::{Features, numeral};

/// The slots that each kind of n-gram has.
const UNIT_SLOTS: Range<usize> = 0..3;
const PAIR_SLOTS: Range<usize> = 1..3;
const KIND_SLOTS: Range<usize> = 1..4;

/// Context features are numbered below this.
pub(super) const CONTEXTS: usize = 16 << 8;

/// Trigrams of unit kinds are numbered below this.
pub(super) const KIND_GRAMS: usize = 1 << 12;

#[inline(always)]
pub(super) fn kind_gram(units: [Unit; 3]) -> usize {
    units.iter().fold(0, |gram, unit| gram << 4 | unit.kind as usize)
}

/// A feature's name, taken apart. A slot is counted from the first that its kind of gram has.
#[derive(Debug)]
pub(super) enum Name<'a> {
    Unit { slot: usize, key: &'a str },
    Pair { slot: usize, keys: [&'a str; 2] },
    Kinds { slot: usize, gram: usize },
    Context(usize),
}

impl<'a> Name<'a> {
    pub fn parse(name: &'a str) -> Option<Self> {
        let (head, rest) = name.split_once(' ')?;
        let number = |limit| rest.parse().ok().filter(|&number| number < limit);
        let slot = |digit: u8, mut slots: Range<usize>| {
            slots.position(|slot| slot + usize::from(b'0') == usize::from(digit))
        };
        Some(match *head.as_bytes() {
            [b'u', digit] => Name::Unit { slot: slot(digit, UNIT_SLOTS)?, key: rest },
            [b'p', digit] => {
                Name::Pair { slot: slot(digit, PAIR_SLOTS)?, keys: rest.split_once(' ')?.into() }
            }
            [b'k', digit] => {
                Name::Kinds { slot: slot(digit, KIND_SLOTS)?, gram: number(KIND_GRAMS)? }
            }
            [b'f'] => Name::Context(number(CONTEXTS)?),
            _ => return None,
        })
    }
}

/// Adds the features of the unit at `at`, where unit 0 is the chunk's left edge.
pub(super) fn add_features(
    keys: &Keys,
    (chunk, covers): (&Chunk, &[Cover]),
    at: usize,
    has_list: bool,
    features: &mut impl Features,
) {
    for slot in 0..KIND_SLOTS.end {
        let Some(gram) = (at + 1).checked_sub(slot).map(|start| &chunk.units[start..]) else {
            continue;
        };
        let (name, slot_name) = (|at: usize| keys.name(gram[at].key), &*numeral(slot));
        if UNIT_SLOTS.contains(&slot) {
            features.add(&["u", slot_name, " ", name(0)]);
        }
        if gram.len() >= 2 && PAIR_SLOTS.contains(&slot) {
            features.add(&["p", slot_name, " ", name(0), " ", name(1)]);
        }
        if let Some(&kinds) = gram.first_chunk().filter(|_| KIND_SLOTS.contains(&slot)) {
            features.add(&["k", slot_name, " ", &numeral(kind_gram(kinds))]);
        }
    }
    let (units, covers) = (&chunk.units[at - 1..=at + 1], &covers[at - 1..=at + 1]);
    contexts(units, covers, chunk.is_address, has_list, |context| {
        features.add(&["f ", &numeral(context)])
    });
}

/// Calls `each` with the number of every context feature of the middle one of three units.
#[inline(always)]
pub(super) fn contexts(
    units: &[Unit],
    covers: &[Cover],
    is_address: bool,
    has_list: bool,
    mut each: impl FnMut(usize),
) {
    let mut context = |group: usize, value: u8| each(group << 8 | usize::from(value));
    let (&[left, unit, right], [before, here, after]) = (units, covers) else {
        return;
    };
    let own = here.corpus.starts << 4 | here.corpus.ends << 2 | here.corpus.inside;
    context(0, own);
    context(1, before.corpus.ends << 3 | after.corpus.starts << 1 | u8::from(own > 0));
    // Two unknown units share a key, but do not count as a repeat.
    let repeats = |other: Unit| u8::from(other.key == unit.key && unit.key > 0);
    context(
        2,
        (unit.kind as u8) << 3 | u8::from(is_address) << 2 | repeats(left) << 1 | repeats(right),
    );
    if has_list {
        let listed = here.listed;
        context(3, listed.starts);
        context(4, listed.ends);
        context(5, listed.inside);
        context(6, before.listed.ends);
        context(7, after.listed.starts);
        context(8, (listed.starts >> 3) << 4 | (listed.ends >> 3) << 2 | listed.inside >> 3);
        context(9, (before.pair_band * 6 + here.pair_band) * 6 + here.single_band);
        context(10, (here.pair_band * 6 + after.pair_band) * 6 + after.single_band);
    }
}
