//! From a run to words. Each engine has a folder, and answers the questions of `interface.rs`.

mod any;
pub(super) mod dag;
pub(super) mod hmm;
mod interface;
pub(super) mod legacy;
pub(super) mod trained;

pub(super) use self::any::{AnyCuts, AnyEngine, Buffers};
pub(super) use self::interface::{Part, Request};
