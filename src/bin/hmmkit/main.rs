//! The `hmmkit` command: arguments and I/O over the library's public API.

mod args;
mod commands;
mod conllu;
mod context;
mod json;
mod lines;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::args::Cli;
use crate::context::Context;

/// Whether every line of the input got its answer. Those that did not are already reported.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Complete,
    SomeLinesFailed,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    match Context::new(cli.options).and_then(|context| cli.command.run(&context)) {
        Ok(Outcome::Complete) => ExitCode::SUCCESS,
        Ok(Outcome::SomeLinesFailed) => ExitCode::FAILURE,
        Err(error) => exit_with(&error),
    }
}

fn exit_with(error: &anyhow::Error) -> ! {
    if is_closed_pipe(error) {
        std::process::exit(0);
    }
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        usage.exit();
    }
    note(format_args!("{error:#}"));
    std::process::exit(1);
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let own = error.downcast_ref::<io::Error>().map(io::Error::kind);
    own.or(error.downcast_ref().and_then(hmmkit::Error::io_kind)) == Some(io::ErrorKind::BrokenPipe)
}

/// Writes a message to standard error. Unlike `eprintln!`, it survives that being closed.
fn note(message: impl Display) {
    _ = io::stderr().write_all(format!("hmmkit: {message}\n").as_bytes());
}
