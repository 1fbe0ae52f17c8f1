//! `hmmkit train`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use hmmkit::text::{CorpusReader, Trainer};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::context::Context;
use crate::options::{CorpusOptions, WordLists};
use crate::report::{note, usage_error};

/// The bar moves in so many steps.
const STEPS: u64 = 1000;

/// Train a tagger or a segmenter from labelled text
#[derive(Args)]
#[command(after_help = "Example:\n  hmmkit train tagger en_ewt-train.conllu -o english.ron")]
pub struct Train {
    /// What to train
    #[arg(value_enum)]
    kind: Kind,
    /// The corpus, in one file or several
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where to write the result
    #[arg(short, long, value_name = "OUT.ron")]
    output: PathBuf,
    /// Give the segmenter's tokens the corpus's tags, and learn its sentences, multiword tokens, lemmas and features
    #[arg(long)]
    tags: bool,
    #[command(flatten)]
    words: WordLists,
    #[command(flatten)]
    corpus: CorpusOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Tagger,
    Segmenter,
}

impl Train {
    pub fn run(&self, context: &Context) -> Result<()> {
        if self.kind == Kind::Tagger && self.tags {
            return Err(usage_error("--tags is for a segmenter: a tagger always learns tags"));
        }
        if self.kind == Kind::Tagger && !self.words.is_empty() {
            return Err(usage_error("--words is for a segmenter: a tagger is given its words"));
        }
        let output = context.output(&self.output)?;
        context.will_read(&self.files)?;
        let lists = self.words.read(context)?;
        let trainer = Trainer::new().words(lists.iter().flat_map(|(_, words)| words.iter()));
        let mut corpus = Vec::new();
        for file in &self.files {
            let reader = match self.kind {
                Kind::Tagger => CorpusReader::tagged(),
                Kind::Segmenter if self.tags => CorpusReader::tagged_words(),
                Kind::Segmenter => CorpusReader::words(),
            };
            corpus.extend(self.corpus.read(context, file, reader)?);
        }
        // It draws only at a terminal, and clears itself when the trainer is dropped.
        let bar = ProgressBar::new(STEPS)
            .with_style(ProgressStyle::with_template("training {bar:30} {percent}%  {elapsed}")?)
            .with_finish(ProgressFinish::AndClear);
        let trainer = trainer.progress(move |done| bar.set_position((done * STEPS as f64) as u64));
        match self.kind {
            Kind::Tagger => output.save(&trainer.tagger(&corpus)?)?,
            Kind::Segmenter if self.tags => output.save(&trainer.segmenter_with_tags(&corpus)?)?,
            Kind::Segmenter => output.save(&trainer.segmenter(&corpus)?)?,
        }
        let words: usize = corpus.iter().map(|sentence| sentence.words().len()).sum();
        note(format_args!(
            "trained on {} sentences, {words} words; wrote {}",
            corpus.len(),
            self.output.display()
        ));
        Ok(())
    }
}
