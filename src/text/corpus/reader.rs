//! Choosing a corpus's format and column, and reading it.

use std::io::Read;
use std::path::Path;

use super::collector::Collector;
use super::column::{CorpusColumn, TagColumn};
use super::columns::Columns;
use super::conllu::Conllu;
use super::format::CorpusFormat;
use super::sample::Sample;
use super::sentence::Sentence;
use super::{marks, word_tag};
use crate::error::{Result, error};
use crate::format::TextReader;

/// Reads labelled corpora. Unless it is told the format, it goes by a file's name and first lines.
///
/// An option that is missing, or that means nothing for the file, is an
/// [`InvalidOption`](crate::ErrorKind::InvalidOption) error.
///
/// ```
/// use hmmkit::format::TextReader;
/// use hmmkit::text::CorpusReader;
///
/// let file = TextReader::new("Cats NNS B-NP\nsleep VBP B-VP".as_bytes());
/// let corpus = CorpusReader::tagged().column("3".parse()?).read(file)?;
/// assert_eq!(corpus[0].tags().collect::<Vec<_>>(), ["B-NP", "B-VP"]);
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct CorpusReader {
    wanted: Wanted,
    format: Option<CorpusFormat>,
    column: Option<CorpusColumn>,
    expected: Option<(TagColumn, Vec<String>)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Wanted {
    Tags,
    Words,
}

impl CorpusFormat {
    /// Reads every sentence. A bad row is an error with its file and line.
    pub fn read(self, reader: TextReader<impl Read>) -> Result<Vec<Sentence>> {
        let has_tags = !matches!(self, Self::Words | Self::ConlluWords);
        let wanted = if has_tags { Wanted::Tags } else { Wanted::Words };
        CorpusReader::new(wanted).format(self).read(reader)
    }
}

impl CorpusReader {
    /// Reads words with their tags, for a tagger.
    pub fn tagged() -> Self {
        Self::new(Wanted::Tags)
    }

    /// Reads words for a segmenter. Characters that are marked B, M, E and S, or B and I, are
    /// joined into words.
    pub fn words() -> Self {
        Self::new(Wanted::Words)
    }

    fn new(wanted: Wanted) -> Self {
        Self { wanted, format: None, column: None, expected: None }
    }

    /// Says how the corpus is written.
    #[must_use]
    pub fn format(self, format: CorpusFormat) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Says which column holds the tags, or the marks of characters. The default is CoNLL-U's
    /// UPOS, or the second of other columns.
    #[must_use]
    pub fn column(self, column: CorpusColumn) -> Self {
        Self { column: Some(column), ..self }
    }

    /// Gives the column and the tags of the tagger that is to be evaluated. CoNLL-U's default
    /// column is then the one that holds more of these tags, or else `column`.
    #[must_use]
    pub fn expecting<'a>(self, column: TagColumn, tags: impl IntoIterator<Item = &'a str>) -> Self {
        Self { expected: Some((column, tags.into_iter().map(String::from).collect())), ..self }
    }

    /// Reads every sentence. A bad row is an error with its file and line.
    pub fn read(&self, mut reader: TextReader<impl Read>) -> Result<Vec<Sentence>> {
        let file = reader.file().map(Path::to_owned);
        let (mut sample, mut corpus) = (Sample::default(), Collector::default());
        let mut parser: Option<Parser> = None;
        // The reader would put its own line on an error, and the sample's lines are behind it.
        let mut failure = None;
        let outcome = reader.for_each_line(|line| {
            corpus.make_room(line)?;
            if let Some(parser) = &mut parser {
                return parser.add(line, &mut corpus);
            }
            sample.push(line);
            if sample.is_full() {
                let started = self.start(&sample, file.as_deref(), &mut corpus);
                parser = started.map_err(|error| failure = Some(error)).ok();
                return parser.as_ref().map(drop).ok_or_else(|| error!(Syntax, "not read"));
            }
            Ok(())
        });
        let finish = || {
            failure.map_or(outcome, Err)?;
            let parser = match parser {
                Some(parser) => parser,
                None if sample.lines().all(|line| line.trim().is_empty()) => return Ok(Vec::new()),
                None => self.start(&sample, file.as_deref(), &mut corpus)?,
            };
            self.finish(parser, corpus)
        };
        finish().map_err(|error| error.in_optional_file(file.as_deref()))
    }

    /// Chooses the parser, and gives it the sample.
    fn start(
        &self,
        sample: &Sample,
        file: Option<&Path>,
        corpus: &mut Collector,
    ) -> Result<Parser> {
        let format = self.format.map_or_else(|| self.infer(sample, file), Ok)?;
        let mut parser = self.parser(format, sample)?;
        for (number, line) in (1..).zip(sample.lines()) {
            parser.add(line, corpus).map_err(|error| error.at_line(number))?;
        }
        Ok(parser)
    }

    fn infer(&self, sample: &Sample, file: Option<&Path>) -> Result<CorpusFormat> {
        use CorpusFormat::{Columns, Conllu, Slash, Words};
        let is_text = file.and_then(Path::extension).is_some_and(|e| e.eq_ignore_ascii_case("txt"));
        let of_text = if self.wanted == Wanted::Tags { Slash } else { Words };
        let named = file.and_then(CorpusFormat::of_extension).or(is_text.then_some(of_text));
        let shape = sample.shape();
        match (named, shape) {
            (_, Conllu(_)) => Ok(shape),
            (Some(Words), Columns) if sample.column_of_marks().is_some() => Ok(Columns),
            (Some(named @ (Conllu(_) | Columns)), _) | (Some(named), Words) => Ok(named),
            (None, Words) => Err(error!(
                InvalidOption,
                "the name does not tell the format: give --format conllu, slash, underscore, \
                 columns or words"
            )),
            // Any text can be read as words, so only its user knows whether these are tags.
            (Some(Words), _) if self.wanted == Wanted::Words => {
                let (look, name) = shape.names();
                Err(error!(
                    InvalidOption,
                    "this looks like {look}: give --format {name}, or --format words if it is not"
                ))
            }
            _ => Ok(shape),
        }
    }

    fn parser(&self, format: CorpusFormat, sample: &Sample) -> Result<Parser> {
        use CorpusFormat as Format;
        let refuse = |cause: &str| Err(error!(InvalidOption, "{cause}"));
        match (format, self.wanted, self.column) {
            (Format::Words | Format::ConlluWords, Wanted::Tags, _) => {
                refuse("a tagger needs tags, and the format `words` has none")
            }
            (Format::Conllu(default), Wanted::Tags, column) => {
                let column = column.unwrap_or_else(|| self.tag_column(default, sample).into());
                Ok(Parser::Conllu(Box::new(Conllu::new(Some(column)))))
            }
            (Format::Conllu(_) | Format::ConlluWords, _, None) => {
                Ok(Parser::Conllu(Box::new(Conllu::new(None))))
            }
            (Format::Conllu(_) | Format::ConlluWords, ..) => {
                refuse("--column does not apply: a segmenter reads no tags from CoNLL-U")
            }
            (Format::Columns, ..) if sample.has_unnamed_ids() => Err(error!(
                Syntax,
                "the first column counts the words: name the columns in a first line, such as \
                 `# global.columns = ID FORM UPOS` if they are separated by tabs"
            )),
            (Format::Columns, _, Some(CorpusColumn::Named(_))) => {
                refuse("only CoNLL-U has UPOS and XPOS: give --column a number, counted from 1")
            }
            (Format::Columns, _, Some(CorpusColumn::Number(number))) => {
                Ok(Parser::Columns(Columns::new(Some(number.get() - 1))))
            }
            (Format::Columns, Wanted::Tags, None) => Ok(Parser::Columns(Columns::new(None))),
            (Format::Columns, ..) => Ok(Parser::Columns(Columns::new(sample.column_of_marks()))),
            (.., Some(_)) => refuse(&format!("--column does not apply to {}", format.names().0)),
            (Format::Slash, ..) => Ok(Parser::Tagged('/')),
            (Format::Underscore, ..) => Ok(Parser::Tagged('_')),
            (Format::Words, ..) => Ok(Parser::Words),
        }
    }

    fn tag_column(&self, default: TagColumn, sample: &Sample) -> TagColumn {
        let Some((own, tags)) = &self.expected else { return default };
        // The last of equals is the greatest.
        let columns = [TagColumn::Upos, TagColumn::Xpos, *own].into_iter();
        columns.max_by_key(|&column| sample.count_tags(column, tags)).unwrap_or(*own)
    }

    fn finish(&self, parser: Parser, mut corpus: Collector) -> Result<Vec<Sentence>> {
        if let Parser::Conllu(mut conllu) = parser {
            conllu.end_token(&mut corpus)?;
        }
        let mut sentences = corpus.finish();
        if self.wanted == Wanted::Tags {
            return Ok(sentences);
        }
        let pairs = || sentences.iter().flat_map(|each| each.words().zip(each.tags()));
        if marks::are_marked(pairs()) {
            for (at, sentence) in sentences.iter_mut().enumerate() {
                *sentence = marks::join(sentence).map_err(|error| error.in_sequence(at))?;
            }
        } else if marks::are_marked(pairs().map(|(word, tag)| (tag, word))) {
            return Err(error!(
                Syntax,
                "the marks stand before the characters: say so in a heading row, `tag` and `char`"
            ));
        } else if let Some(column) = self.column {
            return Err(error!(
                InvalidOption,
                "--column does not apply: a segmenter reads no tags, and {column} does not mark \
                 characters with B, M, E and S, or B and I"
            ));
        }
        Ok(sentences)
    }
}

enum Parser {
    Conllu(Box<Conllu>),
    Columns(Columns),
    /// A sentence a line, with this between each word and its tag.
    Tagged(char),
    Words,
}

impl Parser {
    fn add(&mut self, line: &str, corpus: &mut Collector) -> Result<()> {
        corpus.open = match self {
            Self::Conllu(conllu) => return conllu.add(line, corpus),
            Self::Columns(columns) => return columns.add(line, corpus),
            Self::Tagged(separator) => word_tag::read_tagged(line, *separator)?,
            Self::Words => Sentence::untagged(word_tag::items(line)),
        };
        corpus.end_sentence();
        Ok(())
    }
}
