//! One file for each command, and a few for what they share.

mod any_model;
mod corpus;
mod cut;
mod cut_conllu;
mod decode;
mod dispatch;
mod eval;
mod explain;
mod export;
mod fit;
mod import;
mod info;
mod learning;
mod sample;
mod score;
mod search;
mod shards;
mod symbols;
mod tag;
mod train;
mod words;

pub use self::dispatch::Command;
