//! `hmmkit cut`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use hmmkit::format::Lines;
use hmmkit::text::{ConlluWriter, Segmenter, Token};

use crate::args::usage_error;
use crate::context::{Context, is_model_path};
use crate::json;
use crate::options::search::Search;
use crate::options::words::WordLists;
use crate::pipeline::lines::{self, Answers, Style};
use crate::plain::{write_spaced, write_word};
use crate::report::{Outcome, note};

/// Cut text into words, with tags if the model has them
#[derive(Args)]
#[command(after_help = "Example:\n  echo 小明硕士毕业于中国科学院 | hmmkit cut -m jieba-tagged")]
pub struct Cut {
    /// The text [default: standard input]
    file: Option<PathBuf>,
    /// A segmenter or a B/M/E/S model: a name, or a path that ends in .ron
    #[arg(short, long, default_value = "jieba")]
    model: String,
    #[command(flatten)]
    words: WordLists,
    /// Also print the listed words and the runs of letters and digits inside each word, for a search index
    #[arg(long = "search", conflicts_with_all = ["confidence", "conllu"])]
    for_search: bool,
    /// Print every listed word in the text, as jieba's full mode does
    #[arg(long, conflicts_with_all = ["confidence", "conllu", "for_search"])]
    all: bool,
    /// Give the very tokens of jieba 0.42.1, with its white space and without folding
    #[arg(long, conflicts_with = "conllu")]
    like_jieba: bool,
    /// Use the model's dictionary alone, and leave unknown characters single
    #[arg(long)]
    no_hmm: bool,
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
        let segmenter = &self.segmenter(context)?;
        let (has_tags, conllu) = (segmenter.has_tags(), ConlluWriter::new(segmenter));
        let style = if self.conllu { Style::Blocks } else { Style::new(self.json) };
        let reader = context.open(self.file.as_deref())?;
        lines::answer(reader, context.threads, style, || {
            let mut worker = segmenter.worker().with_options(self.search.options());
            move |lines: &Lines, answers: &mut Answers| {
                let mut tokens = Vec::new();
                answers.each_numbered(lines, |number, line, output| {
                    let conllu = self.conllu.then_some((conllu, number));
                    if self.confidence {
                        let tokens = worker.cut_with_confidence(line)?;
                        return self.write(
                            output,
                            has_tags,
                            conllu,
                            tokens.iter().map(|&(token, p)| (token, Some(p))),
                        );
                    }
                    if self.for_search {
                        tokens = worker.cut_for_search(line);
                    } else if self.all {
                        tokens = worker.cut_all(line);
                    } else {
                        tokens.clear();
                        worker.cut_each(line, |token| tokens.push(token));
                    }
                    self.write(output, has_tags, conllu, tokens.iter().map(|&token| (token, None)))
                });
            }
        })
    }

    fn segmenter(&self, context: &Context) -> Result<Segmenter> {
        let loaded = context.load(&self.model).map_err(|error| self.point_to_import(error))?;
        let mut segmenter = Segmenter::clone(&loaded);
        let has_dictionary = segmenter.dictionary_len().is_some();
        let flags =
            [(self.no_hmm, "--no-hmm"), (self.all, "--all"), (self.like_jieba, "--like-jieba")];
        if let Some((_, flag)) = flags.iter().find(|flag| flag.0 && !has_dictionary) {
            return Err(usage_error(format!(
                "{flag} needs a model with a dictionary, such as jieba"
            )));
        }
        if self.like_jieba {
            segmenter = segmenter.like_jieba()?;
        }
        for (file, words) in self.words.read(context)? {
            segmenter = segmenter.with_words(&words)?;
            match words.removals() {
                0 => {}
                1 => note(format_args!(
                    "{}: 1 row has frequency 0, and takes its word away",
                    file.display()
                )),
                rows => note(format_args!(
                    "{}: {rows} rows have frequency 0, and take their words away",
                    file.display()
                )),
            }
        }
        Ok(if self.no_hmm { segmenter.without_hmm()? } else { segmenter })
    }

    /// A file that is given as a model, and is not named like one, is most likely a dictionary.
    fn point_to_import(&self, error: anyhow::Error) -> anyhow::Error {
        let file = &self.model;
        if is_model_path(file) || !Path::new(file).is_file() {
            return error;
        }
        anyhow::anyhow!(
            "{file} is not a model, whose file ends in .ron. If it is a dictionary, make a model \
             with `hmmkit import words {file} -o OUT.ron`, or add it to one with --words"
        )
    }

    fn write<'t>(
        &self,
        output: &mut impl Write,
        has_tags: bool,
        conllu: Option<(ConlluWriter, usize)>,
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
