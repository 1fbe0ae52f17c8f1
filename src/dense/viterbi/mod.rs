//! The best path: one driver and one traceback, over a step kernel that suits the model.

pub(crate) mod butterfly;
pub(crate) mod dense;
pub(crate) mod dense_pruned;
pub(crate) mod driver;
pub(crate) mod exact;
pub(crate) mod four_state;
pub(crate) mod kernel;
pub(crate) mod prune;
pub(crate) mod sparse;
pub(crate) mod sparse_layout;
#[cfg(test)]
mod tests;
