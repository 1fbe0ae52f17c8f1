//! Back-off transitions: a pair that is not listed weighs its source's factor times its target's.
//!
//! A step then needs, for each target, a maximum or a sum over all the sources but those that list it.
//! Taking those from the total would cancel digits, and cannot be done to a maximum. So the sources go
//! into a segment tree, which gives what lies between two listed ones in logarithmic time.

use std::ops::Range;

use super::index::State;
use crate::score::{Score, ScoreSum};

/// Log weights, by state. None is at the floor.
#[derive(Clone, Debug)]
pub(crate) struct Backoff {
    pub from: Vec<f64>,
    pub to: Vec<f64>,
}

impl Backoff {
    #[inline]
    pub fn weight(&self, from: State, to: State) -> f64 {
        self.from[from.index()] + self.to[to.index()]
    }
}

/// A commutative monoid, such as maximum or sum.
pub(crate) trait Join: Copy {
    const ZERO: Self;

    fn join(self, other: Self) -> Self;
}

impl Join for f64 {
    const ZERO: f64 = 0.0;

    #[inline]
    fn join(self, other: f64) -> f64 {
        self + other
    }
}

impl Join for Score {
    const ZERO: Score = Score::IMPOSSIBLE;

    fn join(self, other: Score) -> Score {
        ScoreSum::of([self, other])
    }
}

/// A segment tree that gives, for each slot, the total of all values except those that the slot
/// excludes.
#[derive(Clone, Debug)]
pub(crate) struct ExclusiveTotals<T> {
    /// Node `n` joins nodes `2n` and `2n + 1`, and the values are the second half.
    tree: Vec<T>,
    /// By slot: the total so far, and the index of the first value not yet visited.
    slots: Vec<(T, usize)>,
}

impl<T> Default for ExclusiveTotals<T> {
    fn default() -> Self {
        Self { tree: Vec::new(), slots: Vec::new() }
    }
}

impl<T: Join> ExclusiveTotals<T> {
    pub fn reset(&mut self, values: impl ExactSizeIterator<Item = T>, slots: usize) {
        let len = values.len();
        self.tree.clear();
        self.tree.resize(len, T::ZERO);
        self.tree.extend(values);
        for node in (1..len).rev() {
            self.tree[node] = self.tree[2 * node].join(self.tree[2 * node + 1]);
        }
        self.slots.clear();
        self.slots.resize(slots, (T::ZERO, 0));
    }

    /// Each slot must leave its values out in rising order.
    #[inline]
    pub fn leave_out(&mut self, slot: usize, value: usize) {
        let (so_far, next) = self.slots[slot];
        self.slots[slot] = (self.join_range(so_far, next..value), value + 1);
    }

    #[inline]
    pub fn get(&self, slot: usize) -> T {
        match self.slots[slot] {
            (_, 0) => self.tree.get(1).copied().unwrap_or(T::ZERO),
            (so_far, next) => self.join_range(so_far, next..self.tree.len() / 2),
        }
    }

    fn join_range(&self, mut total: T, values: Range<usize>) -> T {
        let mut left = self.tree.len() / 2 + values.start;
        let mut right = self.tree.len() / 2 + values.end;
        while left < right {
            if left % 2 == 1 {
                total = total.join(self.tree[left]);
            }
            if right % 2 == 1 {
                total = total.join(self.tree[right - 1]);
            }
            left = left.div_ceil(2);
            right /= 2;
        }
        total
    }
}
