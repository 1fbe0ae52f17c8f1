//! Cutting by a dictionary, as jieba does. The words in a text form a directed acyclic graph (DAG). The
//! engine takes the likeliest route through it, and an HMM cuts any run of single characters on that
//! route.

mod alternatives;
#[cfg(feature = "jieba")]
pub(crate) mod builtin;
mod confidence;
mod engine;
pub(crate) mod file;
mod full_mode;
mod lexicon;
mod reader;
mod route;
mod trie;

pub(super) use self::alternatives::Routes;
pub(super) use self::engine::Buffers;
pub(crate) use self::engine::DagEngine;
#[cfg(feature = "keywords")]
pub(crate) use self::trie::{Shape, Trie, packed_trie};
