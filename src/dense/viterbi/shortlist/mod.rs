//! Top-K for a very small K, on a sparse model of at most 256 states. The few survivors push their
//! offers, where the sparse kernel has every candidate pull.
//!
//! A state is *open* if a source with more than two transitions leads to it, and *closed* otherwise.
//! In a joint model of words and tags, the states that begin a word are open, and the many inside a
//! word are closed. Pruning seldom keeps a source of a given closed state, so scoring every
//! candidate would be waste.
//!
//! The step lists the symbol's open candidates, and two closed states for each survivor. No survivor
//! has more than two transitions into closed states, so the list misses nothing that can be reached.
//! The number of survivors is padded to a constant, so that the loops over them have a fixed length.

mod kernel;
mod layout;

pub(super) use self::kernel::Buffers;
pub(crate) use self::kernel::suits;
pub(crate) use self::layout::Layout;
