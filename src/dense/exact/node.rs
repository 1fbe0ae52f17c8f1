//! A cell of the exact trellis.

use crate::dense::tables::index::State;
use crate::score::{IMPOSSIBLE, Score};
use crate::search::options::Floor;

/// A path's score under both floors at once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DualScore {
    pub score: Score,
    pub absorbed: f64,
}

impl DualScore {
    pub const EMPTY_PATH: DualScore = DualScore { score: Score::CERTAIN, absorbed: 0.0 };
    pub const NO_PATH: DualScore = DualScore { score: Score::IMPOSSIBLE, absorbed: IMPOSSIBLE };

    /// Adds a possible weight.
    #[inline]
    pub fn plus(self, weight: f64) -> DualScore {
        DualScore { score: self.score.plus(weight), absorbed: self.absorbed + weight }
    }

    /// What orders the paths that are about to emit with weight `emission`. jieba adds it before
    /// it compares, and once it is the floor, that decides the ties.
    #[inline]
    pub fn rank(self, floor: Floor, emission: f64) -> Score {
        match floor {
            Floor::Count => self.score,
            Floor::Absorb => Score { hits: 0, finite: self.absorbed + emission },
        }
    }
}

/// A live state at one position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub state: State,
    /// The best predecessor's index in the previous column.
    pub back: u16,
    /// Whether pruning kept it from the next step.
    pub pruned: bool,
    pub emission: f64,
    /// The best path that ends here.
    pub best: DualScore,
}
