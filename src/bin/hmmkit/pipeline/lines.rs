//! Answering each line of an input with one line of output, in order, on several threads.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;

use anyhow::Result;
use hmmkit::format::Lines;

use super::ordered::{Batch, Queue, lock};
use crate::context::Reader;
use crate::json;
use crate::report::Outcome;

/// A longer line is answered while no other thread starts on one, so that memory does not grow
/// with the number of threads.
const LONG_LINE_BYTES: usize = 1 << 18;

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
}

/// The answers to a batch of lines.
pub struct Answers<'a> {
    style: Style,
    file: Option<&'a Path>,
    output: Batch<'a>,
}

impl Answers<'_> {
    /// Calls `answer` for each line. One that fails is reported, and keeps its place in the output.
    /// It must fail before it writes anything.
    pub fn each<'l>(
        &mut self,
        lines: &'l Lines,
        mut answer: impl FnMut(&'l str, &mut Batch) -> Result<()>,
    ) {
        self.each_numbered(lines, |_, line, output| answer(line, output));
    }

    /// [`each`](Self::each), with the number of each line.
    pub fn each_numbered<'l>(
        &mut self,
        lines: &'l Lines,
        mut answer: impl FnMut(usize, &'l str, &mut Batch) -> Result<()>,
    ) {
        for (number, line) in lines.iter() {
            if let Err(error) =
                line.map_err(Into::into).and_then(|line| answer(number, line, &mut self.output))
            {
                let cause = error
                    .downcast_ref()
                    .map_or_else(|| error.to_string(), |e: &hmmkit::Error| e.message().into());
                let message = format!("line {number}: {cause}");
                if self.style == Style::Json {
                    _ = json::write(&mut self.output, &json::Failure { error: &message });
                }
                self.output.fail(in_file(self.file, message));
            }
            if self.style != Style::Blocks {
                _ = self.output.write_all(b"\n");
            }
        }
    }
}

pub fn in_file(file: Option<&Path>, message: String) -> String {
    match file {
        Some(file) => format!("{}: {message}", file.display()),
        None => message,
    }
}

/// Writes `items` with a space between each two.
pub fn write_spaced<T, W: Write>(
    output: &mut W,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut W, T) -> io::Result<()>,
) -> Result<()> {
    for (at, item) in items.into_iter().enumerate() {
        if at > 0 {
            output.write_all(b" ")?;
        }
        write(output, item)?;
    }
    Ok(())
}

/// Writes `word`, `word/tag` or `word/tag:0.9876`.
#[inline]
pub fn write_word(
    output: &mut impl Write,
    word: &str,
    tag: Option<&str>,
    confidence: Option<f64>,
) -> io::Result<()> {
    output.write_all(word.as_bytes())?;
    if let Some(tag) = tag {
        output.write_all(b"/")?;
        output.write_all(tag.as_bytes())?;
    }
    confidence.map_or(Ok(()), |confidence| write!(output, ":{confidence:.4}"))
}

/// Each thread takes the lines that have arrived, and answers them with a worker of its own.
pub fn answer<W: FnMut(&Lines, &mut Answers)>(
    reader: Reader,
    threads: usize,
    style: Style,
    new_worker: impl Fn() -> W + Sync,
) -> Result<Outcome> {
    let file = reader.file().map(ToOwned::to_owned);
    let (source, queue) = (Mutex::new((reader, 0)), Queue::new(4 * threads));
    let work = || -> hmmkit::Result<()> {
        let (mut worker, mut last_size) = (new_worker(), 0);
        loop {
            let mut source = lock(&source);
            let Some(lines) = source.0.read_lines()? else { return Ok(()) };
            let output = queue.batch(source.1, last_size + last_size / 8);
            source.1 += 1;
            let mut answers = Answers { style, file: file.as_deref(), output };
            // Only the first line of a batch can be longer than what is read at a time.
            if lines
                .iter()
                .next()
                .is_some_and(|(_, line)| line.is_ok_and(|line| line.len() > LONG_LINE_BYTES))
            {
                // Its buffers go when it is done.
                new_worker()(&lines, &mut answers);
                drop(source);
            } else {
                drop(source);
                worker(&lines, &mut answers);
            }
            last_size = answers.output.finish();
        }
    };
    std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
        let own = work();
        helpers
            .into_iter()
            .map(|helper| helper.join().expect("workers do not panic"))
            .fold(own, Result::and)
    })?;
    Ok(queue.outcome())
}
