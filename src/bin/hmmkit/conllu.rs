//! Copying a CoNLL-U file to standard output with its tag column filled.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use hmmkit::text::{ConlluLine, TagColumn, TaggerWorker};
use rayon::prelude::*;

use crate::Outcome;
use crate::context::Reader;
use crate::lines::in_file;

/// The lines from one first word to the next, with their numbers.
/// One that could not be read holds the reason.
type Block = Vec<(usize, Result<String, String>)>;

pub struct Filler<'a> {
    pub worker: TaggerWorker<'a>,
    pub column: TagColumn,
    pub with_confidence: bool,
}

impl Filler<'_> {
    pub fn run(&self, mut reader: Reader) -> Result<Outcome> {
        let file = reader.file().map(ToOwned::to_owned);
        let (mut open, mut outcome) = (Block::new(), Outcome::Complete);
        while let Some(lines) = reader.read_lines()? {
            let mut complete = Vec::new();
            for (number, line) in lines.iter() {
                // The IDs say where sentences start, so stray or missing blank lines do no harm.
                if line
                    .as_ref()
                    .is_ok_and(|line| ConlluLine::parse(line).is_ok_and(|row| row.is_first_word()))
                {
                    complete.push(std::mem::take(&mut open));
                }
                open.push((
                    number,
                    line.map(String::from).map_err(|error| error.message().to_owned()),
                ));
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
                crate::note(in_file(file, failure));
            }
            output.write_all(text.as_bytes())?;
        }
        Ok(output.flush()?)
    }

    /// The block's text, and its failures. A bad row is copied as it is.
    fn fill(&self, worker: &mut TaggerWorker, block: &Block) -> (String, Vec<String>) {
        let parse = |line| ConlluLine::parse(line).map_err(|error| error.message().to_owned());
        let rows: Vec<_> = block
            .iter()
            .map(|(_, line)| line.as_deref().map_err(String::clone).and_then(parse))
            .collect();
        let words = rows.iter().flatten().filter_map(ConlluLine::word);
        let (mut text, mut failures) = (String::new(), Vec::new());
        let tags = crate::commands::tag_words(worker, words, self.with_confidence).unwrap_or_else(
            |error| {
                failures.push(format!("line {}: {}", block[0].0, error.message()));
                Vec::new()
            },
        );
        let mut tags = tags.into_iter();
        for ((number, line), row) in block.iter().zip(rows) {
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
