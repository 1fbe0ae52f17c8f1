//! The tagger that a file of version 1 holds: a counted HMM, with a guess from spelling.

mod scorer;
mod states;

pub(in crate::text) use self::scorer::Counted;
