//! One file for each command.

mod cut;
mod decode;
mod dispatch;
mod eval;
mod explain;
mod export;
mod fit;
mod import;
mod info;
mod keywords;
mod sample;
mod score;
mod shards;
mod tag;
mod train;

pub use self::dispatch::Command;
