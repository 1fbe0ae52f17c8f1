//! The spans of a run, and a kernel that finds their best path without listing them.

use std::hint::select_unpredictable;

use super::layers::{Found, Lexicon};
use crate::dense::Symbol;
use crate::score::IMPOSSIBLE;
use crate::text::dictionary::Prefix;
use crate::text::segmenter::run::Run;

/// Calls `each(end, score)` for the spans that start at `unit`, shortest first: the dictionary's
/// words that end where a unit does or, if there are none, the unit as a word that was seen once.
#[inline(never)]
pub(super) fn spans_at(
    lexicon: &Lexicon,
    text: &str,
    run: &Run,
    unit: usize,
    each: &mut dyn FnMut(usize, f64),
) {
    let (offsets, mut found) = (run.offsets(0..run.len()), Found::new());
    lexicon.find(&text[..offsets[run.len()]], offsets[unit], &mut found);
    let (mut end, mut has_word) = (unit + 1, false);
    for &(offset, log_frequency) in &found {
        while offsets[end] < offset {
            end += 1;
        }
        if offsets[end] == offset {
            each(end, log_frequency - lexicon.log_total);
            has_word = true;
        }
    }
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

/// Fills `ways` with the lattice's best path from each unit, by the same sums and the same ties.
///
/// Whether a character starts a word of two or three is a coin toss, so those are looked up for
/// every character, without a branch. Only the few places where something else may start are
/// searched in full.
#[inline(never)]
pub(super) fn best_ways(lexicon: &Lexicon, text: &str, run: &Run, ways: &mut Vec<Way>) {
    let len = run.len();
    if ways.len() <= len {
        ways.resize(2 * len + 32, Way::default());
    }
    let ways = &mut ways[..=len];
    ways[len] = Way { total: 0.0, end: len };
    let (base, symbols, offsets) = (&*lexicon.base, run.symbols(), run.offsets(0..len));
    let (trie, log_frequencies, log_total) =
        (base.words.stepper(), &base.log_frequencies[..], lexicon.log_total);
    let score = |prefix: Prefix| {
        log_frequencies[trie.value(prefix).map_or(0, |class| class.get() as usize)] - log_total
    };
    let (is_plain, has_lists) = (run.is_plain(), !lexicon.lists.is_empty());

    // The three characters after the one at hand, and the totals from each of them.
    let (mut next, mut totals) = ([Prefix::NONE; 3], [0.0; 3]);
    for unit in (0..len).rev() {
        let one = match base.by_symbol.get(symbols[unit].index()) {
            Some(&first) => first,
            None if symbols[unit] == Symbol::UNKNOWN => first_step(lexicon, &text[offsets[unit]..]),
            None => Prefix::NONE,
        };
        let two = trie.step(one, next[0]);
        let three = trie.step(two, next[1]);
        let mut way = Way { total: score(one) + totals[0], end: unit + 1 }
            .or(Way { total: score(two) + totals[1], end: unit + 2 })
            .or(Way { total: score(three) + totals[2], end: unit + 3 });
        if trie.step(three, next[2]) != Prefix::NONE
            || way.total == IMPOSSIBLE
            || !is_plain
            || has_lists && lexicon.is_changed_at(text, offsets[unit])
        {
            way = searched_way(lexicon, text, run, unit, ways);
        }
        ways[unit] = way;
        (next, totals) = ([one, next[0], next[1]], [way.total, totals[0], totals[1]]);
    }
}

#[cold]
fn first_step(lexicon: &Lexicon, text: &str) -> Prefix {
    text.chars().next().map_or(Prefix::NONE, |c| lexicon.base.words.first_step(c))
}

#[inline(never)]
fn searched_way(lexicon: &Lexicon, text: &str, run: &Run, unit: usize, ways: &[Way]) -> Way {
    let mut way = Way { total: IMPOSSIBLE, end: unit + 1 };
    spans_at(lexicon, text, run, unit, &mut |end, score| {
        way = way.or(Way { total: score + ways[end].total, end })
    });
    way
}
