//! `hmmkit cut`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use hmmkit::format::Lines;
use hmmkit::text::{Segmenter, Text, Token, UserWords};

use super::cut_conllu::SentenceWriter;
use super::search::Search;
use crate::context::Context;
use crate::json;
use crate::lines::{self, Answers, Style, write_spaced, write_word};
use crate::report::Outcome;

/// Cut text into words, with tags if the model has them
#[derive(Args)]
#[command(after_help = "Example:\n  echo 王龘今天去北京大学 | hmmkit cut -m jieba-pos")]
pub struct Cut {
    /// The text [default: standard input]
    file: Option<PathBuf>,
    /// A segmenter or a B/M/E/S model: a name, or a path that ends in .ron
    #[arg(short, long, default_value = "jieba-seg")]
    model: String,
    /// Words to keep whole, as `word [frequency] [tag]` on each line
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Add each word's posterior probability
    #[arg(long)]
    confidence: bool,
    /// Print an array of {text, start, end, tag} for each line
    #[arg(long)]
    json: bool,
    /// Print a sentence of CoNLL-U for each line that is not blank
    #[arg(long, conflicts_with = "json")]
    conllu: bool,
    #[command(flatten)]
    search: Search,
}

impl Cut {
    pub fn run(&self, context: &Context) -> Result<Outcome> {
        let segmenter = context.load::<Segmenter>(&self.model)?;
        let words = match &self.words {
            Some(file) => Some(UserWords::read(context.open(Some(file))?)?),
            None => None,
        };
        let (words, segmenter) = (words.as_ref(), &*segmenter);
        let (has_tags, conllu) = (segmenter.has_tags(), SentenceWriter::new(segmenter));
        let style = if self.conllu { Style::Blocks } else { Style::new(self.json) };
        let reader = context.open(self.file.as_deref())?;
        lines::answer(reader, context.threads, style, || {
            let mut worker = segmenter.worker().with_options(self.search.options());
            move |lines: &Lines, answers: &mut Answers| {
                let mut tokens = Vec::new();
                answers.each_numbered(lines, |number, line, output| {
                    let conllu = self.conllu.then_some((conllu, number));
                    let text = words.map_or(Text::new(line), |words| words.mark(line));
                    if self.confidence {
                        let tokens = worker.cut_with_confidence(text)?;
                        return self.write(
                            output,
                            has_tags,
                            conllu,
                            tokens.iter().map(|&(token, p)| (token, Some(p))),
                        );
                    }
                    tokens.clear();
                    worker.cut_each(text, |token| tokens.push(token));
                    self.write(output, has_tags, conllu, tokens.iter().map(|&token| (token, None)))
                });
            }
        })
    }

    fn write<'t>(
        &self,
        output: &mut impl Write,
        has_tags: bool,
        conllu: Option<(SentenceWriter, usize)>,
        tokens: impl Iterator<Item = (Token<'t, 't>, Option<f64>)> + Clone,
    ) -> Result<()> {
        if let Some((writer, number)) = conllu {
            return Ok(writer.write(output, number, tokens)?);
        }
        if self.json {
            let fields = |(token, confidence): (Token<'t, 't>, _)| json::Token {
                text: token.text(),
                start: token.start(),
                end: token.end(),
                tag: token.tag(),
                confidence,
                words: token
                    .words()
                    .filter(|_| token.is_multiword())
                    .map(|(text, tag)| json::Word { text, tag })
                    .collect(),
            };
            return json::write(output, &json::array(tokens.map(fields)));
        }
        write_spaced(output, tokens, |output, (token, confidence)| {
            write_word(output, token.text(), token.tag().filter(|_| has_tags), confidence)
        })
    }
}
