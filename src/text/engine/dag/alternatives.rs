//! N-best cuts of a clause.
//!
//! Different routes through the DAG can give the same cut, since the HMM joins their single characters
//! again. So this is A* over route prefixes, with the best suffix score as an exact heuristic, as in
//! Mohri and Riley's n-best strings. Two prefixes that have emitted the same words have the same
//! continuations, so only the better one is expanded.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::Range;

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::lexicon::Lexicon;
use super::reader::Reader;
use super::route::{Route, for_each_span};
use crate::Score;
use crate::text::engine::hmm::HmmEngine;
use crate::text::engine::interface::Request;
use crate::text::scan::{Run, Segment};

/// A long clause is searched in parts of at least this many units, because the search is cubic where
/// the HMM merges many near-tied routes. Except in the best cut, the HMM then has no context beyond a
/// part.
const PART_UNITS: usize = 48;

/// The words emitted so far, as a node in a trie of word sequences. `None` is the root.
type Words = Option<usize>;

#[derive(Clone, Debug)]
pub(crate) struct Routes<'g> {
    lexicon: &'g Lexicon,
    hmm: &'g HmmEngine,
    uses_hmm: bool,
    run: Run,
    route: Route,
    /// The best cut, and how many cuts have been asked for.
    best: Vec<Segment<'g>>,
    asked: usize,
    queue: BinaryHeap<Prefix>,
    /// The trie of word sequences. Each node is its parent and one more word.
    words: IndexSet<(Words, Segment<'g>), RandomState>,
    /// The word sequences that have been expanded or returned: A*'s closed set.
    expanded: HashSet<Words>,
}

/// A route from the start of the clause up to some unit.
#[derive(Clone, Debug)]
struct Prefix {
    /// The score of the best route, minus that of this prefix with its best completion.
    loss: f64,
    words: Words,
    /// Single characters after `words`. The HMM cuts them once the next longer word is known.
    singles: Range<usize>,
    /// The unit at which the prefix ends: after `singles`, or after one longer word that follows them.
    end: usize,
}

impl<'g> Routes<'g> {
    /// Divides a clause into independent searches, at units that no word and no word of the best cut
    /// crosses.
    pub(super) fn of_clause(
        reader: Reader<'_, 'g>,
        route: &Route,
        clause: Range<usize>,
    ) -> Vec<Self> {
        let Reader { lexicon, request, run, .. } = reader;
        let mut best = Vec::new();
        reader.emit(clause.clone(), &mut None, &mut |word| best.push(word));
        let mut best = &best[..];
        let mut parts = Vec::new();
        let mut start = clause.start;
        let mut furthest = start;
        for unit in clause.start..clause.end.saturating_sub(PART_UNITS) {
            if furthest == unit && unit - start >= PART_UNITS {
                let offset = run.units()[unit].start();
                if let Ok(count) = best.binary_search_by_key(&offset, |word| word.start) {
                    parts.push(Self::new(reader, route, start..unit, &best[..count]));
                    best = &best[count..];
                    start = unit;
                }
            }
            for_each_span(lexicon, request, run, unit, |end, _| furthest = furthest.max(end));
        }
        parts.push(Self::new(reader, route, start..clause.end, best));
        parts
    }

    fn new(
        reader: Reader<'_, 'g>,
        route: &Route,
        units: Range<usize>,
        best: &[Segment<'g>],
    ) -> Self {
        Self {
            lexicon: reader.lexicon,
            hmm: reader.hmm,
            uses_hmm: reader.uses_hmm,
            run: reader.run.part(units.clone()),
            route: route.part(units),
            best: best.to_vec(),
            asked: 0,
            queue: BinaryHeap::from([Prefix { loss: 0.0, words: None, singles: 0..0, end: 0 }]),
            words: IndexSet::default(),
            expanded: HashSet::default(),
        }
    }

    pub fn next(&mut self, request: &Request<'_, 'g>) -> Option<(Vec<Segment<'g>>, Score)> {
        let positions = self.route.positions();
        let total = positions[0].total - positions[self.run.len()].total;
        self.asked += 1;
        match self.asked {
            1 => return Some((self.best.clone(), Score::of(total))),
            // The search finds the best route first, and that has been returned already.
            2 => _ = self.search(request),
            _ => {}
        }
        loop {
            let (words, loss) = self.search(request)?;
            if words != self.best {
                return Some((words, Score::of(total - loss)));
            }
        }
    }

    /// The next distinct cut, and its loss.
    fn search(&mut self, request: &Request<'_, 'g>) -> Option<(Vec<Segment<'g>>, f64)> {
        loop {
            let mut prefix = self.queue.pop()?;
            let is_whole = prefix.end == self.run.len();
            if is_whole || prefix.end > prefix.singles.end {
                prefix.words = self.finish(request, &prefix);
                prefix.singles = prefix.end..prefix.end;
                if !self.expanded.insert(prefix.words) {
                    continue;
                }
            }
            if is_whole {
                return Some((self.list(prefix.words), prefix.loss));
            }
            self.extend(request, &prefix);
        }
    }

    /// Queues each extension of `from` by one word.
    fn extend(&mut self, request: &Request, from: &Prefix) {
        let positions = self.route.positions();
        let mut spans = Vec::new();
        for_each_span(self.lexicon, request, &self.run, from.end, |end, score| {
            spans.push((Score::of(score + positions[end].total), end));
        });
        let cutoff = request.options.cutoff(&mut spans);
        for (total, end) in spans.into_iter().filter(|&span| span >= cutoff) {
            let loss = from.loss + (positions[from.end].total - total.log_prob());
            let singles = from.singles.start..if end == from.end + 1 { end } else { from.end };
            self.queue.push(Prefix { loss, words: from.words, singles, end });
        }
    }

    /// Emits the pending single characters and the last word of `prefix`, and returns all its words.
    fn finish(&mut self, request: &Request<'_, 'g>, prefix: &Prefix) -> Words {
        let Prefix { mut words, ref singles, end, .. } = *prefix;
        singles.clone().for_each(|unit| self.route.take(unit, 1));
        self.route.take(singles.end, end - singles.end);
        let Self { lexicon, hmm, uses_hmm, ref run, ref route, .. } = *self;
        let reader = Reader { lexicon, hmm, uses_hmm, request, run, positions: route.positions() };
        reader.emit(singles.start..end, &mut None, &mut |word| {
            words = Some(self.words.insert_full((words, word)).0);
        });
        words
    }

    fn list(&self, words: Words) -> Vec<Segment<'g>> {
        let backwards = std::iter::successors(words, |&last| self.words[last].0);
        let mut list: Vec<_> = backwards.map(|index| self.words[index].1).collect();
        list.reverse();
        list
    }
}

/// The smallest loss comes first. Ties go to the longest prefix, as in the Viterbi kernel, which also
/// finishes one route before starting the many that tie with it.
impl Ord for Prefix {
    fn cmp(&self, other: &Self) -> Ordering {
        other.loss.total_cmp(&self.loss).then(self.end.cmp(&other.end))
    }
}

impl PartialOrd for Prefix {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Prefix {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Prefix {}
