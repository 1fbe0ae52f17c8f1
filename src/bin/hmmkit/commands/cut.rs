//! `hmmkit cut`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use hmmkit::format::Lines;
use hmmkit::text::{ConlluWriter, Segmenter, SegmenterWorker, Text, Token};

use crate::args::usage_error;
use crate::context::{Context, is_model_path};
use crate::entities;
use crate::options::search::Search;
use crate::options::words::WordLists;
use crate::pipeline::documents::{self, Passage};
use crate::pipeline::lines::{self, Answers, Style};
use crate::pipeline::ordered::Batch;
use crate::plain::push_spaced;
use crate::report::{Outcome, note};
use crate::tokens::{Origin, Part, TokenWriter};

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
    /// Take running text, and answer each sentence that is found in it, and not each line
    #[arg(long)]
    sentences: bool,
    /// Print the spans that the tags mark, each with its type and confidence
    #[arg(long, conflicts_with_all = ["conllu", "for_search", "all"])]
    entities: bool,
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
    /// Print an array of {text, start, end, tag} for each line, with any lemma, xpos and feats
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
        if self.entities {
            entities::check(segmenter.tagger())?;
        }
        let (style, writer) = match (self.conllu, self.json) {
            (true, _) => (Style::Blocks, TokenWriter::Conllu(ConlluWriter::new(segmenter)?)),
            // The words inside words are no sentence to analyse.
            (_, true) if self.for_search => (Style::Json, TokenWriter::Json(None)),
            (_, true) => (Style::Json, TokenWriter::Json(segmenter.morphology()?)),
            _ => (Style::Text, TokenWriter::plain(segmenter)),
        };
        let reader = context.open(self.file.as_deref())?;
        let new_cutter = || Cutter {
            command: self,
            segmenter,
            worker: segmenter.worker().with_options(self.search.options()),
            writer,
        };
        if self.sentences {
            return documents::answer(reader, context.threads, style, segmenter, || {
                let mut cutter = new_cutter();
                move |passage: &Passage, bytes, number, output: &mut Batch| {
                    let origin = Origin {
                        number,
                        text: &passage.text,
                        offset: passage.offset,
                        is_running: true,
                    };
                    cutter.answer(
                        Text::running(&passage.text, bytes)?,
                        origin,
                        &mut Vec::new(),
                        output,
                    )
                }
            });
        }
        lines::answer(reader, context.threads, style, || {
            let mut cutter = new_cutter();
            move |lines: &Lines, answers: &mut Answers| {
                let mut tokens = Vec::new();
                answers.each_numbered(lines, |number, text, output| {
                    cutter.answer(
                        text.into(),
                        Origin { number, text, offset: 0, is_running: false },
                        &mut tokens,
                        output,
                    )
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
}

/// What each thread cuts with.
struct Cutter<'s> {
    command: &'s Cut,
    segmenter: &'s Segmenter,
    worker: SegmenterWorker<'s>,
    writer: TokenWriter<'s>,
}

impl<'s> Cutter<'s> {
    /// `tokens` is a buffer.
    #[inline]
    fn answer<'t>(
        &mut self,
        text: Text<'t, 's>,
        origin: Origin<'t>,
        tokens: &mut Vec<Token<'t, 's>>,
        output: &mut Batch,
    ) -> Result<()> {
        let Self { command, segmenter, worker, writer } = self;
        if command.entities {
            check_one_sentence(worker, text.clone(), origin)?;
            return entities::write(
                output,
                &segmenter.entities(text)?,
                origin.text,
                origin.offset,
                command.json,
            );
        }
        if command.conllu {
            check_one_sentence(worker, text.clone(), origin)?;
        }
        if command.confidence {
            let tokens = worker.cut_with_confidence(text)?;
            let tokens = tokens.iter().map(|&(token, p)| (token, Some(p)));
            return writer.write(output, origin, Part::WHOLE, tokens);
        }
        let mut write = |tokens: &[Token<'t, 's>], part: Part| {
            if writer.writes_words_alone() && !origin.is_running {
                let buffer = output.buffer();
                buffer.extend((!part.is_first).then_some(b' '));
                push_spaced(buffer, origin.text, tokens.iter().map(Token::range));
                return Ok(());
            }
            writer.write(output, origin, part, tokens.iter().map(|&token| (token, None)))
        };
        let (mut is_first, mut outcome) = (true, Ok(()));
        tokens.clear();
        let mut push = |token| {
            if tokens.len() == MAX_SENTENCE_TOKENS {
                let part = Part { is_first: std::mem::take(&mut is_first), is_last: false };
                outcome = std::mem::replace(&mut outcome, Ok(())).and(write(tokens, part));
                tokens.clear();
            }
            tokens.push(token);
        };
        if command.for_search {
            worker.cut_for_search_each(text, &mut push);
        } else if command.all {
            worker.cut_all_each(text, &mut push);
        } else {
            worker.cut_each(text, &mut push);
        }
        outcome.and(write(tokens, Part { is_first, is_last: true }))
    }
}

/// The most tokens that are held at one time. A longer line is written in parts.
const MAX_SENTENCE_TOKENS: usize = 500_000;

/// CoNLL-U and entities need a whole sentence at once.
fn check_one_sentence<'s>(
    worker: &mut SegmenterWorker<'s>,
    text: Text<'_, 's>,
    origin: Origin,
) -> Result<()> {
    let mut tokens = 0;
    if !origin.is_running && origin.text.len() > MAX_SENTENCE_TOKENS {
        worker.cut_each(text, |_| tokens += 1);
    }
    anyhow::ensure!(
        tokens <= MAX_SENTENCE_TOKENS,
        "the line is too long for one sentence: the limit is {MAX_SENTENCE_TOKENS} tokens. \
         Give --sentences for running text"
    );
    Ok(())
}
