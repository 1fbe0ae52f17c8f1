//! What a command says, and how it ends.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use hmmkit::Setting;

/// Whether every line of the input got its answer. Those that did not are already reported.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Complete,
    SomeLinesFailed,
}

/// Unlike `print!`, it gives an error for a closed pipe, and not a panic.
pub fn print(text: &str) -> Result<()> {
    Ok(io::stdout().write_all(text.as_bytes())?)
}

/// Reports `error` and ends the process. A closed pipe is no failure.
pub fn exit_with(error: &anyhow::Error) -> ! {
    if is_closed_pipe(error) {
        std::process::exit(0);
    }
    // The library's message has the words of its source already.
    let own = error.chain().position(|cause| cause.is::<hmmkit::Error>());
    let causes = error.chain().take(own.map_or(usize::MAX, |at| at + 1));
    let hint = error.chain().find_map(|cause| cause.downcast_ref()).map_or("", hint);
    note(causes.map(ToString::to_string).collect::<Vec<_>>().join(": ") + hint);
    std::process::exit(1);
}

/// What to put after the library's message: the option that may mend the failure, if one may.
pub fn hint(error: &hmmkit::Error) -> &'static str {
    match error.setting() {
        Some(Setting::Encoding) => "; name the text's encoding with --encoding",
        Some(Setting::Format) => "; --format names the format",
        Some(Setting::WordColumn) => "; --word-column N names the column of words",
        Some(Setting::TagColumn) => "; --column names the column of tags",
        _ => "",
    }
}

pub fn in_file(file: Option<&Path>, message: String) -> String {
    match file {
        Some(file) => format!("{}: {message}", file.display()),
        None => message,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let own = error.downcast_ref::<io::Error>().map(io::Error::kind);
    own.or(error.downcast_ref().and_then(hmmkit::Error::io_kind)) == Some(io::ErrorKind::BrokenPipe)
}

/// Writes a message to standard error. Unlike `eprintln!`, it survives that being closed.
pub fn note(message: impl Display) {
    _ = io::stderr().write_all(format!("hmmkit: {message}\n").as_bytes());
}

/// An error that exits with status 2, as clap's own do.
pub fn usage_error(message: impl Display) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::ValueValidation, message).into()
}
