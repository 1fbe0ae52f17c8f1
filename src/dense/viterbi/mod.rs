//! The best path: one driver and one traceback, over a step kernel that suits the model.

pub(crate) mod butterfly;
pub(crate) mod choice;
mod dense;
mod dense_pruned;
pub(crate) mod driver;
mod exact;
mod four_state;
mod kernel;
pub(crate) mod marked_paths;
mod shortlist;
pub(crate) mod sparse;
mod sparse_pruned;
mod survivors;
