//! The segmenter that a file of version 1 holds.

mod features;
mod scorer;
mod unit;
mod vocabulary;

pub(crate) use self::scorer::Scorer;
