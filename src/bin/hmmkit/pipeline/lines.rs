//! Answering each line of an input with one line of output.

use std::fmt;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use hmmkit::format::Lines;

use super::threads::{self, Batch, Input};
use crate::context::Reader;
use crate::json;
use crate::report::{Outcome, hint, in_file};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Text,
    Json,
    /// An answer is any number of whole lines, or none.
    Blocks,
}

impl Style {
    pub fn new(json: bool) -> Self {
        if json { Style::Json } else { Style::Text }
    }

    /// Ends the answer for some `place` of the input. If it failed, that is reported, and it keeps its
    /// line of the output.
    pub fn finish(
        self,
        outcome: Result<()>,
        place: fmt::Arguments,
        file: Option<&Path>,
        output: &mut Batch,
    ) {
        if let Err(error) = outcome {
            let cause = error.downcast_ref().map_or_else(
                || error.to_string(),
                |e: &hmmkit::Error| [e.message(), hint(e)].concat(),
            );
            let message = format!("{place}: {cause}");
            if self == Style::Json {
                _ = json::write(output, &json::Failure { error: &message });
            }
            output.fail(in_file(file, message));
        }
        if self != Style::Blocks {
            _ = output.write_all(b"\n");
        }
    }
}

/// The answers to a batch of lines.
pub struct Answers<'a, 'q> {
    style: Style,
    file: Option<&'a Path>,
    output: &'a mut Batch<'q>,
}

impl Answers<'_, '_> {
    /// Calls `answer` with each line and its number. A line that fails is reported, and keeps its
    /// place in the output. It must fail before it writes anything.
    pub fn each<'l>(
        &mut self,
        lines: &'l Lines,
        mut answer: impl FnMut(usize, &'l str, &mut Batch) -> Result<()>,
    ) {
        for (number, line) in lines.iter() {
            let outcome =
                line.map_err(Into::into).and_then(|line| answer(number, line, self.output));
            self.style.finish(outcome, format_args!("line {number}"), self.file, self.output);
        }
    }
}

/// Each thread takes the lines that have arrived, and answers them with a worker of its own.
pub fn answer<W: FnMut(&Lines, &mut Answers)>(
    mut reader: Reader,
    threads: usize,
    style: Style,
    new_worker: impl Fn() -> W + Sync,
) -> Result<Outcome> {
    let file = reader.file().map(ToOwned::to_owned);
    let file = file.as_deref();
    let batches = std::iter::from_fn(|| reader.read_lines().transpose());
    Ok(threads::run(batches, threads, || {
        let mut worker = new_worker();
        move |lines: Lines, output: &mut Batch| worker(&lines, &mut Answers { style, file, output })
    })?)
}

impl Input for Lines {
    fn first_bytes(&self) -> usize {
        self.iter().next().and_then(|(_, line)| line.ok()).map_or(0, str::len)
    }
}
