//! Finding the best route through a run: Viterbi over the DAG of its words, from the end backwards,
//! with jieba's order of sums and its ties.
//!
//! Nearly every word has at most four characters, all in the alphabet. These short words are looked up
//! for a block of units at once, so most Viterbi steps are the same few sums, with no branch on which
//! words exist. The few units at which a longer, mixed or user word may start get a full search.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::lexicon::{Lexicon, SEPARATOR};
use super::trie::{BLOCK, Block, Code, FrequencyIndex, Node, REACH, Steps, with_steps};
use crate::bits::bits;
use crate::text::engine::interface::Request;
use crate::text::internals::{IMPOSSIBLE, larger};
use crate::text::scan::{Kind, Run, Unit};
use crate::text::words::WordList;

/// The Viterbi cell of one unit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    /// The score of the best suffix from here.
    pub total: f64,
    /// The frequency index of that suffix's first word, or 0 if a full search found it.
    pub frequency_index: FrequencyIndex,
    /// The length of that word, in units.
    pub len: u16,
    /// Whether the unit needs a full search, because a mixed or user word starts at it or covers it.
    pub is_marked: bool,
    /// Whether the unit separates clauses: it is outside the alphabet, and in no word. Scores restart
    /// there.
    pub is_separator: bool,
}

impl Position {
    const SEPARATOR: Self = Self {
        total: 0.0,
        frequency_index: SEPARATOR,
        len: 1,
        is_marked: false,
        is_separator: true,
    };
}

/// A position for each unit of a run, and one for its end.
#[derive(Clone, Debug, Default)]
pub(super) struct Route(Vec<Position>);

impl Route {
    #[inline(never)]
    pub fn find(&mut self, lexicon: &Lexicon, request: &Request, run: &mut Run) {
        let splits = self.mark_list_words(lexicon, request, run);
        if !splits.is_empty() {
            run.split(request.text, &splits);
            self.mark_list_words(lexicon, request, run);
        }
        let mut words = ShortWords::new();
        for first in (0..run.len()).step_by(BLOCK).rev() {
            let mut len = BLOCK.min(run.len() - first);
            let mut block = run.units()[first..][..len].iter().zip(&self.0[first..]);
            if block.all(|(unit, position)| !unit.is(Kind::Character) & !position.is_marked) {
                continue;
            }
            with_steps!(lexicon.base.words, |steps| words.find(steps, &run.units()[first..], len));
            while let Some(unit) = sum(&mut self.0[first..], len, &words, lexicon) {
                self.search(lexicon, request, run, first + unit);
                len = unit;
            }
        }
    }

    /// Resets the positions, and marks the units that need a full search. Returns the offsets at which
    /// a word ends inside a unit, which must be split there.
    fn mark_list_words(&mut self, lexicon: &Lexicon, request: &Request, run: &Run) -> Vec<usize> {
        self.0.clear();
        self.0.resize(run.len() + 1, Position::SEPARATOR);
        for unit in run.long_units() {
            self.0[unit].is_marked = run.units()[unit].is(Kind::Accented);
        }
        let mut splits = Vec::new();
        let mut mark = |list: &WordList, unit: usize| {
            let start = run.units()[unit].start();
            let text = &request.spelling()[..run.bytes(0..run.len()).end];
            for end in list.ends(text, start) {
                self.mark(run, unit, end);
                if run.may_split(text, start..end) && lexicon.has(&text[start..end]) {
                    splits.push(end);
                }
            }
        };
        let units = run.units();
        match (lexicon.mixed(), lexicon.base.mixed_lead) {
            (None, _) => {}
            (Some(mixed), None) => {
                mixed.prefix_filter().for_each_in(units, &mut |at| mark(mixed, at))
            }
            // A mixed word starts at a rule-made unit, or at most `lead` characters before one.
            (Some(mixed), Some(lead)) => {
                let is_used = |at: usize| mixed.uses(units[at].first());
                for unit in run.long_units() {
                    if !units[unit].first().is_ascii() && !is_used(unit) {
                        continue;
                    }
                    for before in (unit.saturating_sub(lead)..unit).rev() {
                        // The rare conditions come first, so that no branch is mispredicted on most words.
                        if !(is_used(before) & !units[before].may_be_long() && is_used(unit)) {
                            break;
                        }
                        mark(mixed, before);
                    }
                    if mixed
                        .prefix_filter()
                        .may_start(&request.text.as_bytes()[units[unit].start()..])
                    {
                        mark(mixed, unit);
                    }
                }
            }
        }
        for list in lexicon.user_lists.lists() {
            list.prefix_filter().for_each_in(units, &mut |unit| {
                if list.prefix_filter().may_start(&request.text.as_bytes()[units[unit].start()..]) {
                    mark(list, unit);
                }
            });
        }
        splits
    }

    /// Marks a word from `unit` to byte `end`, and any separators inside it, for a full search.
    fn mark(&mut self, run: &Run, unit: usize, end: usize) {
        self.0[unit].is_marked = true;
        let covered = run.units()[unit..]
            .iter()
            .take_while(|unit| unit.start() < end && !unit.is(Kind::Barrier));
        self.0[unit..]
            .iter_mut()
            .zip(covered)
            .for_each(|(inner, unit)| inner.is_marked |= !unit.is_decoded());
    }

    /// The full search: a Viterbi step at `unit` over every word that starts there.
    #[cold]
    fn search(&mut self, lexicon: &Lexicon, request: &Request, run: &Run, unit: usize) {
        let mut best = Suffix { total: IMPOSSIBLE, len: 1, frequency_index: 0 };
        for_each_span(lexicon, request, run, unit, |end, score| {
            best = best.or(Suffix {
                total: score + self.0[end].total,
                len: (end - unit) as u16,
                frequency_index: 0,
            });
        });
        let is_separator = run.units()[unit].is(Kind::Barrier);
        let total = if is_separator { 0.0 } else { best.total };
        self.0[unit] =
            Position { total, frequency_index: 0, len: best.len, is_separator, ..self.0[unit] };
    }

    #[inline(always)]
    pub fn positions(&self) -> &[Position] {
        &self.0
    }

    /// Makes the route take a word of `len` units at `unit`, in place of the best one.
    pub fn take(&mut self, unit: usize, len: usize) {
        self.0[unit].len = len as u16;
        self.0[unit].frequency_index = 0;
    }

    /// The positions of some units, as the route of a run of their own.
    pub fn part(&self, units: Range<usize>) -> Self {
        Self(self.0[units.start..=units.end].to_vec())
    }

    /// The run divided into its separators, and the clauses between them.
    pub fn clauses(&self) -> impl Iterator<Item = Range<usize>> {
        let positions = &self.0[..self.0.len() - 1];
        positions.chunk_by(|a, b| !a.is_separator && !b.is_separator).scan(0, |end, clause| {
            *end += clause.len();
            Some(*end - clause.len()..*end)
        })
    }
}

/// Runs Viterbi backwards over the first `len` positions, by short words alone. It stops at a position
/// that needs a full search, and returns it.
#[inline(never)]
fn sum(
    positions: &mut [Position],
    len: usize,
    words: &ShortWords,
    lexicon: &Lexicon,
) -> Option<usize> {
    let logs = &lexicon.base.log_frequencies[..];
    let log_total = lexicon.log_total;
    let len = len.min(BLOCK);
    let total_at =
        |positions: &[Position], unit: usize| positions.get(unit).map_or(0.0, |after| after.total);
    assert!(len <= positions.len());
    let mut next = [total_at(positions, len), total_at(positions, len + 1)];
    for unit in (0..len).rev() {
        let [one, two] = [words.block.singles[unit], words.block.pairs[unit]];
        let [three, four] = [words.longer[0][unit], words.longer[1][unit]];
        let offer = |frequency_index: FrequencyIndex, len, rest| Suffix {
            total: logs[frequency_index as usize] - log_total + rest,
            len,
            frequency_index,
        };
        let mut best = offer(one, 1, next[0]).or(offer(two, 2, next[1]));
        if three | four != 0 {
            best = best.or(offer(three, 3, total_at(positions, unit + 3)));
            best = best.or(offer(four, 4, total_at(positions, unit + 4)));
        }
        let position = &mut positions[unit];
        if position.is_marked || best.total == IMPOSSIBLE {
            if position.is_marked || words.may_be_longer >> unit & 1 == 1 {
                return Some(unit);
            }
            // As in jieba, an unknown character counts as a word with a frequency of 1.
            best = Suffix { total: 0.0 - log_total + next[0], len: 1, frequency_index: 0 };
        }
        // The score restarts from 0 at each separator, so that rounding and ties do not depend on later
        // text. Multiplying by 0 or 1 avoids a hard-to-predict branch.
        static KEPT: [f64; 2] = [1.0, 0.0];
        position.total = best.total * KEPT[usize::from(one == SEPARATOR)];
        position.is_separator = one == SEPARATOR;
        position.frequency_index = best.frequency_index;
        position.len = best.len;
        next = [position.total, next[0]];
    }
    None
}

/// A route from some unit to the end: its score, and the length and frequency index of its first word.
#[derive(Clone, Copy)]
struct Suffix {
    total: f64,
    len: u16,
    frequency_index: FrequencyIndex,
}

impl Suffix {
    /// The better of the two. Ties go to `longer`.
    #[inline(always)]
    fn or(self, longer: Self) -> Self {
        let is_longer = longer.total >= self.total;
        Self {
            total: larger(self.total, longer.total),
            len: select_unpredictable(is_longer, longer.len, self.len),
            frequency_index: select_unpredictable(
                is_longer,
                longer.frequency_index,
                self.frequency_index,
            ),
        }
    }
}

/// Calls `each(end, score)` for each edge of the DAG that leaves `unit`, shortest first. If no word
/// starts there, the unit itself is an edge with a frequency of 1.
pub(super) fn for_each_span(
    lexicon: &Lexicon,
    request: &Request,
    run: &Run,
    unit: usize,
    mut each: impl FnMut(usize, f64),
) {
    let (text, units) = (request.spelling(), run.units());
    let mut end = unit + 1;
    let mut has_word = false;
    lexicon.for_each_word(&text[..units[run.len()].start()], units[unit].start(), |offset, log| {
        while units[end].start() < offset {
            end += 1;
        }
        let is_barred =
            end > unit + 1 && units[unit..end].iter().any(|inner| inner.is(Kind::Barrier));
        if units[end].start() == offset && !is_barred {
            each(end, log - lexicon.log_total);
            has_word = true;
        }
    });
    if !has_word {
        each(unit + 1, 0.0 - lexicon.log_total);
    }
}

/// The most characters of a short word.
const SHORT: usize = 4;

/// The frequency indices of the short words in a block, by the unit at which they start.
///
/// Whether a look-up succeeds is hard to predict, so no loop branches on what it loads. Each round
/// collects, as bits, the prefixes that the next round extends by one character. A unit at which a
/// longer word may start gets no short words, which sends it to the full search.
struct ShortWords {
    block: Block,
    /// The words of three characters, and those of four.
    longer: [[FrequencyIndex; BLOCK]; 2],
    /// A bit for each unit at which a word may start that is not short.
    may_be_longer: u64,
}

impl ShortWords {
    fn new() -> Self {
        Self { block: Block::EMPTY, longer: [[0; BLOCK]; 2], may_be_longer: 0 }
    }

    /// Finds the words that start at the first `len` of `units`. The last of `units` must be in no
    /// word.
    #[inline(never)]
    fn find<const WIDTH: usize>(&mut self, steps: Steps<WIDTH>, units: &[Unit], len: usize) {
        let len = len.clamp(1, BLOCK);
        let units = &units[..units.len().min(len + SHORT)];
        let mut keys = [0; REACH];
        keys.iter_mut().zip(units).for_each(|(key, unit)| *key = unit.key());
        let open =
            steps.find_pairs(&keys, units.len(), &mut self.block) & (u64::MAX >> (BLOCK - len));
        let Block { codes, singles, pairs } = &mut self.block;
        for (single, key) in singles.iter_mut().zip(keys) {
            *single = if key > char::MAX.into() { SEPARATOR } else { *single };
        }
        self.longer = [[0; BLOCK]; 2];
        let [triples, fours] = &mut self.longer;
        let open = extend(steps, open, pairs, &codes[2..], triples);
        let open = extend(steps, open, triples, &codes[3..], fours);
        self.may_be_longer = 0;
        for unit in bits(open) {
            let node = Node(fours[unit]);
            fours[unit] = steps.inner_frequency_index(node);
            if steps.child(node, Code(codes[unit + SHORT])) != Node::default() {
                [singles[unit], pairs[unit], triples[unit], fours[unit]] = [0; SHORT];
                self.may_be_longer |= 1 << unit;
            }
        }
    }
}

/// Extends each `open` prefix by its next code, into `children`, and returns the children that can be
/// extended again. Each node in `prefixes` is replaced by its frequency index.
#[inline(always)]
fn extend<const WIDTH: usize>(
    steps: Steps<WIDTH>,
    open: u64,
    prefixes: &mut [u32],
    codes: &[u32],
    children: &mut [u32; BLOCK],
) -> u64 {
    let mut slots = [[0; WIDTH]; BLOCK];
    for unit in bits(open) {
        let prefix = Node(prefixes[unit]);
        slots[unit] = steps.child_slot(prefix, Code(codes[unit]));
        prefixes[unit] = steps.inner_frequency_index(prefix);
    }
    let mut extendable = 0;
    for unit in bits(open) {
        let child = Steps::node(&slots[unit], codes[unit]);
        children[unit] = child.0;
        extendable |= u64::from(steps.has_children(child)) << unit;
    }
    extendable
}
