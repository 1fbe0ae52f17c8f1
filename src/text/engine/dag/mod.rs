//! Cutting by a dictionary, as jieba does: the best route through its words, and an HMM for the
//! single characters that the route leaves in a row.

mod alternatives;
#[cfg(feature = "jieba")]
mod builtin;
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
