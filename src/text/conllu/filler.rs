//! Copying a CoNLL-U file with a tagger's tags filled in.

use std::io::Read;
use std::path::PathBuf;

use crate::error::{Error, Result, error};
use crate::format::TextReader;
use crate::text::tagger::Wanted;
use crate::text::{
    Analysis, ConlluLine, ConlluParser, CorpusColumn, Morphology, TaggerWorker, Word,
};

/// A sentence is held whole while it is tagged, so one that never ends must be refused.
const MAX_SENTENCE_LINES: usize = 500_000;
const MAX_SENTENCE_BYTES: usize = 1 << 26;

/// Copies CoNLL-U with one column filled by a tagger. Reading and filling are two steps, so that
/// clones of a filler can share a file's sentences among threads.
///
/// ```
/// use hmmkit::format::TextReader;
/// use hmmkit::text::{ConlluFiller, Sentence, Tagger};
///
/// let tagger = Tagger::train(&[Sentence::tagged([("Hello", "INTJ")])])?;
/// let file = TextReader::new("1\tHello\t_\t_\t_\t_\t_\t_\t_\t_".as_bytes());
/// let mut filler = ConlluFiller::new(tagger.worker());
/// let mut output = String::new();
/// for batch in filler.read(file) {
///     for sentence in batch? {
///         let failures = filler.fill(sentence, &mut output);
///         assert!(failures.is_empty());
///     }
/// }
/// assert_eq!(output, "1\tHello\t_\tINTJ\t_\t_\t_\t_\t_\t_\n");
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ConlluFiller<'t> {
    worker: TaggerWorker<'t>,
    column: CorpusColumn,
    wanted: Wanted,
    morphology: Option<&'t Morphology>,
}

impl<'t> ConlluFiller<'t> {
    /// Fills the column that the tagger learned from, with `worker`'s options.
    pub fn new(worker: TaggerWorker<'t>) -> Self {
        Self {
            column: worker.tagger.conllu_column(),
            worker,
            wanted: Wanted::Tags,
            morphology: None,
        }
    }

    /// Fills `column` instead.
    #[must_use]
    pub fn column(self, column: CorpusColumn) -> Self {
        Self { column, ..self }
    }

    /// Also puts each tag's posterior probability in MISC, as `Confidence=0.9876`.
    #[must_use]
    pub fn with_confidence(self) -> Self {
        Self { wanted: Wanted::Confidence, ..self }
    }

    /// Also fills those of LEMMA, XPOS and FEATS that `morphology` has learned.
    #[must_use]
    pub fn with_morphology(self, morphology: &'t Morphology) -> Self {
        Self { morphology: Some(morphology), ..self }
    }

    /// The sentences of a file in batches, as their lines arrive. A batch may be empty.
    ///
    /// It ends with an error if the rows lack a column that is to be filled, or if a sentence has
    /// over 500,000 lines or 64 MiB.
    pub fn read<R: Read>(
        &self,
        reader: TextReader<R>,
    ) -> impl Iterator<Item = Result<Vec<ConlluSentence>>> + use<R> {
        let parser = ConlluParser::default();
        let open = Some(ConlluSentence::new(parser.clone(), reader.file().map(Into::into), 1));
        let needs_misc = self.wanted == Wanted::Confidence;
        Batches { reader, parser, column: self.column, needs_misc, open, failure: None }
    }

    /// Appends `sentence` to `output`, filled, and returns its failures, each with its line.
    ///
    /// Every line has one in the output. A bad row is copied as it is, and so is a sentence that
    /// cannot be tagged. A line that could not be decoded is left blank.
    #[must_use]
    pub fn fill(&mut self, sentence: ConlluSentence, output: &mut String) -> Vec<Error> {
        let mut parser = sentence.parser.clone();
        let texts = sentence.lines.iter().map(|line| line.as_deref().ok());
        let rows: Vec<_> = texts.clone().map(|text| Some(parser.parse(text?))).collect();
        let words = rows.iter().flatten().flatten().filter(|row| row.word().is_some());
        let mut failures = Vec::new();
        let tagged = self.tag(words).map_err(|error| failures.push(sentence.locate(error, 0)));
        let mut tagged = tagged.iter().flatten();
        for (index, (text, row)) in texts.zip(rows).enumerate() {
            match row {
                Some(Ok(mut row)) => {
                    if let Some((tag, confidence, own)) = row.word().and_then(|_| tagged.next()) {
                        if let Some(morphology) = self.morphology {
                            let values = [own.lemma.as_deref(), own.xpos, own.feats];
                            row = row.with_analysis(morphology.columns(values));
                        }
                        row = row.with_tag(self.column, tag);
                        if self.wanted == Wanted::Confidence {
                            row = row.with_confidence(*confidence);
                        }
                    }
                    *output += &row.to_string();
                }
                Some(Err(error)) => {
                    failures.push(sentence.locate(error, index));
                    output.extend(text);
                }
                None => {}
            }
            output.push('\n');
        }
        failures.extend(sentence.lines.into_iter().filter_map(Result::err));
        failures.sort_by_key(Error::line);
        failures
    }

    /// The tag, confidence and analysis of the word in each row.
    fn tag<'r>(
        &mut self,
        rows: impl Iterator<Item = &'r ConlluLine<'r>> + Clone,
    ) -> Result<Vec<(&'t str, f64, Analysis<'t>)>> {
        let tagger = self.worker.tagger;
        let features =
            Vec::from_iter(rows.clone().map(|row| tagger.features_in(|index| row.cell(index))));
        let words = rows.filter_map(ConlluLine::word);
        let given =
            words.clone().zip(&features).map(|(word, own)| Word::new(word).with_features(own));
        let mut classes = Vec::new();
        self.worker.classes(given, self.wanted, &mut classes)?;
        let tags = classes.iter().map(|&(tag, confidence)| (tagger.tag_name(tag), confidence));
        let tagged = words.zip(tags.clone()).map(|(word, (tag, _))| (word, Some(tag)));
        let analyses = self.morphology.map(|morphology| morphology.analyse(tagged)).transpose()?;
        let mut analyses = analyses.into_iter().flatten();
        Ok(tags.map(|(tag, p)| (tag, p, analyses.next().unwrap_or_default())).collect())
    }
}

/// The lines of a CoNLL-U file from one first word to the next, or those before the first of all.
/// Made by [`ConlluFiller::read`].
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
}

/// Gives the sentences of a file in batches, as their lines arrive. It ends after an error.
struct Batches<R> {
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
