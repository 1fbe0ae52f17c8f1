//! The command line, and the options that several commands share.

use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser};
use hmmkit::format::Encoding;

use crate::commands::Command;

const MAX_THREADS: u64 = 1024;

/// Hidden Markov models keyed by labels: cut, tag, decode and train.
#[derive(Parser)]
#[command(
    name = "hmmkit",
    version,
    after_help = "Example:\n  echo 王龘今天去北京大学 | hmmkit cut -m jieba-pos"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub options: GlobalOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct GlobalOptions {
    /// A folder of NAME.ron models, searched before those in HMMKIT_MODEL_PATH [repeatable]
    #[arg(long, global = true, value_name = "DIR")]
    pub model_dir: Vec<PathBuf>,
    /// The encoding of input, corpora, word lists and imported text, such as gbk
    #[arg(long, global = true, value_name = "LABEL", default_value = "utf-8")]
    pub encoding: Encoding,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_THREADS))]
    pub threads: Option<u64>,
}

/// An error that exits with status 2, as clap's own do.
pub fn usage_error(message: impl std::fmt::Display) -> anyhow::Error {
    Cli::command().error(clap::error::ErrorKind::ValueValidation, message).into()
}

/// Parses a number that is finite and not negative.
pub fn amount(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|amount| (0.0..f64::INFINITY).contains(amount))
        .ok_or("give a number that is 0 or more")
}
