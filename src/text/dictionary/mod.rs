//! Word lists with a search by prefix.

mod build;
mod codes;
mod node;
mod trie;

pub use self::trie::Dictionary;
