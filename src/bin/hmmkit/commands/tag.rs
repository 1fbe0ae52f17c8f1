//! `hmmkit tag`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use hmmkit::format::Lines;
use hmmkit::text::{CorpusFormat, Tagger, TaggerWorker};

use super::corpus::ColumnArg;
use super::search::{Search, with_search};
use crate::args::usage_error;
use crate::conllu::Filler;
use crate::context::Context;
use crate::lines::{self, Answers, Style, write_spaced, write_word};
use crate::{Outcome, json};

/// Tag words that are separated by white space, or fill the tag column of a CoNLL-U file
#[derive(Args)]
#[command(after_help = "Example:\n  echo 'The dog barks .' | hmmkit tag -m english.ron")]
pub struct Tag {
    /// The text [default: standard input]
    file: Option<PathBuf>,
    /// A tagger: a name, or a path that ends in .ron
    #[arg(short, long)]
    model: String,
    /// How the input is written [default: conllu for a .conllu file, otherwise words]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// The CoNLL-U column to fill [default: the one that the tagger was trained on]
    #[arg(long, value_enum)]
    column: Option<ColumnArg>,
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
        let by_name = matches!(
            self.file.as_ref().and_then(CorpusFormat::of_extension),
            Some(CorpusFormat::Conllu(_))
        );
        let is_conllu = self.format.map_or(by_name, |format| format == Format::Conllu);
        if is_conllu && self.json {
            return Err(usage_error(
                "--json does not apply to CoNLL-U, which is answered in CoNLL-U",
            ));
        }
        let tagger = context.load::<Tagger>(&self.model)?;
        let worker = with_search!(tagger.worker(), self.search);
        let reader = context.open(self.file.as_deref())?;
        if is_conllu {
            super::start_thread_pool(context)?;
            let column = self.column.map_or(tagger.column(), Into::into);
            return Filler { worker, column, with_confidence: self.confidence }.run(reader);
        }
        lines::answer(reader, context.threads, Style::new(self.json), || {
            let mut worker = worker.clone();
            move |lines: &Lines, answers: &mut Answers| {
                answers.each(lines, |line, output| self.answer(&mut worker, line, output));
            }
        })
    }

    fn answer(&self, worker: &mut TaggerWorker, line: &str, output: &mut Vec<u8>) -> Result<()> {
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
            json::Token { text, start, end: start + text.len(), tag: Some(tag), confidence }
        });
        json::write(output, &tokens.collect::<Vec<_>>())
    }
}

pub fn tag_words<'t, 'w>(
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
