//! `hmmkit keywords`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use hmmkit::format::Lines;
use hmmkit::text::{Idf, Keywords as Extractor, Segmenter};
use serde::Serialize;

use crate::context::Context;
use crate::json;
use crate::options::WordLists;
use crate::pipeline::lines::{self, Answers, Style};
use crate::printer::{write_spaced, write_word};
use crate::report::Outcome;

/// Print the keywords of each line, best first, as `word:weight`
#[derive(Args)]
#[command(after_help = "Example:\n  hmmkit keywords news.txt --top 5 --textrank")]
pub struct Keywords {
    /// A document a line [default: standard input]
    file: Option<PathBuf>,
    /// How many keywords to print for a document
    #[arg(long, value_name = "N", default_value = "20")]
    top: std::num::NonZeroUsize,
    /// Rank nouns and verbs by TextRank, and not all words by TF-IDF
    #[arg(long)]
    textrank: bool,
    /// A segmenter [default: jieba, or jieba-tagged if tags are needed]
    #[arg(short, long)]
    model: Option<String>,
    #[command(flatten)]
    words: WordLists,
    /// Give jieba's own words and weights
    #[arg(long)]
    like_jieba: bool,
    /// A table of IDF in place of jieba's, as `word value` on each line
    #[arg(long, value_name = "FILE", conflicts_with = "textrank")]
    idf: Option<PathBuf>,
    /// Words that are never keywords, one a line
    #[arg(long, value_name = "FILE")]
    stop_words: Option<PathBuf>,
    /// Take only words with these tags
    #[arg(long, value_name = "TAG,...", value_delimiter = ',')]
    tags: Vec<String>,
    /// Print an array of {text, weight} for each line
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Fields<'t> {
    text: &'t str,
    weight: f64,
}

impl Keywords {
    pub fn run(&self, context: &Context) -> Result<Outcome> {
        let extractor = &self.extractor(context)?;
        let reader = context.open(self.file.as_deref())?;
        lines::answer(reader, context.threads, Style::new(self.json), || {
            move |lines: &Lines, answers: &mut Answers| {
                answers.each(lines, |_, line, output| {
                    check_memory(line)?;
                    let keywords = extractor.extract(line, self.top.get());
                    let fields = keywords
                        .iter()
                        .map(|keyword| Fields { text: keyword.text(), weight: keyword.weight() });
                    if self.json {
                        return json::write(output, &json::array(fields));
                    }
                    write_spaced(output, fields, |output, Fields { text, weight }| {
                        write_word(output, text, None, Some(weight))
                    })
                });
            }
        })
    }

    fn extractor(&self, context: &Context) -> Result<Extractor> {
        let needs_tags = self.textrank || !self.tags.is_empty();
        let model =
            self.model.as_deref().unwrap_or(if needs_tags { "jieba-tagged" } else { "jieba" });
        let mut segmenter = Segmenter::clone(&*context.load(model)?);
        if self.like_jieba {
            segmenter = segmenter.like_jieba()?;
        }
        for (_, words) in self.words.read(context)? {
            segmenter = segmenter.with_words(&words)?;
        }
        let mut extractor = match &self.idf {
            _ if self.textrank => Extractor::text_rank(&segmenter)?,
            Some(file) => Extractor::tf_idf(&segmenter, Idf::read(context.open(Some(file))?)?),
            None => Extractor::tf_idf(&segmenter, Idf::jieba()),
        };
        if let Some(file) = &self.stop_words {
            extractor = extractor
                .with_stop_words(context.open(Some(file))?.read_to_string()?.split(['\n', '\r']));
        }
        Ok(if self.tags.is_empty() { extractor } else { extractor.with_tags(&self.tags)? })
    }
}

/// Refuses a long line if the process could not hold its table of words, since running out would abort.
fn check_memory(line: &str) -> Result<()> {
    /// The most that counting takes for a byte of text, which is when no word repeats.
    const BYTES_PER_BYTE: usize = 48;
    let bytes = BYTES_PER_BYTE * line.len();
    let mut block = Vec::<u8>::new();
    if line.len() > 1 << 20 && block.try_reserve_exact(bytes).is_err() {
        anyhow::bail!("not enough memory: this line may need {} MB", bytes / 1_000_000);
    }
    // An allocation that nothing uses would be optimised away.
    std::hint::black_box(block);
    Ok(())
}
