//! Cutting by a dictionary, as jieba does: the best route through its words, and an HMM for the
//! single characters that the route leaves in a row.

mod base;
pub(super) mod file;
mod kernel;
mod layers;
mod route;

pub(super) use self::base::Base;
pub(super) use self::layers::Lexicon;
pub(super) use self::route::{Route, Router, Step};
