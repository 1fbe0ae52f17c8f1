//! Answering an input on several threads, in order, whether it is lines or sentences.

pub mod documents;
pub mod lines;
pub mod threads;
