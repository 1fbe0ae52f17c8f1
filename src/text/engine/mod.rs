//! The engines, which cut a run of text into words. Each has a folder, and implements `interface.rs`.
//!
//! [`scan`](super::scan) defines units, clauses and runs. The *floor* is [`MIN_FLOAT`](crate::MIN_FLOAT),
//! the score of an emission that the model does not list.

mod any;
pub(super) mod dag;
pub(super) mod hmm;
mod interface;
pub(super) mod legacy;
pub(super) mod trained;

pub(super) use self::any::{AnyCuts, AnyEngine, Buffers};
pub(super) use self::interface::{Part, Request};
