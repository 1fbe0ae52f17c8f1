//! The options that several commands share, each group with what it does.

pub mod corpus;
pub mod learning;
pub mod search;
pub mod symbols;
pub mod words;
