//! Viterbi over an input of any length, giving out states once every surviving path agrees.

mod four_states;
mod survivors;

use self::four_states::FourStates;
use self::survivors::{AnyModel, Survivors};
use crate::dense::exact::frontier::AllowedSet;
use crate::dense::input::bound::BoundInput;
use crate::dense::input::observed::{Sequence, View};
use crate::dense::path::Path;
use crate::dense::tables::index::State;
use crate::dense::tables::weights::Weights;
use crate::error::{Error, Result};
use crate::score::Score;
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

/// Decodes symbols as they come: the integer form of [`Stream`](crate::Stream).
#[derive(Clone, Debug)]
pub struct Stream<'m> {
    paths: Paths,
    progress: Progress<'m>,
}

#[derive(Clone, Debug)]
enum Paths {
    FourStates(Box<FourStates>),
    AnyModel(Box<AnyModel>),
}

#[derive(Clone, Debug)]
struct Progress<'m> {
    weights: &'m Weights,
    options: SearchOptions,
    max_lag: usize,
    len: usize,
    has_forced: bool,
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
    #[inline]
    pub(crate) fn map_into<U>(&self, into: &mut Settled<U>, label: impl Fn(T) -> U) {
        self.path.map_into(&mut into.path, label);
        into.forced.clear();
        self.forced.iter().for_each(|&position| into.forced.push(position));
        into.start = self.start;
    }
}

impl<'m> Stream<'m> {
    pub(crate) fn new(weights: &'m Weights, options: SearchOptions) -> Self {
        let four_states = FourStates::new(weights, &options).map(Box::new).map(Paths::FourStates);
        let max_lag = usize::MAX;
        let settled = Settled::new();
        Self {
            paths: four_states.unwrap_or_else(|| Paths::AnyModel(Box::default())),
            progress: Progress {
                weights,
                options,
                max_lag,
                len: 0,
                has_forced: false,
                settled,
                is_delivered: false,
            },
        }
    }

    /// Holds at most `lag` positions undecided, by settling the oldest on the best path so far.
    #[must_use]
    pub fn max_lag(mut self, lag: usize) -> Self {
        self.progress.max_lag = lag;
        self
    }

    /// Takes more of the input, and gives the states that this settles.
    pub fn push(&mut self, input: &(impl Sequence + ?Sized)) -> Result<&Settled<State>> {
        self.push_view(input.view())?;
        self.progress.is_delivered = true;
        Ok(&self.progress.settled)
    }

    /// How many positions have been taken.
    #[inline]
    pub fn position(&self) -> usize {
        self.progress.len
    }

    /// Ends the input. Gives the remaining states, and the score of the whole path.
    pub fn finish(self) -> Result<(Settled<State>, Score)> {
        match &self.paths {
            Paths::FourStates(paths) => self.progress.finish(&**paths),
            Paths::AnyModel(paths) => self.progress.finish(&**paths),
        }
    }

    fn push_view(&mut self, view: View) -> Result<()> {
        match &mut self.paths {
            Paths::FourStates(paths) => self.progress.push(&mut **paths, view),
            Paths::AnyModel(paths) => self.progress.push(&mut **paths, view),
        }
    }
}

impl Progress<'_> {
    fn push(&mut self, paths: &mut impl Survivors, view: View) -> Result<()> {
        self.forget_delivered();
        let input = BoundInput::new(self.weights, view, &self.options, self.len)?;
        let first = self.len;
        let outcome = self.advance(paths, &input);
        // A failure leaves the rest of the input untaken.
        let taken = BoundInput { symbols: &input.symbols[..self.len - first], ..input };
        self.settled.path.unknown_symbols += taken.unknown_symbols();
        outcome
    }

    #[inline(always)]
    fn advance(&mut self, paths: &mut impl Survivors, input: &BoundInput) -> Result<()> {
        for position in 0..input.len() {
            if paths.bytes() > self.options.max_trellis_bytes {
                return Err(SearchFailure::TooLong(self.len).into());
            }
            match paths.advance(input, position, &self.options) {
                None => return Err(self.explain(paths, SearchFailure::DeadEnd(self.len))),
                Some(AllowedSet::Ignored) => self.settled.path.ignored_allowed.push(self.len),
                Some(AllowedSet::Obeyed) => {}
            }
            self.len += 1;
            paths.settle(&mut self.settled.path.states);
            while paths.len() > self.max_lag {
                self.settled.forced.push(self.len - paths.len());
                self.has_forced = true;
                paths.force_oldest(self.weights, &self.options);
                paths.settle(&mut self.settled.path.states);
            }
        }
        Ok(())
    }

    fn finish(mut self, paths: &impl Survivors) -> Result<(Settled<State>, Score)> {
        self.forget_delivered();
        let Some(last) = self.len.checked_sub(1) else { return Ok((self.settled, Score::CERTAIN)) };
        let first = self.settled.states().len();
        let score = paths.finish(self.weights, &self.options, &mut self.settled.path.states);
        let score = score.ok_or_else(|| self.explain(paths, SearchFailure::Unfinished(last)))?;
        self.settled.path.states[first..].reverse();
        Ok((self.settled, score))
    }

    #[inline]
    fn forget_delivered(&mut self) {
        if std::mem::take(&mut self.is_delivered) {
            self.settled.start += self.settled.states().len();
            self.settled.path.clear();
            self.settled.forced.clear();
        }
    }

    /// The input cannot be decoded again, so a dead end is blamed on pruning if any path was dropped.
    fn explain(&self, paths: &impl Survivors, failure: SearchFailure) -> Error {
        if self.has_forced || paths.has_pruned() { failure.blame_pruning() } else { failure.into() }
    }
}
