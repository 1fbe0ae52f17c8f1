//! Cutting by a dictionary, as jieba does: the best route through its words, and an HMM for the
//! single characters that the route leaves in a row.

mod base;
pub(crate) mod file;
mod kernel;
mod layers;
mod route;

pub(crate) use self::base::Base;
pub(crate) use self::layers::Lexicon;
pub(crate) use self::route::{Route, Router, Step};
