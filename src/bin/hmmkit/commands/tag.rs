//! `hmmkit tag`.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Once};

use anyhow::Result;
use clap::{Args, ValueEnum};
use hmmkit::format::Lines;
use hmmkit::text::{
    Annotator, ConlluFiller, ConlluParser, ConlluSentence, CorpusColumn, CorpusFormat, Input,
    Segmenter, Tagger,
};
use hmmkit::{ErrorKind, ModelKind};

use crate::context::Context;
use crate::options::Search;
use crate::pipeline::lines::{self, Answers, Style};
use crate::pipeline::threads::{self, Batch};
use crate::printer::{PlainStyle, Printer};
use crate::report::{Outcome, hint, usage_error};

const LOOKS_LIKE_CONLLU: &str =
    "this looks like CoNLL-U: give --format conllu, or --format words if it is not";
const LOOKS_LIKE_COLUMNS: &str = "this looks like a word a line with its tags in columns: give \
    --format columns to add a column of tags, or --format words if it is a sentence a line";

/// Tag words that are separated by white space, or fill in a file of CoNLL-U or of columns
#[derive(Args)]
#[command(after_help = "Example:\n  echo 'The dog barks .' | hmmkit tag -m english.ron")]
pub struct Tag {
    /// The text [default: standard input]
    file: Option<PathBuf>,
    /// A tagger, or a segmenter that was trained with --tags: a name, or a path that ends in .ron
    #[arg(short, long)]
    model: String,
    /// How the input is written [default: conllu for a file that is named or starts so, otherwise words]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The CoNLL-U column to fill: upos, xpos, or a number counted from 1 [default: the one that
    /// the tagger learned from, or else xpos unless its tags are universal ones]
    #[arg(long)]
    column: Option<CorpusColumn>,
    /// With --format columns, the column of the words, counted from 1 [default: the one that a
    /// tagger with features learned from, or that a heading names, or the first after any token numbers]
    #[arg(long, value_name = "N")]
    word_column: Option<NonZeroUsize>,
    /// Print the spans that the tags mark, each with its type and confidence
    #[arg(long)]
    entities: bool,
    /// Add each tag's posterior probability
    #[arg(long)]
    confidence: bool,
    /// Print an array of {text, start, end, tag} for each line, with any lemma, xpos and feats
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: Search,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Words,
    Conllu,
    Columns,
}

impl Tag {
    pub fn run(&self, context: &Context) -> Result<Outcome> {
        let (tagger, segmenter) = self.models(context)?;
        let format = self.format.map_or_else(|| self.detect_format(context, &tagger), Ok)?;
        self.check_options(format)?;
        let segmenter = segmenter.as_deref();
        match format {
            Format::Words => self.tag_lines(context, &tagger, segmenter),
            Format::Conllu => self.fill_conllu(context, &tagger, segmenter),
            Format::Columns => {
                let reader = context.open(self.file.as_deref())?;
                let mut worker = tagger.worker().with_options(self.search.options());
                let mut output = BufWriter::new(io::stdout().lock());
                worker.tag_columns(reader, self.word_column, &mut output)?;
                output.flush()?;
                Ok(Outcome::Complete)
            }
        }
    }

    /// Refuses the options that `format` would ignore.
    fn check_options(&self, format: Format) -> Result<()> {
        let cause = if self.column.is_some() && format != Format::Conllu {
            "--column applies only to CoNLL-U: give --format conllu"
        } else if self.json && format == Format::Conllu {
            "--json does not apply to CoNLL-U, which is answered in CoNLL-U"
        } else if (self.entities || self.json) && format != Format::Words
            || self.confidence && format == Format::Columns
        {
            "rows are answered with rows: --entities and --json are for a sentence a line, and \
             --confidence for that and CoNLL-U"
        } else if self.word_column.is_some() && format != Format::Columns {
            "--word-column applies only to --format columns"
        } else {
            return Ok(());
        };
        Err(usage_error(cause))
    }

    fn tag_lines(
        &self,
        context: &Context,
        tagger: &Tagger,
        segmenter: Option<&Segmenter>,
    ) -> Result<Outcome> {
        anyhow::ensure!(
            tagger.features().is_empty(),
            "the tagger learned from the features {}, which words alone lack: give it rows that \
             have them, with --format columns or --format conllu",
            tagger.features().join(", ")
        );
        let printer = match self.json {
            json if self.entities => Printer::for_entities(json),
            true => Printer::Json,
            false => Printer::Plain(PlainStyle { has_tags: true, ..PlainStyle::default() }),
        };
        let annotator = segmenter.map_or_else(|| Annotator::for_tagger(tagger), Annotator::new);
        let annotator = annotator.with_options(self.search.options());
        let annotator = printer.configure(annotator, self.confidence)?;
        let reader = context.open(self.file.as_deref())?;
        let named = self.file.as_ref().and_then(CorpusFormat::of_extension);
        if self.format.is_none() && named == Some(CorpusFormat::Columns) {
            return Err(usage_error(LOOKS_LIKE_COLUMNS));
        }
        let refusal = &Once::new();
        lines::answer(reader, context.threads, Style::new(self.json), || {
            let mut annotator = annotator.clone();
            move |lines: &Lines, answers: &mut Answers| {
                if self.format.is_none() && looks_like_conllu(lines) {
                    refusal.call_once(|| refuse(LOOKS_LIKE_CONLLU));
                }
                if self.format.is_none() && looks_like_columns(lines, tagger) {
                    refusal.call_once(|| refuse(LOOKS_LIKE_COLUMNS));
                }
                answers.each(lines, |number, line, output| {
                    let mut sentences = annotator.annotate(Input::spaced_words(line));
                    sentences.try_for_each(|sentence| printer.print(output, &sentence?, number, 0))
                });
            }
        })
    }

    fn fill_conllu(
        &self,
        context: &Context,
        tagger: &Tagger,
        segmenter: Option<&Segmenter>,
    ) -> Result<Outcome> {
        let mut filler = ConlluFiller::new(tagger.worker().with_options(self.search.options()));
        if let Some(column) = self.column {
            filler = filler.column(column);
        } else if let Some(morphology) = segmenter.map_or(Ok(None), Segmenter::morphology)? {
            filler = filler.with_morphology(morphology);
        }
        if self.confidence {
            filler = filler.with_confidence();
        }
        let batches = filler.read(context.open(self.file.as_deref())?);
        let outcome = threads::run(batches, context.threads, || {
            let mut filler = filler.clone();
            let mut text = String::new();
            move |sentences: Vec<ConlluSentence>, output: &mut Batch| {
                for sentence in sentences {
                    text.clear();
                    for failure in filler.fill(sentence, &mut text) {
                        output.fail(format!("{failure}{}", hint(&failure)));
                    }
                    _ = output.write_all(text.as_bytes());
                }
            }
        });
        outcome.map_err(|error| match (error.kind(), error.setting()) {
            (ErrorKind::InvalidOption, None) => usage_error(format!("--confidence: {error}")),
            (ErrorKind::InvalidOption, _) => usage_error(format!("{error}{}", hint(&error))),
            _ => error.into(),
        })
    }

    /// The tagger, and the segmenter that holds it, if one does.
    fn models(&self, context: &Context) -> Result<(Tagger, Option<Arc<Segmenter>>)> {
        let model = &self.model;
        let segmenter = match context.kind(model)? {
            ModelKind::Segmenter => Some(context.load::<Segmenter>(model)?),
            ModelKind::Model if context.load::<Segmenter>(model).is_ok() => None,
            _ => return Ok((Tagger::clone(&*context.load(model)?), None)),
        };
        let inner = segmenter.as_ref().and_then(|segmenter| segmenter.tagger()).cloned();
        inner.map(|tagger| (tagger, segmenter)).ok_or_else(|| {
            anyhow::anyhow!(
                "{model} is a segmenter with no tagger inside, so it cannot tag words that are \
                 already cut: give the text to `hmmkit cut -m {model}`"
            )
        })
    }

    /// The format by the file's name and first lines.
    fn detect_format(&self, context: &Context, tagger: &Tagger) -> Result<Format> {
        let named = self.file.as_ref().and_then(CorpusFormat::of_extension);
        if matches!(named, Some(CorpusFormat::Conllu(_))) {
            return Ok(Format::Conllu);
        }
        // Only an ordinary file can be looked into and then read again.
        let Some(file) = self.file.as_ref().filter(|file| file.is_file()) else {
            return Ok(Format::Words);
        };
        let lines = context.open(Some(file))?.read_lines()?;
        if lines.as_ref().is_some_and(looks_like_conllu) {
            return Ok(Format::Conllu);
        }
        // Only rows can give a tagger its features, so for such a tagger a tab is evidence enough.
        let mut first_lines = lines.iter().flat_map(Lines::iter).take(50);
        let has_rows = named == Some(CorpusFormat::Columns)
            || first_lines.any(|(_, line)| line.is_ok_and(|line| line.contains('\t')));
        Ok(if has_rows && !tagger.features().is_empty() { Format::Columns } else { Format::Words })
    }
}

impl threads::Input for Vec<ConlluSentence> {
    fn first_bytes(&self) -> usize {
        self.first().map_or(0, ConlluSentence::size_in_bytes)
    }
}

/// Exits at once, because another thread may be waiting for input that never comes.
fn refuse(cause: &str) -> ! {
    clap::Error::raw(clap::error::ErrorKind::ValueValidation, format!("{cause}\n")).exit()
}

/// Whether the input starts with rows of one width that have tabs, or a column of the tagger's tags.
fn looks_like_columns(lines: &Lines, tagger: &Tagger) -> bool {
    if lines.iter().next().is_none_or(|(number, _)| number != 1) {
        return false;
    }
    let rows = lines.iter().filter_map(|(_, line)| line.ok()).map(str::trim);
    let rows: Vec<_> =
        rows.filter(|row| !row.is_empty() && !row.starts_with('#')).take(50).collect();
    let [first, _, ..] = rows[..] else { return false };
    let tabs = |row: &str| row.matches('\t').count();
    if tabs(first) > 0 && rows.iter().all(|row| tabs(row) == tabs(first) && !row.contains(' ')) {
        return true;
    }
    // A word such as `.` or `I` can be spelt like a tag, but is not the only value of a column.
    let holds_tags = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.split_whitespace().nth(column));
        let is_tag = |cell: &&str| tagger.tags().any(|tag| tag == *cell);
        let tags: Vec<_> =
            cells.filter(|cell| cell.contains(char::is_alphabetic)).filter(is_tag).collect();
        2 * tags.len() > rows.len() && tags.iter().any(|&tag| tag != tags[0] || tag == "O")
    };
    (0..first.split_whitespace().count().min(16)).any(holds_tags)
}

fn looks_like_conllu(lines: &Lines) -> bool {
    ConlluParser::recognizes(lines.iter().filter_map(|(_, line)| line.ok()))
}
