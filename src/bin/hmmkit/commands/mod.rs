//! The list of commands. Each has a file of its own.

mod cut;
mod decode;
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

use anyhow::Result;
use clap::Subcommand;

use crate::context::Context;
use crate::report::{Outcome, print};

#[derive(Subcommand)]
pub enum Command {
    Cut(cut::Cut),
    Keywords(keywords::Keywords),
    Tag(tag::Tag),
    Decode(decode::Decode),
    Score(score::Score),
    Explain(explain::Explain),
    Sample(sample::Sample),
    Train(train::Train),
    Fit(fit::Fit),
    Count(shards::Count),
    Merge(shards::Merge),
    Update(shards::Update),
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
        if matches!(
            self,
            Command::Sample(_)
                | Command::Merge(_)
                | Command::Update(_)
                | Command::Export(_)
                | Command::Models
                | Command::Info(_)
        ) {
            context.refuse_encoding()?;
        }
        match self {
            Command::Cut(command) => return command.run(context),
            Command::Keywords(command) => return command.run(context),
            Command::Tag(command) => return command.run(context),
            Command::Decode(command) => return command.run(context),
            Command::Score(command) => return command.run(context),
            Command::Explain(command) => command.run(context)?,
            Command::Sample(command) => command.run(context)?,
            Command::Train(command) => command.run(context)?,
            Command::Fit(command) => command.run(context)?,
            Command::Count(command) => command.run(context)?,
            Command::Merge(command) => command.run(context)?,
            Command::Update(command) => command.run(context)?,
            Command::Eval(command) => command.run(context)?,
            Command::Import(command) => command.run(context)?,
            Command::Export(command) => command.run(context)?,
            Command::Models => print(&(context.model_names().join("\n") + "\n"))?,
            Command::Info(command) => command.run(context)?,
        }
        Ok(Outcome::Complete)
    }
}
