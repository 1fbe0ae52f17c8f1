//! Copying a CoNLL-U file to standard output with its tag column filled.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use hmmkit::text::{ConlluLine, ConlluParser, CorpusColumn, TaggerWorker};
use rayon::prelude::*;

use crate::args::usage_error;
use crate::context::Reader;
use crate::pipeline::lines::in_file;
use crate::report::{Outcome, note};

/// A sentence is held whole while it is tagged, so one that never ends must be refused.
const MAX_SENTENCE_LINES: usize = 500_000;
const MAX_SENTENCE_BYTES: usize = 1 << 26;

/// The lines from one first word to the next.
#[derive(Default)]
struct Block {
    /// As it was before the first line.
    parser: ConlluParser,
    /// Each with its number. One that could not be read holds the reason.
    lines: Vec<(usize, Result<String, String>)>,
    bytes: usize,
}

impl Block {
    fn push(&mut self, number: usize, line: hmmkit::Result<&str>) -> Result<(), String> {
        self.bytes += line.as_ref().map_or(0, |line| line.len());
        if self.lines.len() >= MAX_SENTENCE_LINES || self.bytes > MAX_SENTENCE_BYTES {
            return Err(format!(
                "line {number}: the sentence is too long: the limit is {MAX_SENTENCE_LINES} lines \
                 and {MAX_SENTENCE_BYTES} bytes. A sentence starts at the word whose ID is 1"
            ));
        }
        self.lines.push((number, line.map(String::from).map_err(|error| error.message().into())));
        Ok(())
    }
}

pub struct Filler<'a> {
    pub worker: TaggerWorker<'a>,
    pub column: CorpusColumn,
    pub with_confidence: bool,
}

impl Filler<'_> {
    pub fn run(&self, mut reader: Reader) -> Result<Outcome> {
        let file = reader.file().map(ToOwned::to_owned);
        let (mut open, mut outcome) = (Block::default(), Outcome::Complete);
        let mut parser = ConlluParser::default();
        while let Some(lines) = reader.read_lines()? {
            let mut complete = Vec::new();
            for (number, line) in lines.iter() {
                let before = parser.clone();
                let row = line.as_ref().ok().and_then(|line| parser.parse(line).ok());
                // The IDs say where sentences start, so stray or missing blank lines do no harm.
                if let Some(row) = row.filter(ConlluLine::is_first_word) {
                    parser.check_column(self.column).map_err(usage_error)?;
                    if self.with_confidence && !row.has_misc() {
                        return Err(usage_error("--confidence needs a MISC column"));
                    }
                    let next = Block { parser: before, ..Block::default() };
                    complete.push(std::mem::replace(&mut open, next));
                }
                if let Err(cause) = open.push(number, line) {
                    self.write(&complete, file.as_deref(), &mut outcome)?;
                    anyhow::bail!(in_file(file.as_deref(), cause));
                }
            }
            self.write(&complete, file.as_deref(), &mut outcome)?;
        }
        self.write(&[open], file.as_deref(), &mut outcome)?;
        Ok(outcome)
    }

    fn write(&self, blocks: &[Block], file: Option<&Path>, outcome: &mut Outcome) -> Result<()> {
        let filled = blocks
            .par_iter()
            .map_init(|| self.worker.clone(), |worker, block| self.fill(worker, block));
        let mut output = BufWriter::new(io::stdout().lock());
        for (text, failures) in filled.collect::<Vec<_>>() {
            for failure in failures {
                *outcome = Outcome::SomeLinesFailed;
                note(in_file(file, failure));
            }
            output.write_all(text.as_bytes())?;
        }
        Ok(output.flush()?)
    }

    /// The block's text, and its failures. A bad row is copied as it is.
    fn fill(&self, worker: &mut TaggerWorker, block: &Block) -> (String, Vec<String>) {
        let mut parser = block.parser.clone();
        let mut parse = |line| parser.parse(line).map_err(|error| error.message().to_owned());
        let rows: Vec<_> = block
            .lines
            .iter()
            .map(|(_, line)| line.as_deref().map_err(String::clone).and_then(&mut parse))
            .collect();
        let words = rows.iter().flatten().filter_map(ConlluLine::word);
        let (mut text, mut failures) = (String::new(), Vec::new());
        let tags = crate::tagging::tag_words(worker, words, self.with_confidence).unwrap_or_else(
            |error| {
                failures.push(format!("line {}: {}", block.lines[0].0, error.message()));
                Vec::new()
            },
        );
        let mut tags = tags.into_iter();
        for ((number, line), row) in block.lines.iter().zip(rows) {
            match row {
                Ok(mut row) => {
                    if let Some((tag, confidence)) = row.word().and_then(|_| tags.next()) {
                        row = confidence
                            .into_iter()
                            .fold(row.with_tag(self.column, tag), ConlluLine::with_confidence);
                    }
                    text += &row.to_string();
                }
                Err(cause) => {
                    failures.push(format!("line {number}: {cause}"));
                    text += line.as_deref().unwrap_or_default();
                }
            }
            text.push('\n');
        }
        (text, failures)
    }
}
