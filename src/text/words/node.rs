//! A slot of a double-array trie.

/// The parent of a slot that is free, as the first always is.
const NO_PARENT: u32 = u32::MAX;
/// The empty prefix. It has no slot.
pub(super) const ROOT: u32 = u32::MAX - 1;

/// A prefix of some word. Its child for a character lies at `base` plus that character's code, if
/// the node there has this one as its `parent`.
#[derive(Clone, Debug)]
pub(super) struct Node<V> {
    pub parent: u32,
    /// 0 for a node without children.
    pub base: u32,
    pub value: Option<V>,
}

impl<V> Node<V> {
    pub fn free() -> Self {
        Self { parent: NO_PARENT, base: 0, value: None }
    }
}
