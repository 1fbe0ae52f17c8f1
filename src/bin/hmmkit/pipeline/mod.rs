//! Answering an input on several threads, in order, whether it is lines or sentences.

pub mod lines;
mod ordered;
pub mod sentences;
mod threads;
