//! Paths over spans: the decoder of dictionary and subword tokenizers. Start at [`Lattice`].
//!
//! A path is a row of spans that covers the positions from 0 to the lattice's length, each span
//! starting where the last one ends. Its score is the sum of theirs and, if those are given, of a
//! score for each pair of neighbours.
//!
//! - **Scores** are logs, or negated costs. Minus infinity is impossible, [`MIN_FLOAT`](crate::MIN_FLOAT)
//!   and below are the floor, and NaN is an error.
//! - **Sums** run from the last span to the first, as jieba's do.
//! - **Ties** go to the path that has the longer span where the two part, reading from the start.
//!   Of two spans over the same positions, the one pushed later wins.
//! - **Pruning** with pairs runs from the start. Of the spans that end at a position before the last,
//!   top-K keeps the K with the best path up to there, and a beam those within its margin of the best.
//!   Without pairs it ranks the spans that start at a position by their best score to the end, and so
//!   never changes the best path.

mod beam;
mod best;
mod n_best;
mod search;
mod spans;
mod suffixes;
mod sums;

pub use self::search::{Lattice, WithPairs};
pub use self::spans::{Span, SpanPath};
