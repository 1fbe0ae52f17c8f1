//! `hmmkit cut`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use hmmkit::format::Lines;
use hmmkit::text::{
    AnnotatedSentence, Annotator, ConlluWriter, Input, Segmenter, SegmenterWorker, Text, Token,
};

use crate::context::{Context, is_model_path};
use crate::json;
use crate::options::{Search, WordLists};
use crate::pipeline::documents::{self, Excerpt};
use crate::pipeline::lines::{self, Answers, Style};
use crate::pipeline::threads::Batch;
use crate::printer::{PlainStyle, Printer, json_token, push_spaced};
use crate::report::{Outcome, note, usage_error};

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
    /// Give exactly the tokens of jieba 0.42.1, with its white space and without folding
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
        let (style, printer) = match (self.conllu, self.json) {
            (true, _) => (Style::Blocks, Printer::Conllu(ConlluWriter::new(segmenter)?)),
            (_, json) if self.entities => (Style::new(json), Printer::for_entities(json)),
            (_, true) => (Style::Json, Printer::Json),
            _ => {
                let (has_tags, has_spaced_words) =
                    (segmenter.has_tags(), segmenter.has_spaced_words());
                let plain = PlainStyle { has_tags, has_spaced_words, is_running: self.sentences };
                (Style::Text, Printer::Plain(plain))
            }
        };
        let mut annotator = Annotator::new(segmenter).with_options(self.search.options());
        // Overlapping words are not a sentence, so they get no lemmas.
        let has_overlaps = self.for_search || self.all;
        if !has_overlaps {
            annotator = printer.configure(annotator, self.confidence)?;
        }
        let reader = context.open(self.file.as_deref())?;
        let new_cutter = || Cutter {
            command: self,
            worker: segmenter.worker().with_options(self.search.options()),
            annotator: annotator.clone(),
            printer,
        };
        if self.sentences {
            return documents::answer(reader, context.threads, style, &annotator, || {
                let mut cutter = new_cutter();
                move |sentence: &AnnotatedSentence,
                      number,
                      excerpt: &Excerpt,
                      output: &mut Batch| {
                    if !has_overlaps {
                        return printer.print(output, sentence, number, excerpt.offset);
                    }
                    let text = Text::running(&excerpt.text, sentence.range())?;
                    cutter.stream(text, &excerpt.text, excerpt.offset, &mut Vec::new(), output)
                }
            });
        }
        let needs_whole_line = self.conllu || self.entities || self.confidence;
        lines::answer(reader, context.threads, style, || {
            let mut cutter = new_cutter();
            move |lines: &Lines, answers: &mut Answers| {
                let mut tokens = Vec::new();
                answers.each(lines, |number, line, output| match needs_whole_line {
                    true => cutter.annotate(line, number, output),
                    false => cutter.stream(line.into(), line, 0, &mut tokens, output),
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
            if self.search.asks_to_count_floor() {
                return Err(usage_error("--like-jieba absorbs the floor: leave out --floor count"));
            }
            segmenter = segmenter.like_jieba()?;
        }
        for (file, words) in self.words.read(context)? {
            segmenter = segmenter.with_words(&words)?;
            let file = file.display();
            match words.removals() {
                0 => {}
                1 => note(format!("{file}: 1 row has frequency 0, and takes its word away")),
                n => note(format!("{file}: {n} rows have frequency 0, and take their words away")),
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

/// The most tokens that are held at one time. A longer line is written in parts.
const MAX_SENTENCE_TOKENS: usize = 500_000;

/// What each thread cuts with.
struct Cutter<'s> {
    command: &'s Cut,
    worker: SegmenterWorker<'s>,
    annotator: Annotator<'s>,
    printer: Printer<'s>,
}

impl<'s> Cutter<'s> {
    /// Prints `line` as one sentence, which is held whole.
    fn annotate(&mut self, line: &str, number: usize, output: &mut Batch) -> Result<()> {
        if (self.command.conllu || self.command.entities) && line.len() > MAX_SENTENCE_TOKENS {
            let mut tokens = 0;
            self.worker.cut_each(line, |_| tokens += 1);
            anyhow::ensure!(
                tokens <= MAX_SENTENCE_TOKENS,
                "the line is too long for one sentence: the limit is {MAX_SENTENCE_TOKENS} tokens. \
                 Give --sentences for running text"
            );
        }
        let mut sentences = self.annotator.annotate(Input::line(line));
        sentences.try_for_each(|sentence| self.printer.print(output, &sentence?, number, 0))
    }

    /// Prints the tokens of `text` as plain text or JSON, a bounded number at a time. Their offsets
    /// point into `source`, which starts at `offset` in the input. `tokens` is a buffer.
    #[inline]
    fn stream<'t>(
        &mut self,
        text: Text<'t, 's>,
        source: &'t str,
        offset: usize,
        tokens: &mut Vec<Token<'t, 's>>,
        output: &mut Batch,
    ) -> Result<()> {
        let Self { command, worker, annotator, printer } = self;
        let mut is_first = true;
        let mut print = |tokens: &[Token<'t, 's>]| -> Result<()> {
            let is_first = std::mem::take(&mut is_first);
            if let Printer::Plain(style) = *printer {
                let buffer = output.buffer();
                buffer.extend((!is_first).then_some(b' '));
                if style == PlainStyle::default() {
                    push_spaced(buffer, source, tokens.iter().map(Token::range));
                    return Ok(());
                }
                return style.print(output, tokens.iter().map(|&token| (token, None)));
            }
            for sentence in annotator.annotate(Input::tokens(source, tokens.iter().copied())) {
                let sentence = sentence?;
                output.write_all(if is_first { b"[" } else { b"," })?;
                for (at, token) in sentence.tokens().enumerate() {
                    output.write_all(if at > 0 { b"," } else { b"" })?;
                    json::write(output, &json_token(token, offset))?;
                }
            }
            Ok(())
        };
        let mut outcome = Ok(());
        tokens.clear();
        let mut flush = |tokens: &mut Vec<Token<'t, 's>>| {
            outcome = std::mem::replace(&mut outcome, Ok(())).and(print(tokens));
            tokens.clear();
        };
        let mut buffer = TokenBuffer { tokens, flush: &mut flush };
        if command.for_search {
            worker.cut_for_search_each(text, |token| buffer.push(token));
        } else if command.all {
            worker.cut_all_each(text, |token| buffer.push(token));
        } else {
            worker.cut_each(text, |token| buffer.push(token));
        }
        outcome.and(print(tokens))?;
        if command.json {
            output.write_all(b"]")?;
        }
        Ok(())
    }
}

/// Collects tokens, and has them printed whenever it is full.
struct TokenBuffer<'a, T> {
    tokens: &'a mut Vec<T>,
    /// It is a pointer so that `push` stays small enough to be inlined into the engines.
    flush: &'a mut dyn FnMut(&mut Vec<T>),
}

impl<T> TokenBuffer<'_, T> {
    #[inline]
    fn push(&mut self, token: T) {
        if self.tokens.len() == MAX_SENTENCE_TOKENS {
            (self.flush)(self.tokens);
        }
        self.tokens.push(token);
    }
}
