//! `hmmkit tag`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Once;

use anyhow::Result;
use clap::{Args, ValueEnum};
use hmmkit::format::Lines;
use hmmkit::text::{ConlluParser, CorpusColumn, CorpusFormat, Tagger, TaggerWorker};

use super::search::Search;
use crate::args::usage_error;
use crate::conllu::Filler;
use crate::context::{Context, start_thread_pool};
use crate::json;
use crate::lines::{self, Answers, Style, write_spaced, write_word};
use crate::report::Outcome;
use crate::tagging::tag_words;

/// Tag words that are separated by white space, or fill the tag column of a CoNLL-U file
#[derive(Args)]
#[command(after_help = "Example:\n  echo 'The dog barks .' | hmmkit tag -m english.ron")]
pub struct Tag {
    /// The text [default: standard input]
    file: Option<PathBuf>,
    /// A tagger: a name, or a path that ends in .ron
    #[arg(short, long)]
    model: String,
    /// How the input is written [default: conllu for a file that is named or starts so, otherwise words]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The CoNLL-U column to fill: upos, xpos, or a number counted from 1 [default: the tagger's
    /// own, which is xpos unless its tags are universal ones]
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
        let tagger = context.load::<Tagger>(&self.model)?;
        let worker = tagger.worker().with_options(self.search.options());
        let reader = context.open(self.file.as_deref())?;
        if is_conllu {
            start_thread_pool(context)?;
            let column = self.column.unwrap_or(tagger.column().into());
            return Filler { worker, column, with_confidence: self.confidence }.run(reader);
        }
        let refusal = &Once::new();
        lines::answer(reader, context.threads, Style::new(self.json), || {
            let mut worker = worker.clone();
            move |lines: &Lines, answers: &mut Answers| {
                if self.format.is_none() && looks_like_conllu(lines) {
                    refusal.call_once(|| refuse_conllu());
                }
                answers.each(lines, |line, output| self.answer(&mut worker, line, output));
            }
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

/// Exits at once, because another thread may be waiting for input that never comes.
fn refuse_conllu() -> ! {
    let cause = "this looks like CoNLL-U: give --format conllu, or --format words if it is not\n";
    clap::Error::raw(clap::error::ErrorKind::ValueValidation, cause).exit()
}

fn looks_like_conllu(lines: &Lines) -> bool {
    ConlluParser::recognizes(lines.iter().filter_map(|(_, line)| line.ok()))
}
