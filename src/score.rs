//! Scores: log probabilities that count floor hits apart from the finite sum.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Add;

use crate::error::{Result, error};
use crate::limits::MAX_LOG_WEIGHT;

/// The floor, as in jieba: a log weight that is possible, but only as a last resort.
///
/// Every finite log weight at or below it means the floor. Minus infinity means impossible.
pub const MIN_FLOAT: f64 = -3.14e100;

pub(crate) const IMPOSSIBLE: f64 = f64::NEG_INFINITY;

/// `f64::max` without NaN handling, which makes it one instruction.
#[inline(always)]
pub(crate) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The same for `f64::min`.
#[inline(always)]
pub(crate) fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// Rounded probabilities may miss 1 by this much, and still count as summing to it.
pub(crate) const SUM_SLACK: f64 = 1e-4;

/// How the numbers in a model's tables are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scale {
    /// Natural logarithms. They may be positive, so negated costs give a shortest path.
    Log,
    /// Plain probabilities, where 0 is impossible.
    Probability,
}

impl Scale {
    /// The scale that a model's weights are evidently on: logs if none is above 0, and probabilities
    /// if all are from 0 to 1. It is `None` for any others. NaN and `+inf` are passed over.
    pub fn of_weights(weights: impl IntoIterator<Item = f64>) -> Option<Self> {
        // Rounding can leave a probability just above 1, and its log just above 0.
        const ROUNDING: f64 = 1e-6;
        let weights = weights.into_iter().filter(|&weight| weight < f64::INFINITY);
        let (least, most) = weights.fold((0.0_f64, 0.0_f64), |(least, most), weight| {
            (least.min(weight), most.max(weight))
        });
        if most < ROUNDING && (least < 0.0 || most == 0.0) {
            return Some(Self::Log);
        }
        (least >= 0.0 && most < 1.0 + ROUNDING).then_some(Self::Probability)
    }

    /// The log weight that a checked table entry stands for.
    pub(crate) fn log_weight(self, value: f64) -> f64 {
        match self {
            Scale::Probability => value.ln(),
            Scale::Log if value == IMPOSSIBLE => value,
            Scale::Log => value.max(MIN_FLOAT),
        }
    }

    /// Why `value` cannot be a table entry, if it cannot.
    pub(crate) fn objection(self, value: f64) -> Option<&'static str> {
        match self {
            _ if value.is_nan() => Some("not a number"),
            _ if value == f64::INFINITY => Some("infinite"),
            Scale::Probability if value < 0.0 => Some("a negative probability"),
            Scale::Log if value > MAX_LOG_WEIGHT => Some("above the largest log weight, 1e80"),
            _ => None,
        }
    }
}

/// A log probability in two parts: how often it hit the floor, and the sum of everything else.
///
/// In `f64`, adding [`MIN_FLOAT`] wipes out every other term. Scores compare as exact arithmetic
/// would instead: fewer floor hits are better, then the larger finite sum. Adding scores
/// multiplies their probabilities.
///
/// ```
/// use hmmkit::{MIN_FLOAT, Score};
///
/// let floor = Score::new(MIN_FLOAT)?;
/// let (good, bad) = (floor + Score::new(-1.0)?, floor + Score::new(-2.0)?);
/// assert!(good > bad);
/// assert_eq!(good.log_prob(), bad.log_prob());
/// assert_eq!((good.floor_hits(), good.finite_log_prob()), (1, -1.0));
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct Score {
    pub(crate) hits: u64,
    pub(crate) finite: f64,
}

impl Score {
    /// Probability 1: the score of an empty input.
    pub const CERTAIN: Score = Score { hits: 0, finite: 0.0 };

    /// Probability 0, below every other score.
    pub const IMPOSSIBLE: Score = Score { hits: u64::MAX, finite: IMPOSSIBLE };

    /// The score of one log weight. NaN and weights above
    /// [`MAX_LOG_WEIGHT`](crate::limits::MAX_LOG_WEIGHT) are errors.
    pub fn new(log_weight: f64) -> Result<Score> {
        match Scale::Log.objection(log_weight) {
            Some(objection) => Err(error!(InvalidInput, "{log_weight:?} is {objection}")),
            None => Ok(Score::of(log_weight)),
        }
    }

    pub(crate) fn of(log_weight: f64) -> Score {
        if log_weight == IMPOSSIBLE { Score::IMPOSSIBLE } else { Score::CERTAIN.plus(log_weight) }
    }

    /// Adds a possible weight to a possible score.
    #[inline]
    pub(crate) fn plus(self, log_weight: f64) -> Score {
        if log_weight <= MIN_FLOAT {
            Score { hits: self.hits + 1, ..self }
        } else {
            Score { finite: self.finite + log_weight, ..self }
        }
    }

    /// Adds to the finite part alone.
    pub(crate) fn shifted(self, by: f64) -> Score {
        Score { finite: self.finite + by, ..self }
    }

    /// This score's share of a `total` that includes it. More floor hits mean no share at all.
    pub(crate) fn share_of(self, total: Score) -> f64 {
        if self.hits == total.hits { (self.finite - total.finite).exp().min(1.0) } else { 0.0 }
    }

    /// The total, as jieba would print it: after a floor hit, [`MIN_FLOAT`] added up once a hit.
    pub fn log_prob(self) -> f64 {
        match self.floor_hits() {
            hits @ ..0x100_0000 => (0..hits).fold(self.finite, |total, _| total + MIN_FLOAT),
            // Adding so many would take long, only to repeat jieba's rounding.
            hits => hits as f64 * MIN_FLOAT,
        }
    }

    /// The plain probability. It is 0 after a floor hit, and underflows on long inputs.
    pub fn prob(self) -> f64 {
        if self.hits == 0 { self.finite.exp() } else { 0.0 }
    }

    /// The sum of the terms that are above the floor.
    pub fn finite_log_prob(self) -> f64 {
        self.finite
    }

    /// How many terms were at the floor.
    pub fn floor_hits(self) -> u64 {
        if self.is_possible() { self.hits } else { 0 }
    }

    /// Whether this is anything but [`Score::IMPOSSIBLE`].
    pub fn is_possible(self) -> bool {
        self.finite > IMPOSSIBLE
    }
}

impl Default for Score {
    fn default() -> Self {
        Score::CERTAIN
    }
}

impl Add for Score {
    type Output = Score;

    fn add(self, other: Score) -> Score {
        if self.is_possible() && other.is_possible() {
            Score { hits: self.hits.saturating_add(other.hits), finite: self.finite + other.finite }
        } else {
            Score::IMPOSSIBLE
        }
    }
}

// No score holds a NaN: every weight is checked on its way in.
impl Eq for Score {}

impl Ord for Score {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let by_finite = self.finite.partial_cmp(&other.finite).unwrap_or(Ordering::Equal);
        other.hits.cmp(&self.hits).then(by_finite)
    }
}

impl PartialOrd for Score {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The finite part, then the floor hits if there are any: `-50.94 (1 floor hit)`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.finite, f)?;
        match self.floor_hits() {
            0 => Ok(()),
            1 => f.write_str(" (1 floor hit)"),
            hits => write!(f, " ({hits} floor hits)"),
        }
    }
}

impl fmt::Debug for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Score({self})")
    }
}

/// Adds up the probabilities of the scores that have the fewest floor hits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScoreSum {
    largest: Score,
    multiple: f64,
}

impl ScoreSum {
    pub const EMPTY: ScoreSum = ScoreSum { largest: Score::IMPOSSIBLE, multiple: 1.0 };

    #[inline]
    pub fn add(&mut self, score: Score) {
        if score > self.largest {
            self.multiple = self.multiple * self.largest.share_of(score) + 1.0;
            self.largest = score;
        } else if score.is_possible() {
            self.multiple += score.share_of(self.largest);
        }
    }

    pub fn total(self) -> Score {
        self.largest.shifted(self.multiple.ln())
    }

    pub fn of(scores: impl IntoIterator<Item = Score>) -> Score {
        let mut sum = ScoreSum::EMPTY;
        scores.into_iter().for_each(|score| sum.add(score));
        sum.total()
    }
}

/// The `k` best states of a column, best first, as jieba's `get_top_states` gives them.
///
/// Of two equal scores, the one listed later comes first.
///
/// ```
/// use hmmkit::{Score, top_states};
///
/// let column = [("B", Score::new(-2.0)?), ("E", Score::new(-9.0)?), ("S", Score::new(-2.0)?)];
/// let best: Vec<_> = top_states(column, 2).into_iter().map(|(state, _)| state).collect();
/// assert_eq!(best, ["S", "B"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
pub fn top_states<S>(column: impl IntoIterator<Item = (S, Score)>, k: usize) -> Vec<(S, Score)> {
    let mut column: Vec<_> = column.into_iter().collect();
    column.sort_by_key(|&(_, score)| score);
    column.reverse();
    column.truncate(k);
    column
}
