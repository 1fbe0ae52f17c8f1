//! Reading CoNLL-U as it is written, to write it back with a column filled.

use std::io::Read;
use std::path::PathBuf;

use super::conllu_line::{ConlluLine, ConlluParser};
use super::format::CorpusColumn;
use crate::error::{Error, Result, error};
use crate::format::TextReader;

/// A sentence is held whole while it is tagged, so one that never ends must be refused.
const MAX_SENTENCE_LINES: usize = 500_000;
const MAX_SENTENCE_BYTES: usize = 1 << 26;

/// The lines of a CoNLL-U file from one first word to the next, or those before the first of all.
/// Made by [`ConlluFiller::read`](crate::text::ConlluFiller::read).
#[derive(Debug)]
pub struct ConlluSentence {
    /// The parser as it was before the first line.
    parser: ConlluParser,
    file: Option<PathBuf>,
    first_line: usize,
    /// A line that could not be decoded holds the reason.
    lines: Vec<Result<String>>,
    bytes: usize,
}

/// What goes into the row of a word.
pub(in crate::text) struct Filling<'t> {
    pub tag: &'t str,
    pub confidence: Option<f64>,
    /// LEMMA, XPOS and FEATS, each if it is to be filled.
    pub analysis: [Option<String>; 3],
}

impl ConlluSentence {
    fn new(parser: ConlluParser, file: Option<PathBuf>, first_line: usize) -> Self {
        Self { parser, file, first_line, lines: Vec::new(), bytes: 0 }
    }

    /// The size of its lines, without their line endings.
    pub fn size_in_bytes(&self) -> usize {
        self.bytes
    }

    fn push(&mut self, line: Result<&str>) -> Result<()> {
        self.bytes += line.as_ref().map_or(0, |line| line.len());
        if self.lines.len() >= MAX_SENTENCE_LINES || self.bytes > MAX_SENTENCE_BYTES {
            let error = error!(
                LimitExceeded,
                "the sentence is too long: the limit is {MAX_SENTENCE_LINES} lines and \
                 {MAX_SENTENCE_BYTES} bytes. A sentence starts at the word whose ID is 1"
            );
            return Err(self.locate(error, self.lines.len()));
        }
        self.lines.push(line.map(String::from));
        Ok(())
    }

    fn locate(&self, error: Error, index: usize) -> Error {
        error.at_line(self.first_line + index).in_optional_file(self.file.as_deref())
    }

    /// Appends the lines to `output`, with what `annotate` gives the row of each word.
    /// Returns the failures in the order of their lines.
    pub(in crate::text) fn fill<'t>(
        self,
        column: CorpusColumn,
        output: &mut String,
        annotate: impl FnOnce(&[&ConlluLine]) -> Result<Vec<Filling<'t>>>,
    ) -> Vec<Error> {
        let mut parser = self.parser.clone();
        let texts = self.lines.iter().map(|line| line.as_deref().ok());
        let rows: Vec<_> = texts.clone().map(|text| Some(parser.parse(text?))).collect();
        let words =
            Vec::from_iter(rows.iter().flatten().flatten().filter(|row| row.word().is_some()));
        let mut failures = Vec::new();
        let fillings = annotate(&words).map_err(|error| failures.push(self.locate(error, 0)));
        let mut fillings = fillings.iter().flatten();
        for (index, (text, row)) in texts.zip(rows).enumerate() {
            match row {
                Some(Ok(mut row)) => {
                    if let Some(Filling { tag, confidence, analysis }) =
                        row.word().and_then(|_| fillings.next())
                    {
                        row = row
                            .with_analysis(analysis.each_ref().map(Option::as_deref))
                            .with_tag(column, tag);
                        row = confidence.iter().copied().fold(row, ConlluLine::with_confidence);
                    }
                    *output += &row.to_string();
                }
                Some(Err(error)) => {
                    failures.push(self.locate(error, index));
                    output.extend(text);
                }
                None => {}
            }
            output.push('\n');
        }
        failures.extend(self.lines.into_iter().filter_map(Result::err));
        failures.sort_by_key(Error::line);
        failures
    }
}

/// Gives the sentences of a file in batches, as their lines arrive. It ends after an error.
pub(in crate::text) struct Batches<R> {
    reader: TextReader<R>,
    parser: ConlluParser,
    column: CorpusColumn,
    needs_misc: bool,
    /// The sentence whose end has not been read. `None` once the reading is over.
    open: Option<ConlluSentence>,
    /// An error that waits until the sentences before it have been given.
    failure: Option<Error>,
}

impl<R: Read> Batches<R> {
    /// The rows must have `column`.
    pub fn new(reader: TextReader<R>, column: CorpusColumn) -> Self {
        let parser = ConlluParser::default();
        let open = Some(ConlluSentence::new(parser.clone(), reader.file().map(Into::into), 1));
        Self { reader, parser, column, needs_misc: false, open, failure: None }
    }

    /// The rows must have a MISC column too.
    pub fn needing_misc(self) -> Self {
        Self { needs_misc: true, ..self }
    }

    /// The sentences that the next lines complete, starting with `open`.
    fn read(&mut self, mut open: ConlluSentence) -> Result<Vec<ConlluSentence>> {
        let Some(lines) = self.reader.read_lines()? else { return Ok(vec![open]) };
        let mut complete = Vec::new();
        for (number, line) in lines.iter() {
            let before = self.parser.clone();
            let row = line.as_ref().ok().and_then(|line| self.parser.parse(line).ok());
            // The IDs say where sentences start, so stray or missing blank lines do no harm.
            if let Some(row) = row.filter(ConlluLine::is_first_word) {
                self.parser.check_column(self.column)?;
                if self.needs_misc && !row.has_misc() {
                    return Err(error!(InvalidOption, "confidence needs a MISC column"));
                }
                let next = ConlluSentence::new(before, open.file.clone(), number);
                complete.push(std::mem::replace(&mut open, next));
            }
            if let Err(error) = open.push(line) {
                self.failure = Some(error);
                return Ok(complete);
            }
        }
        self.open = Some(open);
        Ok(complete)
    }
}

impl<R: Read> Iterator for Batches<R> {
    type Item = Result<Vec<ConlluSentence>>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.open.take() {
            Some(open) => Some(self.read(open)),
            None => self.failure.take().map(Err),
        }
    }
}
