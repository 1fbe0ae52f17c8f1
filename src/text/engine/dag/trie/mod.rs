//! A dictionary's words as a compact trie in plain bytes, which is used in place with no parsing.
//!
//! The build script compiles `build.rs` and `tables.rs` too, to make the built-in dictionary, so they
//! use the standard library alone.

mod block;
mod build;
mod search;
mod tables;

pub(super) use self::block::{BLOCK, Block, REACH};
pub(super) use self::search::{Code, Node, Steps, with_steps};
#[cfg(feature = "jieba")]
pub(crate) use self::tables::Shape;
pub(crate) use self::tables::{FrequencyIndex, Trie};
use crate::text::words::packer;

/// The trie that the build script wrote under this name, in the program's own bytes.
#[cfg(feature = "jieba")]
macro_rules! packed_trie {
    ($name:literal, $shape:expr) => {
        Trie {
            shape: $shape,
            characters: packed_trie!(@table $name, "characters"),
            pair_bases: packed_trie!(@table $name, "pair_bases"),
            pairs: packed_trie!(@table $name, "pairs"),
            longer: packed_trie!(@table $name, "longer"),
        }
    };
    (@table $name:literal, $table:literal) => {{
        static TABLE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".", $table));
        TABLE.into()
    }};
}
#[cfg(feature = "jieba")]
pub(crate) use packed_trie;
