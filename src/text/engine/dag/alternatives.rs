//! The distinct cuts of a clause, best first.
//!
//! A cut is a route whose single characters the HMM has finished, and exponentially many routes can
//! end as one cut. So this is A* over the beginnings of routes, with the best suffix as its exact
//! heuristic, as in Mohri and Riley's n best strings. Two beginnings that have given the same words
//! have the same future, and only the better goes on.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::Range;

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::lexicon::Lexicon;
use super::reader::{Reader, Unknown};
use super::route::{Route, for_each_span};
use crate::score::Score;
use crate::text::engine::hmm::HmmEngine;
use crate::text::engine::interface::Request;
use crate::text::scan::{Run, Segment};

/// The search takes cubic time where the HMM undoes many routes that nearly tie, so a long clause is
/// searched in parts of at least this many units. The HMM then sees no further than a part, except
/// in the best cut.
const PART_UNITS: usize = 48;

/// The words given so far, as an index in a trie of them. `None` is its root.
type Words = Option<usize>;

#[derive(Clone, Debug)]
pub(crate) struct Routes<'g> {
    lexicon: &'g Lexicon,
    hmm: &'g HmmEngine,
    unknown: Unknown,
    run: Run,
    route: Route,
    /// The best cut, and how many cuts have been asked for.
    best: Vec<Segment<'g>>,
    asked: usize,
    waiting: BinaryHeap<Beginning>,
    /// The trie: each entry is some words, and one more.
    words: IndexSet<(Words, Segment<'g>), RandomState>,
    /// The words from which a beginning has gone on, or with which one has ended.
    settled: HashSet<Words>,
}

/// A route up to some unit.
#[derive(Clone, Debug)]
struct Beginning {
    /// How much worse than the best route it is, if it goes on in the best way.
    loss: f64,
    words: Words,
    /// The units after `words` that it leaves single. The HMM waits for their end.
    singles: Range<usize>,
    /// Where it ends: with the singles, or with one longer word after them.
    end: usize,
}

impl<'g> Routes<'g> {
    /// The parts of a clause. They end only where every route and the best cut have a boundary.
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
            unknown: reader.unknown,
            run: reader.run.part(units.clone()),
            route: route.part(units),
            best: best.to_vec(),
            asked: 0,
            waiting: BinaryHeap::from([Beginning {
                loss: 0.0,
                words: None,
                singles: 0..0,
                end: 0,
            }]),
            words: IndexSet::default(),
            settled: HashSet::default(),
        }
    }

    pub fn next(&mut self, request: &Request<'_, 'g>) -> Option<(Vec<Segment<'g>>, Score)> {
        let positions = self.route.positions();
        let total = positions[0].total - positions[self.run.len()].total;
        self.asked += 1;
        match self.asked {
            1 => return Some((self.best.clone(), Score::of(total))),
            // The search begins with the best route, which has been given.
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
            let mut beginning = self.waiting.pop()?;
            let is_whole = beginning.end == self.run.len();
            if is_whole || beginning.end > beginning.singles.end {
                beginning.words = self.finish(request, &beginning);
                beginning.singles = beginning.end..beginning.end;
                if !self.settled.insert(beginning.words) {
                    continue;
                }
            }
            if is_whole {
                return Some((self.list(beginning.words), beginning.loss));
            }
            self.extend(request, &beginning);
        }
    }

    /// Lets each beginning wait that has one more span.
    fn extend(&mut self, request: &Request, from: &Beginning) {
        let positions = self.route.positions();
        let mut spans = Vec::new();
        for_each_span(self.lexicon, request, &self.run, from.end, |end, score| {
            spans.push((Score::of(score + positions[end].total), end));
        });
        let cutoff = request.options.cutoff(&mut spans);
        for (total, end) in spans.into_iter().filter(|&span| span >= cutoff) {
            let loss = from.loss + (positions[from.end].total - total.log_prob());
            let singles = from.singles.start..if end == from.end + 1 { end } else { from.end };
            self.waiting.push(Beginning { loss, words: from.words, singles, end });
        }
    }

    /// The words of a beginning, with those of its singles and of its last word.
    fn finish(&mut self, request: &Request<'_, 'g>, beginning: &Beginning) -> Words {
        let Beginning { mut words, ref singles, end, .. } = *beginning;
        singles.clone().for_each(|unit| self.route.take(unit, 1));
        self.route.take(singles.end, end - singles.end);
        let Self { lexicon, hmm, unknown, ref run, ref route, .. } = *self;
        let reader = Reader { lexicon, hmm, unknown, request, run, positions: route.positions() };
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

/// The least loss goes first. Of equals the furthest does, which is the kernel's rule for ties, and
/// also takes one route to its end before the many that tie with it are begun.
impl Ord for Beginning {
    fn cmp(&self, other: &Self) -> Ordering {
        other.loss.total_cmp(&self.loss).then(self.end.cmp(&other.end))
    }
}

impl PartialOrd for Beginning {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Beginning {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Beginning {}
