//! `hmmkit train`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use hmmkit::text::{CorpusReader, Segmenter, Tagger};

use super::corpus::CorpusOptions;
use crate::context::Context;
use crate::report::note;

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
    #[command(flatten)]
    corpus: CorpusOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Tagger,
    Segmenter,
}

impl Train {
    pub fn run(&self, context: &Context) -> Result<()> {
        let output = context.output(&self.output)?;
        context.will_read(&self.files)?;
        let mut corpus = Vec::new();
        for file in &self.files {
            corpus.extend(match self.kind {
                Kind::Tagger => self.corpus.read(context, file, CorpusReader::tagged())?,
                Kind::Segmenter => self.corpus.read(context, file, CorpusReader::words())?,
            });
        }
        match self.kind {
            Kind::Tagger => output.save(&Tagger::train(&corpus)?)?,
            Kind::Segmenter => output.save(&Segmenter::train(&corpus)?)?,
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
