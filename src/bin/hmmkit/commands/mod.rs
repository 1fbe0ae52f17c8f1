//! One file for each command, and a few for what they share.

mod any_model;
mod corpus;
mod cut;
mod decode;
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

use std::io::{self, Write};

use anyhow::Result;
use clap::Subcommand;

pub use self::tag::tag_words;
use crate::Outcome;
use crate::context::Context;

/// The command reads every model with strings for labels.
type TextModel = hmmkit::Model<String, String>;

#[derive(Subcommand)]
pub enum Command {
    Cut(cut::Cut),
    Tag(tag::Tag),
    Decode(decode::Decode),
    Score(score::Score),
    Explain(explain::Explain),
    Sample(sample::Sample),
    Train(train::Train),
    Fit(fit::Fit),
    Eval(eval::Eval),
    Import(import::Import),
    Export(export::Export),
    /// List the models that can be loaded by name
    #[command(after_help = "Example:\n  hmmkit models --model-dir models")]
    Models,
    Info(info::Info),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Outcome> {
        match self {
            Command::Cut(command) => return command.run(context),
            Command::Tag(command) => return command.run(context),
            Command::Decode(command) => return command.run(context),
            Command::Score(command) => return command.run(context),
            Command::Explain(command) => command.run(context)?,
            Command::Sample(command) => command.run(context)?,
            Command::Train(command) => command.run(context)?,
            Command::Fit(command) => command.run(context)?,
            Command::Eval(command) => command.run(context)?,
            Command::Import(command) => command.run(context)?,
            Command::Export(command) => command.run(context)?,
            Command::Models => print(&(context.registry.names().join("\n") + "\n"))?,
            Command::Info(command) => command.run(context)?,
        }
        Ok(Outcome::Complete)
    }
}

/// Unlike `print!`, it gives an error for a closed pipe, and not a panic.
pub fn print(text: &str) -> Result<()> {
    Ok(io::stdout().write_all(text.as_bytes())?)
}

/// Sizes the pool that the library's parallel calls run on.
fn start_thread_pool(context: &Context) -> Result<()> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(context.threads).build_global()?)
}
