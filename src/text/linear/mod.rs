//! The one linear model that taggers and trained segmenters share, and its training.
//!
//! A position's score for a class is the sum of its features' weights for that class. The decoder
//! adds the weights of the transitions between classes.

mod chain;
mod features;
mod fit;
mod rows;
mod weights;

pub(super) use self::chain::{Chain, Group};
pub(super) use self::features::{Class, Features, Fingerprint, Parts, last_characters, numeral};
pub(super) use self::fit::{Examples, FeatureId, OnProgress, Schedule};
pub(super) use self::rows::NamedRows;
pub(super) use self::weights::{Row, Sums, Table, UNIT, Weights};
