//! A dictionary's words as a compact trie in plain bytes, which is read where it lies.
//!
//! The build script compiles `build.rs`, `placement.rs` and `tables.rs` too, to make the built-in
//! dictionary, so they use the standard library alone.

mod build;
mod placement;
mod search;
mod tables;

pub(super) use self::search::{Code, Node, Steps, with_steps};
#[cfg(feature = "jieba")]
pub(super) use self::tables::Shape;
pub(super) use self::tables::{Trie, WordClass};
