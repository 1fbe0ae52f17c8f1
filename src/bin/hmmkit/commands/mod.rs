//! One file for each command, and a few for what they share.

mod any_model;
mod corpus;
mod cut;
mod decode;
mod dispatch;
mod eval;
mod explain;
mod export;
mod fit;
mod import;
mod info;
mod sample;
mod score;
mod search;
mod symbols;
mod tag;
mod train;

use self::any_model::TextModel;
pub use self::dispatch::Command;
pub use self::tag::tag_words;
use crate::context::start_thread_pool;
use crate::report::print;
