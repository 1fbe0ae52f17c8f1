//! Choosing a corpus's format and column, and reading it.

use std::collections::BTreeSet;
use std::io::Read;
use std::num::NonZeroUsize;
use std::path::Path;

use super::collector::Collector;
use super::columns::Columns;
use super::conllu::Conllu;
use super::format::{CorpusColumn, CorpusFormat, TagColumn, TagSource};
use super::sample::Sample;
use super::sentence::Sentence;
use super::{characters, checks, word_tag};
use crate::error::{Result, Setting, error};
use crate::format::TextReader;

/// Reads labelled corpora. By default it detects the format from a file's name and first lines.
///
/// A missing or inapplicable option is an [`InvalidOption`](crate::ErrorKind::InvalidOption) error.
/// If the words or the tags seem to be in another column than the one that was read, the error is
/// [`AmbiguousWordColumn`](crate::ErrorKind::AmbiguousWordColumn) or
/// [`AmbiguousTagColumn`](crate::ErrorKind::AmbiguousTagColumn).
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
    word_column: Option<NonZeroUsize>,
    feature_columns: Vec<NonZeroUsize>,
    /// The column and the tags of the tagger being evaluated.
    expected: Option<(TagColumn, Vec<String>)>,
    /// The column on which the tagger being evaluated was trained.
    pub(in crate::text) source: Option<TagSource>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Wanted {
    Tags,
    Words,
    TaggedWords,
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

    /// Reads words for a segmenter. Characters that are labelled B, M, E and S, or B and I, are
    /// joined into words.
    pub fn words() -> Self {
        Self::new(Wanted::Words)
    }

    /// Reads words with their tags, for a segmenter that tags. Characters that are labelled like
    /// `B-NN` and `E-NN` are joined into a word with the tag `NN`.
    pub fn tagged_words() -> Self {
        Self::new(Wanted::TaggedWords)
    }

    fn new(wanted: Wanted) -> Self {
        Self {
            wanted,
            format: None,
            column: None,
            word_column: None,
            feature_columns: Vec::new(),
            expected: None,
            source: None,
        }
    }

    /// Sets the format instead of detecting it.
    #[must_use]
    pub fn format(self, format: CorpusFormat) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Sets the column of the tags, or of the B/M/E/S labels of characters. The default is UPOS in
    /// CoNLL-U, and the column after the words in other files.
    #[must_use]
    pub fn column(self, column: CorpusColumn) -> Self {
        Self { column: Some(column), ..self }
    }

    /// Sets the column of the words, counted from 1. The default is the one that a heading names,
    /// or else the first that does not hold token IDs. Use 2 for `tag/word` lines.
    #[must_use]
    pub fn word_column(self, number: NonZeroUsize) -> Self {
        Self { word_column: Some(number), ..self }
    }

    /// Sets the columns that hold features of your own, counted from 1. Each is named by its
    /// number.
    #[must_use]
    pub fn feature_columns(self, numbers: impl IntoIterator<Item = NonZeroUsize>) -> Self {
        Self { feature_columns: BTreeSet::from_iter(numbers).into_iter().collect(), ..self }
    }

    /// Gives the column and the tags of the tagger that is to be evaluated. CoNLL-U's default
    /// column is then the one that holds more of these tags, or else `column`.
    #[must_use]
    pub fn expecting<'a>(self, column: TagColumn, tags: impl IntoIterator<Item = &'a str>) -> Self {
        Self { expected: Some((column, tags.into_iter().map(String::from).collect())), ..self }
    }

    /// Reads every sentence. A bad row is an error with its file and line.
    pub fn read(&self, mut reader: TextReader<impl Read>) -> Result<Vec<Sentence>> {
        self.read_sentences(&mut reader).map_err(|error| error.in_optional_file(reader.file()))
    }

    /// Holds the first lines back as a sample, until there are enough to choose the parser.
    fn read_sentences(&self, reader: &mut TextReader<impl Read>) -> Result<Vec<Sentence>> {
        let (mut sample, mut corpus) = (Sample::default(), Collector::default());
        corpus.feature_columns.clone_from(&self.feature_columns);
        let mut parser: Option<Parser> = None;
        while let Some(lines) = reader.read_lines()? {
            for (number, line) in lines.iter() {
                // Files that were joined end to end keep their byte-order marks.
                let line = line?.trim_start_matches('\u{feff}');
                corpus.make_room(line).map_err(|error| error.at_line(number))?;
                if let Some(parser) = &mut parser {
                    parser.add(line, &mut corpus).map_err(|error| error.at_line(number))?;
                    continue;
                }
                sample.push(line);
                if sample.is_full() {
                    parser = Some(self.start(&sample, reader.file(), &mut corpus)?);
                }
            }
        }
        let parser = match parser {
            Some(parser) => parser,
            None if sample.lines().all(|line| line.trim().is_empty()) => return Ok(Vec::new()),
            None => self.start(&sample, reader.file(), &mut corpus)?,
        };
        self.finish(parser, corpus)
    }

    /// Chooses the parser, and parses the buffered sample with it.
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
        let of_text = if self.wanted == Wanted::Words { Words } else { Slash };
        let named = file.and_then(CorpusFormat::of_extension).or(is_text.then_some(of_text));
        let shape = sample.shape();
        match (named, shape) {
            (_, Conllu(_)) => Ok(shape),
            (Some(Words), Columns) if sample.column_of_labels(0).is_some() => Ok(Columns),
            (Some(named @ (Conllu(_) | Columns)), _) | (Some(named), Words) => Ok(named),
            (None, Words) => Err(error!(
                InvalidOption,
                "the name does not tell the format: say whether it is conllu, slash, underscore, \
                 columns or words"
            )
            .about(Setting::Format)),
            // Any text parses as words, so ask the user whether the apparent tags are real.
            (Some(Words), _) if self.wanted == Wanted::Words => {
                let (look, name) = shape.names();
                Err(error!(
                    InvalidOption,
                    "this looks like {look}: give the format `{name}`, or `words` if it is not"
                )
                .about(Setting::Format))
            }
            _ => Ok(shape),
        }
    }

    fn parser(&self, format: CorpusFormat, sample: &Sample) -> Result<Parser> {
        use CorpusFormat as Format;
        let refuse = |setting, cause: &str| Err(error!(InvalidOption, "{cause}").about(setting));
        if let Some(column) = self.feature_columns.first() {
            if self.wanted != Wanted::Tags {
                return Err(error!(
                    InvalidOption,
                    "features are for a tagger: raw text has none to give a segmenter"
                ));
            }
            if !matches!(format, Format::Conllu(_) | Format::Columns) {
                return Err(error!(
                    InvalidInput,
                    "{} has no column {column}, which is to be a feature",
                    format.names().0
                ));
            }
        }
        let word_column = self.word_column.map(NonZeroUsize::get);
        match (format, word_column) {
            (_, None)
            | (Format::Columns, _)
            | (Format::Slash | Format::Underscore, Some(1 | 2))
            | (Format::Conllu(_) | Format::ConlluWords, Some(2)) => {}
            (_, Some(number)) => {
                let cause = format!("{} has no words in a column {number}", format.names().0);
                return refuse(Setting::WordColumn, &cause);
            }
        }
        match (format, self.wanted, self.column) {
            (Format::Words | Format::ConlluWords, Wanted::Tags | Wanted::TaggedWords, _) => {
                refuse(Setting::Format, "a tagger needs tags, and the format `words` has none")
            }
            (Format::Conllu(default), Wanted::Tags | Wanted::TaggedWords, column) => {
                let column = column.unwrap_or_else(|| self.conllu_column(default, sample));
                Ok(Parser::Conllu(Box::new(Conllu::new(Some(column)))))
            }
            (Format::Conllu(_) | Format::ConlluWords, _, None) => {
                Ok(Parser::Conllu(Box::new(Conllu::new(None))))
            }
            (Format::Conllu(_) | Format::ConlluWords, ..) => refuse(
                Setting::TagColumn,
                "a column of tags does not apply: a segmenter reads no tags from CoNLL-U",
            ),
            (Format::Columns, _, Some(CorpusColumn::Named(_))) => refuse(
                Setting::TagColumn,
                "only CoNLL-U has UPOS and XPOS: give a number, counted from 1",
            ),
            (Format::Columns, ..) => Ok(Parser::Columns(self.columns(sample))),
            (.., Some(_)) => {
                let cause = format!("a column of tags does not apply to {}", format.names().0);
                refuse(Setting::TagColumn, &cause)
            }
            (Format::Slash, ..) if word_column == Some(2) => Ok(Parser::TagFirst('/')),
            (Format::Underscore, ..) if word_column == Some(2) => Ok(Parser::TagFirst('_')),
            (Format::Slash, ..) => Ok(Parser::Tagged('/')),
            (Format::Underscore, ..) => Ok(Parser::Tagged('_')),
            (Format::Words, ..) => Ok(Parser::Words),
        }
    }

    fn columns(&self, sample: &Sample) -> Columns {
        let word = self.word_column.map(|number| number.get() - 1).or(sample.headed_word_column());
        let word = word.unwrap_or_else(|| sample.has_ids().into());
        let learned = match self.source {
            Some(TagSource::Columns(number)) => number.get() - 1,
            _ => word + 1,
        };
        let tag = match self.column {
            Some(CorpusColumn::Number(number)) => Some(number.get() - 1),
            _ => sample.column_of_labels(word).filter(|_| self.wanted != Wanted::Tags),
        };
        let expected = || sample.column_of_tags(word, learned, &self.expected.as_ref()?.1);
        Columns::new(word, tag.or_else(expected), sample.typical_row())
    }

    fn conllu_column(&self, default: TagColumn, sample: &Sample) -> CorpusColumn {
        if let Some(TagSource::Conllu(number)) = self.source {
            return CorpusColumn::Number(number);
        }
        let Some((own, tags)) = &self.expected else { return default.into() };
        // `max_by_key` returns the last maximum, so the tagger's own column wins a tie.
        let columns = [TagColumn::Upos, TagColumn::Xpos, *own].into_iter();
        columns.max_by_key(|&column| sample.count_tags(column, tags)).unwrap_or(*own).into()
    }

    fn finish(&self, mut parser: Parser, mut corpus: Collector) -> Result<Vec<Sentence>> {
        if let Parser::Conllu(conllu) = &mut parser {
            conllu.end_token(&mut corpus)?;
        }
        let (mut sentences, mut lines) = corpus.finish();
        checks::drop_withheld(&mut sentences, &mut lines)?;
        // CoNLL-U's columns are fixed, so they cannot have been misread.
        let may_be_misread = !matches!(parser, Parser::Conllu(_));
        let is_columns = matches!(parser, Parser::Columns(_));
        if may_be_misread {
            let is_headed = matches!(&parser, Parser::Columns(columns) if columns.has_heading());
            let read = checks::Words::of(&sentences, &lines, is_columns);
            if !is_headed && self.word_column.is_none() {
                read.check_order()?;
            }
            read.check_words()?;
            if self.wanted != Wanted::Words {
                read.check_tags_are_single()?;
                if !is_headed && self.column.is_none() {
                    read.check_tags_are_classes()?;
                }
            }
            read.check_sentences()?;
        }
        if self.wanted != Wanted::Words {
            checks::check_has_tags(&sentences)?;
        }
        if self.wanted != Wanted::Tags {
            self.make_words(&mut sentences)?;
            if may_be_misread {
                checks::Words::of(&sentences, &lines, is_columns).check_segmentation()?;
            }
            if let Some((at, error)) = checks::spaced_morpheme(&sentences) {
                return Err(error.at_line(lines[at]));
            }
        }
        Ok(sentences)
    }

    /// Joins labelled characters into words, and turns white-space words into plain spaces.
    fn make_words(&self, sentences: &mut [Sentence]) -> Result<()> {
        let wants_tags = self.wanted == Wanted::TaggedWords;
        if characters::are_labelled(sentences.iter().flat_map(|each| each.words().zip(each.tags())))
        {
            for (at, sentence) in sentences.iter_mut().enumerate() {
                *sentence =
                    characters::join(sentence, wants_tags).map_err(|e| e.in_sequence(at))?;
            }
        } else if let Some(column) = self.column.filter(|_| !wants_tags) {
            return Err(error!(
                InvalidOption,
                "a column of tags does not apply: a segmenter reads no tags, and {column} does not \
                 label characters with B, M, E and S, or B and I"
            )
            .about(Setting::TagColumn));
        }
        for sentence in sentences.iter_mut().filter(|each| each.words().any(characters::is_space)) {
            *sentence = sentence.without_space_words();
        }
        Ok(())
    }
}

enum Parser {
    Conllu(Box<Conllu>),
    Columns(Columns),
    /// One sentence per line, with this separator between each word and its tag.
    Tagged(char),
    /// As `Tagged`, with each tag before its word.
    TagFirst(char),
    Words,
}

impl Parser {
    fn add(&mut self, line: &str, corpus: &mut Collector) -> Result<()> {
        match self {
            Self::Conllu(conllu) => conllu.add(line, corpus)?,
            Self::Columns(columns) => columns.add(line, corpus)?,
            Self::Tagged(separator) => corpus.push(word_tag::read_tagged(line, *separator)?),
            Self::TagFirst(separator) => corpus.push(word_tag::read_tag_first(line, *separator)?),
            Self::Words => corpus.push(Sentence::untagged(word_tag::items(line))),
        }
        corpus.end_line();
        Ok(())
    }
}
