//! Answering each line of an input with one line of output, in order, on several threads.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use hmmkit::format::Lines;

use crate::context::Reader;
use crate::{Outcome, json};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Text,
    Json,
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
    output: Vec<u8>,
    failures: Vec<String>,
}

impl Answers<'_> {
    /// Calls `answer` for each line. One that fails is reported, and keeps its place in the output.
    pub fn each<'l>(
        &mut self,
        lines: &'l Lines,
        mut answer: impl FnMut(&'l str, &mut Vec<u8>) -> Result<()>,
    ) {
        for (number, line) in lines.iter() {
            let start = self.output.len();
            if let Err(error) =
                line.map_err(Into::into).and_then(|line| answer(line, &mut self.output))
            {
                let cause = error
                    .downcast_ref()
                    .map_or_else(|| error.to_string(), |e: &hmmkit::Error| e.message().into());
                let message = format!("line {number}: {cause}");
                self.output.truncate(start);
                if self.style == Style::Json {
                    _ = json::write(&mut self.output, &json::Failure { error: &message });
                }
                self.failures.push(in_file(self.file, message));
            }
            self.output.push(b'\n');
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
pub fn write_spaced<T>(
    output: &mut Vec<u8>,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Vec<u8>, T) -> io::Result<()>,
) -> Result<()> {
    for (at, item) in items.into_iter().enumerate() {
        if at > 0 {
            output.push(b' ');
        }
        write(output, item)?;
    }
    Ok(())
}

/// Writes `word`, `word/tag` or `word/tag:0.9876`.
#[inline]
pub fn write_word(
    output: &mut Vec<u8>,
    word: &str,
    tag: Option<&str>,
    confidence: Option<f64>,
) -> io::Result<()> {
    output.extend_from_slice(word.as_bytes());
    if let Some(tag) = tag {
        output.push(b'/');
        output.extend_from_slice(tag.as_bytes());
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
            let (lines, place) = {
                let (reader, batches) = &mut *lock(&source);
                let Some(lines) = reader.read_lines()? else { return Ok(()) };
                (lines, std::mem::replace(batches, *batches + 1))
            };
            let output = Vec::with_capacity(last_size + last_size / 8);
            let mut answers =
                Answers { style, file: file.as_deref(), output, failures: Vec::new() };
            worker(&lines, &mut answers);
            last_size = answers.output.len();
            queue.deliver(place, answers);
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
    Ok(lock(&queue.state).outcome)
}

/// Puts answers back in order. Whoever brings the next one writes all that are ready.
struct Queue<'a> {
    state: Mutex<QueueState<'a>>,
    has_advanced: Condvar,
    /// How far ahead of the output a thread may get.
    lead: usize,
}

struct QueueState<'a> {
    next: usize,
    ready: BTreeMap<usize, Answers<'a>>,
    outcome: Outcome,
}

impl<'a> Queue<'a> {
    fn new(lead: usize) -> Self {
        let state = QueueState { next: 0, ready: BTreeMap::new(), outcome: Outcome::Complete };
        Self { state: Mutex::new(state), has_advanced: Condvar::new(), lead }
    }

    fn deliver(&self, place: usize, answers: Answers<'a>) {
        let mut guard = lock(&self.state);
        let state = &mut *guard;
        state.ready.insert(place, answers);
        while let Some(answers) = state.ready.remove(&state.next) {
            for failure in &answers.failures {
                state.outcome = Outcome::SomeLinesFailed;
                crate::note(failure);
            }
            if let Err(error) = io::stdout().write_all(&answers.output) {
                // Another thread may be waiting for input that never comes, so none is joined.
                crate::exit_with(&anyhow::Error::new(error).context("standard output"));
            }
            state.next += 1;
            self.has_advanced.notify_all();
        }
        drop(self.has_advanced.wait_while(guard, |state| place >= state.next + self.lead));
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
