//! The spans of a run, and a kernel that finds their best path without listing them.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::base::{self, Class};
use super::layers::Lexicon;
use crate::score::IMPOSSIBLE;
use crate::text::dictionary::Prefix;
use crate::text::scan::alphabet::{ALONE, BY_RULE};
use crate::text::scan::run::Run;

/// Calls `each(end, score)` for the spans that start at `unit`, shortest first: the dictionary's
/// words that end where a unit does or, if there are none, the unit as a word that was seen once.
#[inline(always)]
pub(super) fn spans_at(
    lexicon: &Lexicon,
    text: &str,
    run: &Run,
    unit: usize,
    mut each: impl FnMut(usize, f64),
) {
    let (offsets, mut end, mut has_word) = (run.offsets(0..run.len()), unit + 1, false);
    lexicon.for_each_word(&text[..offsets[run.len()]], offsets[unit], |offset, log_frequency| {
        while offsets[end] < offset {
            end += 1;
        }
        if offsets[end] == offset {
            each(end, log_frequency - lexicon.log_total);
            has_word = true;
        }
    });
    if !has_word {
        each(unit + 1, 0.0 - lexicon.log_total);
    }
}

/// The best way on from a unit: its total, and where its first word ends.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Way {
    total: f64,
    pub end: usize,
}

impl Way {
    /// Ties go to `longer`.
    #[inline(always)]
    fn or(self, longer: Way) -> Way {
        let end = select_unpredictable(longer.total >= self.total, longer.end, self.end);
        Way { total: if self.total > longer.total { self.total } else { longer.total }, end }
    }
}

/// So many units are looked up at a time.
const BLOCK: usize = 256;

/// What the dictionary has at one unit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Steps {
    one: Prefix,
    log_frequency: f64,
    /// The prefix of two characters, and then that of three.
    longest: Prefix,
    /// The words of two and of three.
    classes: [Option<Class>; 2],
    /// How much of the total carries on: 1, or 0 between clauses.
    kept: u8,
}

impl Steps {
    const NONE: Self = Self {
        one: Prefix::NONE,
        log_frequency: IMPOSSIBLE,
        longest: Prefix::NONE,
        classes: [None; 2],
        kept: 0,
    };
}

/// Looks up the words of up to three characters at each of `units`, as if the run ended with them.
///
/// Whether there is one is a coin toss, so there is no branch. Most lookups miss the cache, so each
/// length has a short loop of its own, in which many misses overlap.
#[inline(never)]
fn look_up(lexicon: &Lexicon, text: &str, run: &Run, units: Range<usize>, steps: &mut Vec<Steps>) {
    let (by_symbol, trie) = (&lexicon.base.by_symbol[..], lexicon.base.words.stepper());
    let len = units.len();
    if steps.len() < len + 3 {
        steps.resize(2 * len + 32, Steps::NONE);
    }
    let (steps, mut next) = (&mut steps[..len + 3], Prefix::NONE);
    steps[len..].fill(Steps::NONE);
    let Some(alone) = by_symbol.len().checked_sub(1) else { return };
    for (unit, (step, &symbol)) in
        steps.iter_mut().zip(&run.symbols()[units.clone()]).enumerate().rev()
    {
        let (mut one, mut log_frequency) = by_symbol[symbol.index().min(alone)];
        if symbol > ALONE {
            (one, log_frequency) = first_step(lexicon, text, run, units.start + unit);
        }
        (step.longest, step.classes[0]) = trie.step(one, std::mem::replace(&mut next, one));
        (step.one, step.log_frequency, step.kept) = (one, log_frequency, (symbol != ALONE).into());
    }
    for unit in (2..len + 2).rev() {
        (steps[unit - 2].longest, steps[unit - 2].classes[1]) =
            trie.step(steps[unit - 2].longest, steps[unit].one);
    }
}

/// Fills `ways` with the lattice's best path from each unit, by the same sums and the same ties.
/// Only the few places where more may start than `steps` has are searched in full.
#[inline(never)]
pub(super) fn best_ways(
    lexicon: &Lexicon,
    text: &str,
    run: &Run,
    steps: &mut Vec<Steps>,
    ways: &mut Vec<Way>,
) {
    let len = run.len();
    if ways.len() <= len {
        ways.resize(len + 32, Way::default());
    }
    let ways = &mut ways[..=len];
    ways[len] = Way { total: 0.0, end: len };
    let Lexicon { base, log_total, .. } = lexicon;
    let (trie, log_frequencies, log_total) =
        (base.words.stepper(), &base.log_frequencies[..], *log_total);
    let score = |class: Option<Class>| {
        log_frequencies[class.map_or(0, |class| class.get() as usize)] - log_total
    };
    let may_be_irregular = !run.is_plain() || !lexicon.lists.is_empty();

    // From each of the next three units.
    let mut totals = [0.0; 3];
    for first in (0..len.div_ceil(BLOCK)).rev().map(|block| block * BLOCK) {
        let end = len.min(first + BLOCK);
        look_up(lexicon, text, run, first..len.min(end + 3), steps);
        let steps = &steps[..end - first + 3];
        for unit in (first..end).rev() {
            let Steps { log_frequency, longest, classes, kept, .. } = steps[unit - first];
            let mut way = Way { total: log_frequency - log_total + totals[0], end: unit + 1 }
                .or(Way { total: score(classes[0]) + totals[1], end: unit + 2 })
                .or(Way { total: score(classes[1]) + totals[2], end: unit + 3 });
            if trie.can_step(longest, steps[unit - first + 3].one)
                || way.total == IMPOSSIBLE
                || may_be_irregular && is_irregular(lexicon, text, run, unit)
            {
                way = searched_way(lexicon, text, run, unit, ways);
            }
            // Each clause sums from 0, as it would in a run of its own.
            way.total *= f64::from(kept);
            ways[unit] = way;
            totals = [way.total, totals[0], totals[1]];
        }
    }
}

#[cold]
#[inline(never)]
fn first_step(lexicon: &Lexicon, text: &str, run: &Run, unit: usize) -> (Prefix, f64) {
    let c = text[run.bytes(unit..unit + 1)].chars().next().unwrap_or_default();
    base::first_step(&lexicon.base.words, &lexicon.base.log_frequencies, c)
}

/// Whether the steps may have missed a word that starts at `unit`, or found one that is none.
#[inline(never)]
fn is_irregular(lexicon: &Lexicon, text: &str, run: &Run, unit: usize) -> bool {
    run.has_accents()
        || run.symbols()[unit..].iter().take(3).any(|&symbol| symbol == BY_RULE)
        || lexicon.is_changed_at(text, run.bytes(unit..unit).start)
}

#[inline(never)]
fn searched_way(lexicon: &Lexicon, text: &str, run: &Run, unit: usize, ways: &[Way]) -> Way {
    let mut way = Way { total: IMPOSSIBLE, end: unit + 1 };
    spans_at(lexicon, text, run, unit, |end, score| {
        way = way.or(Way { total: score + ways[end].total, end })
    });
    way
}
