//! `hmmkit tag`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Once;

use anyhow::Result;
use clap::{Args, ValueEnum};
use hmmkit::format::Lines;
use hmmkit::text::{
    ConlluFiller, ConlluParser, CorpusColumn, CorpusFormat, Segmenter, Tagger, TaggerWorker,
};
use hmmkit::{ErrorKind, ModelKind};

use crate::args::usage_error;
use crate::context::{Context, Reader};
use crate::json;
use crate::options::search::Search;
use crate::pipeline::lines::{self, Answers, Style};
use crate::pipeline::sentences;
use crate::plain::{write_spaced, write_word};
use crate::report::{Outcome, hint};

const LOOKS_LIKE_CONLLU: &str =
    "this looks like CoNLL-U: give --format conllu, or --format words if it is not";
const LOOKS_LIKE_COLUMNS: &str = "this looks like a word a line with its tags in columns, which \
    `eval` reads. `tag` reads a sentence a line, or CoNLL-U: give --format words if it is the first";

/// Tag words that are separated by white space, or fill the tag column of a CoNLL-U file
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
    /// Add each tag's posterior probability
    #[arg(long)]
    confidence: bool,
    /// Print an array of {text, start, end, tag} for each line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: Search,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Words,
    Conllu,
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
        let tagger = self.tagger(context)?;
        let worker = tagger.worker().with_options(self.search.options());
        let reader = context.open(self.file.as_deref())?;
        if is_conllu {
            return self.fill(context, worker, reader);
        }
        let named = self.file.as_ref().and_then(CorpusFormat::of_extension);
        if self.format.is_none() && named == Some(CorpusFormat::Columns) {
            return Err(usage_error(LOOKS_LIKE_COLUMNS));
        }
        let tagger = &tagger;
        let refusal = &Once::new();
        lines::answer(reader, context.threads, Style::new(self.json), || {
            let mut worker = worker.clone();
            move |lines: &Lines, answers: &mut Answers| {
                if self.format.is_none() && looks_like_conllu(lines) {
                    refusal.call_once(|| refuse(LOOKS_LIKE_CONLLU));
                }
                if self.format.is_none() && looks_like_columns(lines, tagger) {
                    refusal.call_once(|| refuse(LOOKS_LIKE_COLUMNS));
                }
                answers.each(lines, |line, output| self.answer(&mut worker, line, output));
            }
        })
    }

    fn fill(&self, context: &Context, worker: TaggerWorker, reader: Reader) -> Result<Outcome> {
        let filler = self.column.into_iter().fold(ConlluFiller::new(worker), ConlluFiller::column);
        let filler = if self.confidence { filler.with_confidence() } else { filler };
        sentences::fill(reader, context.threads, &filler).map_err(|error| {
            match (error.kind(), error.setting()) {
                (ErrorKind::InvalidOption, None) => usage_error(format!("--confidence: {error}")),
                (ErrorKind::InvalidOption, _) => usage_error(format!("{error}{}", hint(&error))),
                _ => error.into(),
            }
        })
    }

    fn tagger(&self, context: &Context) -> Result<Tagger> {
        let model = &self.model;
        let inner = match context.kind(model)? {
            ModelKind::Segmenter => context.load::<Segmenter>(model)?.tagger().cloned(),
            ModelKind::Model if context.load::<Segmenter>(model).is_ok() => None,
            _ => return Ok(Tagger::clone(&*context.load(model)?)),
        };
        inner.ok_or_else(|| {
            anyhow::anyhow!(
                "{model} is a segmenter with no tagger inside, so it cannot tag words that are \
                 already cut: give the text to `hmmkit cut -m {model}`"
            )
        })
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

    fn answer(&self, worker: &mut TaggerWorker, line: &str, output: &mut impl Write) -> Result<()> {
        let tagged = line.split_whitespace().zip(tag_words(
            worker,
            line.split_whitespace(),
            self.confidence,
        )?);
        if !self.json {
            return write_spaced(output, tagged, |output, (word, (tag, p))| {
                write_word(output, word, Some(tag), p)
            });
        }
        let tokens = tagged.map(|(text, (tag, confidence))| {
            let start = text.as_ptr().addr() - line.as_ptr().addr();
            json::Token {
                text,
                start,
                end: start + text.len(),
                tag: Some(tag),
                confidence,
                words: Vec::new(),
            }
        });
        json::write(output, &json::array(tokens))
    }
}

fn tag_words<'t, 'w>(
    worker: &mut TaggerWorker<'t>,
    words: impl Iterator<Item = &'w str>,
    with_confidence: bool,
) -> hmmkit::Result<Vec<(&'t str, Option<f64>)>> {
    Ok(match with_confidence {
        true => {
            worker.tag_with_confidence(words)?.into_iter().map(|(tag, p)| (tag, Some(p))).collect()
        }
        false => worker.tag(words)?.into_iter().map(|tag| (tag, None)).collect(),
    })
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
