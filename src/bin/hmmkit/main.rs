//! The `hmmkit` command: arguments and I/O over the library's public API.

mod commands;
mod context;
mod json;
mod ledger;
mod options;
mod pipeline;
mod printer;
mod report;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::commands::Command;
use crate::context::{Context, GlobalOptions};
use crate::report::{Outcome, exit_with};

/// Hidden Markov models keyed by labels: cut, tag, decode and train.
#[derive(Parser)]
#[command(
    name = "hmmkit",
    version,
    after_help = "Example:\n  echo 王龘今天去北京大学 | hmmkit cut -m jieba-pos"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: GlobalOptions,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    match cli.command.run(&Context::new(cli.options)) {
        Ok(Outcome::Complete) => ExitCode::SUCCESS,
        Ok(Outcome::SomeLinesFailed) => ExitCode::FAILURE,
        Err(error) => match error.downcast::<clap::Error>() {
            Ok(usage) => usage.format(&mut Cli::command()).exit(),
            Err(error) => exit_with(&error),
        },
    }
}
