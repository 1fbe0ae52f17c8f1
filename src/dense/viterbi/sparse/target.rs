//! The ways into one state.

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Target {
    /// Its sources in order, if it has two at most, as the middle or the end of a word has. A
    /// missing one is impossible.
    pub sources: [u16; 2],
    pub weights: [f64; 2],
    pub has_many_sources: bool,
    /// Whether it is itself a source of a state with many.
    pub is_hub: bool,
}
