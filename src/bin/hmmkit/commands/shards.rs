//! `hmmkit count`, `merge` and `update`: one update of Baum-Welch, a shard at a time.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use hmmkit::{Counts, Load};

use crate::context::{Context, TextModel};
use crate::options::{SequenceFile, Splitting, UpdateRules};

type TextCounts = Counts<String, String>;

/// Write the counts that a model expects of a shard: the first half of a Baum-Welch update
#[derive(Args)]
#[command(after_help = "Example:\n  hmmkit count -m weather shard-1.txt -o counts-1.ron")]
pub struct Count {
    /// One sequence a line, or - for standard input
    file: PathBuf,
    /// A name, or a path that ends in .ron
    #[arg(short, long)]
    model: String,
    /// Where to write the counts
    #[arg(short, long, value_name = "COUNTS.ron")]
    output: PathBuf,
    #[command(flatten)]
    splitting: Splitting,
}

/// Add up the counts of several shards
#[derive(Args)]
#[command(after_help = "Example:\n  hmmkit merge -m weather counts-1.ron counts-2.ron -o sum.ron")]
pub struct Merge {
    #[command(flatten)]
    shards: Shards,
    /// Where to write the sum
    #[arg(short, long, value_name = "COUNTS.ron")]
    output: PathBuf,
}

/// Make a new model from counts: the second half of a Baum-Welch update
#[derive(Args)]
#[command(
    after_help = "Example:\n  hmmkit update -m weather counts-1.ron counts-2.ron -o next.ron"
)]
pub struct Update {
    #[command(flatten)]
    shards: Shards,
    /// Where to write the new model
    #[arg(short, long, value_name = "OUT.ron")]
    output: PathBuf,
    #[command(flatten)]
    rules: UpdateRules,
}

#[derive(Args)]
struct Shards {
    /// Files that `hmmkit count` or `hmmkit merge` wrote
    #[arg(required = true, value_name = "COUNTS.ron")]
    files: Vec<PathBuf>,
    /// The model that they were counted with: a name, or a path that ends in .ron
    #[arg(short, long)]
    model: String,
}

impl Count {
    pub fn run(&self, context: &Context) -> Result<()> {
        let output = context.output(&self.output)?;
        let model = context.load::<TextModel>(&self.model)?;
        let corpus = SequenceFile::read(context, &self.file)?;
        self.splitting.check_against(&model, corpus.lines());
        context.start_thread_pool()?;
        let sequences = corpus.lines().map(|line| self.splitting.split(line, Some(&model)));
        let counts = model.expected_counts(sequences).map_err(|error| corpus.locate(error))?;
        output.save(&counts.with_shard_name(shard_name(&self.file)))
    }
}

impl Merge {
    pub fn run(&self, context: &Context) -> Result<()> {
        let output = context.output(&self.output)?;
        let model = context.load::<TextModel>(&self.shards.model)?;
        output.save(&self.shards.merged(context, &model)?)
    }
}

impl Update {
    pub fn run(&self, context: &Context) -> Result<()> {
        let (options, output) = (self.rules.options()?, context.output(&self.output)?);
        let model = context.load_to_replace::<TextModel>(&self.shards.model)?;
        let counts = self.shards.merged(context, &model)?;
        let has_sequences = counts.states().any(|state| counts.start(state) > 0.0);
        ensure!(has_sequences, "there is nothing to train on: no sequence has a symbol");
        output.save(&model.update(&counts, &options)?)
    }
}

impl Shards {
    fn merged(&self, context: &Context, model: &TextModel) -> Result<TextCounts> {
        context.will_read(&self.files)?;
        let mut sum = TextCounts::new();
        let mut seen = HashSet::new();
        let mut unmarked = Vec::new();
        let mut parts = 0;
        for file in &self.files {
            let counts = TextCounts::load(file)?;
            let log_prob = counts.likelihood().finite_log_prob();
            parts += usize::from(log_prob != 0.0);
            // Counts overlap themselves only if they name a shard.
            if !counts.overlap(&counts) {
                unmarked.push((file, log_prob));
            }
            // Counts that name no shard are known by their own file.
            let counts = counts.with_shard_name(shard_name(file));
            ensure!(
                seen.insert(file.canonicalize().unwrap_or(file.clone())),
                "{} is given twice",
                file.display()
            );
            ensure!(
                counts.belong_to(model),
                "{}: these counts belong to another model than {}",
                file.display(),
                self.model
            );
            ensure!(
                !sum.overlap(&counts),
                "{}: a shard would be counted twice, as an earlier file holds it too; \
                 give a sum or its parts, not both",
                file.display()
            );
            sum.merge(&counts);
        }
        // A sum that does not list its parts shows by holding half of all the log likelihood.
        let total = sum.likelihood().finite_log_prob();
        for (file, log_prob) in unmarked {
            ensure!(
                parts < 3 || (2.0 * log_prob - total).abs() >= 1e-12 * total.abs(),
                "{} is the sum of the other files, so each would be counted twice; \
                 give a sum or its parts, not both",
                file.display()
            );
        }
        Ok(sum)
    }
}

/// A file is known by its full path. What comes through a pipe is a new shard each time.
fn shard_name(file: &Path) -> Vec<u8> {
    match file.canonicalize() {
        Ok(path) if file != Path::new("-") && path.is_file() => {
            path.into_os_string().into_encoded_bytes()
        }
        _ => RandomState::new().hash_one(file).to_le_bytes().into(),
    }
}
