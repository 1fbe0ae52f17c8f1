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
    Morphology, Segmenter, Tagger, TaggerWorker,
};
use hmmkit::{ErrorKind, ModelKind};

use crate::context::{Context, Reader};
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
    /// With --format columns, the column of the words, counted from 1 [default: 1, or the one
    /// that a tagger with features learned from, or that a heading names]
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
        let is_conllu = self.is_conllu(context)?;
        if !is_conllu && self.column.is_some() {
            return Err(usage_error("--column applies only to CoNLL-U: give --format conllu"));
        }
        if is_conllu && self.json {
            return Err(usage_error(
                "--json does not apply to CoNLL-U, which is answered in CoNLL-U",
            ));
        }
        let (tagger, segmenter) = self.models(context)?;
        let is_columns = !is_conllu && self.is_columns(context, &tagger)?;
        let printer = match self.json {
            json if self.entities => Printer::for_entities(json),
            true => Printer::Json,
            false => Printer::Plain(PlainStyle { has_tags: true, ..PlainStyle::default() }),
        };
        let annotator =
            segmenter.as_deref().map_or_else(|| Annotator::for_tagger(&tagger), Annotator::new);
        let mut annotator = printer.configure(annotator.with_options(self.search.options()))?;
        if self.confidence && !self.entities {
            annotator = annotator.with_confidence();
        }
        if self.entities && (is_conllu || is_columns)
            || is_columns && (self.json || self.confidence)
        {
            return Err(usage_error(
                "rows are answered with rows: --entities and --json are for a sentence a line, and --confidence for that and CoNLL-U",
            ));
        }
        if !is_columns && self.word_column.is_some() {
            return Err(usage_error("--word-column applies only to --format columns"));
        }
        let analyser = segmenter.as_ref().filter(|_| is_conllu && self.column.is_none());
        let morphology = analyser.map(|segmenter| segmenter.morphology()).transpose()?.flatten();
        let mut worker = tagger.worker().with_options(self.search.options());
        let reader = context.open(self.file.as_deref())?;
        if is_conllu {
            return self.fill(context, worker, morphology, reader);
        }
        if is_columns {
            let mut output = BufWriter::new(io::stdout().lock());
            worker.tag_columns(reader, self.word_column, &mut output)?;
            output.flush()?;
            return Ok(Outcome::Complete);
        }
        let named = self.file.as_ref().and_then(CorpusFormat::of_extension);
        if self.format.is_none() && named == Some(CorpusFormat::Columns) {
            return Err(usage_error(LOOKS_LIKE_COLUMNS));
        }
        let tagger = &tagger;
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
                answers.each_numbered(lines, |number, line, output| {
                    let mut sentences = annotator.annotate(Input::spaced_words(line));
                    sentences.try_for_each(|sentence| printer.print(output, &sentence?, number, 0))
                });
            }
        })
    }

    fn fill(
        &self,
        context: &Context,
        worker: TaggerWorker,
        morphology: Option<&Morphology>,
        reader: Reader,
    ) -> Result<Outcome> {
        let filler = self.column.into_iter().fold(ConlluFiller::new(worker), ConlluFiller::column);
        let filler = morphology.into_iter().fold(filler, ConlluFiller::with_morphology);
        let filler = if self.confidence { filler.with_confidence() } else { filler };
        fill_on_threads(reader, context.threads, &filler).map_err(|error| {
            match (error.kind(), error.setting()) {
                (ErrorKind::InvalidOption, None) => usage_error(format!("--confidence: {error}")),
                (ErrorKind::InvalidOption, _) => usage_error(format!("{error}{}", hint(&error))),
                _ => error.into(),
            }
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

    /// Only rows can give a tagger its features, so a file that has them is taken for such.
    fn is_columns(&self, context: &Context, tagger: &Tagger) -> Result<bool> {
        if self.format == Some(Format::Columns) || tagger.features().is_empty() {
            return Ok(self.format == Some(Format::Columns));
        }
        if let Some(file) =
            self.file.as_ref().filter(|file| self.format.is_none() && file.is_file())
        {
            let lines = context.open(Some(file))?.read_lines()?;
            let has_tabs = |lines: &Lines| {
                lines.iter().take(50).any(|(_, line)| line.is_ok_and(|line| line.contains('\t')))
            };
            if CorpusFormat::of_extension(file) == Some(CorpusFormat::Columns)
                || lines.as_ref().is_some_and(has_tabs)
            {
                return Ok(true);
            }
        }
        anyhow::bail!(
            "the tagger learned from the features {}, which words alone lack: give it rows that have them, with --format columns or --format conllu",
            tagger.features().join(", ")
        )
    }

    /// Only an ordinary file can be looked into and then read again.
    fn is_conllu(&self, context: &Context) -> Result<bool> {
        Ok(match (self.format, &self.file) {
            (Some(format), _) => format == Format::Conllu,
            (None, Some(file)) => match CorpusFormat::of_extension(file) {
                Some(CorpusFormat::Conllu(_)) => true,
                _ if !file.is_file() => false,
                _ => {
                    context.open(Some(file))?.read_lines()?.as_ref().is_some_and(looks_like_conllu)
                }
            },
            (None, None) => false,
        })
    }
}

fn fill_on_threads(
    reader: Reader,
    threads: usize,
    filler: &ConlluFiller,
) -> hmmkit::Result<Outcome> {
    threads::run(filler.read(reader), threads, || {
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
    })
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
