//! A decoded path.

use crate::score::Score;

/// One state for each position, and their score.
///
/// `T` is a borrowed label, or a [`State`](crate::dense::State) in the backend.
#[derive(Clone, Debug, PartialEq)]
pub struct Path<T> {
    pub(crate) states: Vec<T>,
    pub(crate) score: Score,
    pub(crate) ignored_allowed: Vec<usize>,
    pub(crate) unknown_symbols: usize,
}

/// The empty path, to pass to `decode_into`.
impl<T> Default for Path<T> {
    fn default() -> Self {
        Self {
            states: Vec::new(),
            score: Score::CERTAIN,
            ignored_allowed: Vec::new(),
            unknown_symbols: 0,
        }
    }
}

impl<T> Path<T> {
    /// The states, in the order of the input.
    pub fn states(&self) -> &[T] {
        &self.states
    }

    /// The states, owned.
    pub fn into_states(self) -> Vec<T> {
        self.states
    }

    /// The joint score of the path and the input, end weight included.
    pub fn score(&self) -> Score {
        self.score
    }

    /// The positions where no state of the symbol's allowed set was in reach, so that the set
    /// was ignored.
    pub fn ignored_allowed(&self) -> &[usize] {
        &self.ignored_allowed
    }

    /// How many of the input's symbols the model did not know.
    pub fn unknown_count(&self) -> usize {
        self.unknown_symbols
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.states.clear();
        self.ignored_allowed.clear();
        (self.score, self.unknown_symbols) = (Score::CERTAIN, 0);
    }
}

impl<T: Copy> Path<T> {
    #[inline]
    pub(crate) fn map_into<U>(&self, into: &mut Path<U>, label: impl Fn(T) -> U) {
        into.clear();
        into.states.extend(self.states.iter().copied().map(label));
        self.ignored_allowed.iter().for_each(|&position| into.ignored_allowed.push(position));
        (into.score, into.unknown_symbols) = (self.score, self.unknown_symbols);
    }

    pub(crate) fn map<U>(&self, label: impl Fn(T) -> U) -> Path<U> {
        let mut mapped = Path::default();
        self.map_into(&mut mapped, label);
        mapped
    }
}
