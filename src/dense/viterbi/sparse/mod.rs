//! Sparse models, allowed sets and callers' candidates: a column lists the candidates of its
//! position, and each looks back at the states that it can come from.
//!
//! The columns hold only the paths with the fewest floor hits so far. Where those all die, a bridge
//! of exact steps carries the search over, and the columns go on from its far side.

mod backoff;
mod bridge;
mod columns;
mod layout;
mod plan;
mod pruning;
mod search;
mod stepper;

pub(crate) use self::columns::Columns;
pub(crate) use self::layout::Layout;
pub(crate) use self::search::{Buffers, Stop};
pub(crate) use self::stepper::Stepper;
