//! What the sparse step needs to know of one state, in half a cache line.

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Target {
    /// The state's sources in order, if it has two at most, as the middle or the end of a word has.
    /// A missing source has an impossible weight.
    pub sources: [u16; 2],
    pub weights: [f64; 2],
    pub has_many_sources: bool,
    /// Whether the state is a hub: a source of some state that has more than two sources.
    pub is_hub: bool,
}
