//! The butterfly step without a traceback, for inputs so short that one would cost as much as the steps.
//!
//! This is the register-exchange form of Viterbi. Each lane carries its whole best path in a
//! register, a bit for each position, and a step copies the register of the winning source.

use std::hint::select_unpredictable;
use std::ops::Add;

use crate::text::internals::{IMPOSSIBLE, Lanes, Layout, SOURCES, larger, last_best};

/// Viterbi for a caller who wants only to know where the best path is in some marked states, such
/// as those that end a word. It remembers the latest 64 positions.
#[derive(Clone, Copy, Debug)]
pub(super) struct MarkedPaths {
    scores: [f64; 4],
    marks: [u64; 4],
}

impl MarkedPaths {
    /// `is_marked` has the highest bit, or none, for each lane.
    #[inline(always)]
    pub fn begin(layout: &Layout, is_marked: &[u64; 4], emissions: &[f64; 4]) -> Self {
        Self { scores: layout.start.zip(Lanes(*emissions), f64::add).0, marks: *is_marked }
    }

    #[inline(always)]
    pub fn step<const ABSORBS: bool>(
        &mut self,
        layout: &Layout,
        is_marked: &[u64; 4],
        emissions: &[f64; 4],
    ) {
        let Self { scores, marks } = *self;
        for lane in 0..4 {
            let [from_first, from_second] = SOURCES[lane % 2];
            let mut first = scores[from_first] + layout.transitions[0].0[lane];
            let mut second = scores[from_second] + layout.transitions[1].0[lane];
            if ABSORBS {
                (first, second) = (first + emissions[lane], second + emissions[lane]);
            }
            self.marks[lane] =
                (select_unpredictable(first > second, marks[from_first], marks[from_second]) >> 1)
                    + is_marked[lane];
            self.scores[lane] = if ABSORBS {
                larger(first, second)
            } else {
                larger(first, second) + emissions[lane]
            };
        }
    }

    /// The marks of the best path that is clear of the floor, with the newest in the highest bit.
    /// `end` is by lane, and impossible where it would be at the floor.
    #[inline(always)]
    pub fn finish(self, layout: &Layout, end: &[f64; 4]) -> Option<u64> {
        let totals = Lanes(self.scores).zip(Lanes(*end), f64::add).0;
        let (lane, best) = last_best(layout.lane_of.iter().map(|&lane| (lane, totals[lane % 4])));
        (best > IMPOSSIBLE).then_some(self.marks[lane % 4])
    }
}

/// Puts values that are in state order into lane order.
pub(super) fn by_lane<T: Copy>(layout: &Layout, by_state: [T; 4]) -> [T; 4] {
    layout.state_in.map(|state| by_state[state])
}
