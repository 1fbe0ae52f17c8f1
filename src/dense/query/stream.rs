//! Viterbi over an input of any length, giving out states once every surviving path agrees.

use crate::dense::exact::frontier::{AllowedSet, Frontier, best_ending};
use crate::dense::input::bound::BoundInput;
use crate::dense::input::observed::{Sequence, View};
use crate::dense::path::Path;
use crate::dense::query::pending::Pending;
use crate::dense::tables::index::State;
use crate::dense::tables::weights::Weights;
use crate::error::{Error, Result};
use crate::score::Score;
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

/// Decodes symbols as they come: the integer form of [`Stream`](crate::Stream).
#[derive(Clone, Debug)]
pub struct Stream<'m> {
    weights: &'m Weights,
    options: SearchOptions,
    max_lag: usize,
    frontier: Frontier,
    pending: Pending,
    len: usize,
    /// Whether pruning or a forced choice has dropped a path.
    has_dropped: bool,
    settled: Settled<State>,
    /// Whether the caller has seen `settled`. After a failed push they have not.
    is_delivered: bool,
}

/// The states that a [`Stream`](crate::Stream) has newly decided.
#[derive(Clone, Debug, PartialEq)]
pub struct Settled<T> {
    path: Path<T>,
    start: usize,
    forced: Vec<usize>,
}

impl<T> Settled<T> {
    pub(crate) fn new() -> Self {
        Self { path: Path::default(), start: 0, forced: Vec::new() }
    }

    /// The states, in order. They follow those settled before.
    pub fn states(&self) -> &[T] {
        &self.path.states
    }

    /// The position of the first of them in the whole stream.
    pub fn start(&self) -> usize {
        self.start
    }

    /// The positions among these where the maximum lag forced a choice. Until the first, the
    /// stream agrees with batch decoding.
    pub fn forced(&self) -> &[usize] {
        &self.forced
    }

    /// The positions, among those just pushed, where an allowed set was out of reach.
    pub fn ignored_allowed(&self) -> &[usize] {
        &self.path.ignored_allowed
    }

    /// How many of the symbols just pushed the model did not know.
    pub fn unknown_count(&self) -> usize {
        self.path.unknown_symbols
    }
}

impl<T: Copy> Settled<T> {
    pub(crate) fn map_into<U>(&self, into: &mut Settled<U>, label: impl Fn(T) -> U) {
        self.path.map_into(&mut into.path, label);
        into.forced.clone_from(&self.forced);
        into.start = self.start;
    }
}

impl<'m> Stream<'m> {
    pub(crate) fn new(weights: &'m Weights, options: SearchOptions) -> Self {
        Self {
            weights,
            options,
            max_lag: usize::MAX,
            frontier: Frontier::default(),
            pending: Pending::default(),
            len: 0,
            has_dropped: false,
            settled: Settled::new(),
            is_delivered: false,
        }
    }

    /// Holds at most `lag` positions undecided, by settling the oldest on the best path so far.
    #[must_use]
    pub fn max_lag(mut self, lag: usize) -> Self {
        self.max_lag = lag;
        self
    }

    /// Takes more of the input, and gives the states that this settles.
    pub fn push(&mut self, input: &(impl Sequence + ?Sized)) -> Result<&Settled<State>> {
        self.push_view(input.view())?;
        self.is_delivered = true;
        Ok(&self.settled)
    }

    /// How many positions have been taken.
    pub fn position(&self) -> usize {
        self.len
    }

    /// Ends the input. Gives the remaining states, and the score of the whole path.
    pub fn finish(mut self) -> Result<(Settled<State>, Score)> {
        self.forget_delivered();
        let Some(last) = self.len.checked_sub(1) else { return Ok((self.settled, Score::CERTAIN)) };
        let ending = best_ending(&self.frontier.current, &self.weights.end, self.options.floor);
        let (place, total) = ending.ok_or_else(|| self.explain(SearchFailure::Unfinished(last)))?;
        let states = &mut self.settled.path.states;
        let first = states.len();
        states.extend(self.pending.ancestry(place).map(|(state, _)| state));
        states[first..].reverse();
        Ok((self.settled, total.score))
    }

    fn forget_delivered(&mut self) {
        if std::mem::take(&mut self.is_delivered) {
            self.settled.start += self.settled.states().len();
            self.settled.path.clear();
            self.settled.forced.clear();
        }
    }

    fn push_view(&mut self, view: View) -> Result<()> {
        self.forget_delivered();
        let input = BoundInput::new(self.weights, view, &self.options, self.len)?;
        self.settled.path.unknown_symbols += input.unknown_symbols();
        for position in 0..input.len() {
            if self.pending.bytes() > self.options.max_trellis_bytes {
                return Err(SearchFailure::TooLong(self.len).into());
            }
            let Some(outcome) = self.frontier.advance(&input, position, &self.options) else {
                self.has_dropped |= self.frontier.current.iter().any(|node| node.pruned);
                return Err(self.explain(SearchFailure::DeadEnd(self.len)));
            };
            self.has_dropped |= self.frontier.previous.iter().any(|node| node.pruned);
            if outcome == AllowedSet::Ignored {
                self.settled.path.ignored_allowed.push(self.len);
            }
            self.len += 1;
            self.pending.push(&self.frontier);
            self.pending.settle(&mut self.settled.path.states);
            while self.pending.len() > self.max_lag {
                self.force_oldest();
            }
        }
        Ok(())
    }

    /// Drops every path that differs from the best one at the oldest pending position.
    fn force_oldest(&mut self) {
        let current = &mut self.frontier.current;
        let promise = |&place: &usize| {
            let node = &current[place];
            (self.weights.has_successor(node.state), node.best.rank(self.options.floor, 0.0))
        };
        let best = (0..current.len()).max_by_key(promise).unwrap_or_default();
        let oldest = |place| self.pending.ancestry(place).last().map(|(_, oldest)| oldest);
        let chosen = oldest(best);
        let keep: Vec<bool> = (0..current.len()).map(|place| oldest(place) == chosen).collect();

        let mut kept = keep.iter();
        current.retain(|_| kept.next() == Some(&true));
        self.settled.forced.push(self.len - self.pending.len());
        self.has_dropped = true;
        self.pending.keep_newest(&keep);
        self.pending.settle(&mut self.settled.path.states);
    }

    /// The input is gone, so a dead end after any dropped path is blamed on the dropping.
    fn explain(&self, failure: SearchFailure) -> Error {
        if self.has_dropped { failure.blame_pruning() } else { failure.into() }
    }
}
