//! The options that several commands share.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use hmmkit::Scale;
use hmmkit::format::Encoding;

const MAX_THREADS: u64 = 1024;

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct GlobalOptions {
    /// A folder of NAME.ron models, searched before those in HMMKIT_MODEL_PATH [repeatable]
    #[arg(long, global = true, value_name = "DIR")]
    pub model_dir: Vec<PathBuf>,
    /// The encoding of input, corpora and imported text, such as gbk [default: utf-8]
    #[arg(long, global = true, value_name = "LABEL")]
    pub encoding: Option<Encoding>,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_THREADS))]
    pub threads: Option<u64>,
}

/// An error that exits with status 2, as clap's own do.
pub fn usage_error(message: impl std::fmt::Display) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::ValueValidation, message).into()
}

/// Parses a number that is finite and not negative.
pub fn amount(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|amount| (0.0..f64::INFINITY).contains(amount))
        .ok_or("give a number that is 0 or more")
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum ScaleArg {
    #[default]
    Probability,
    Log,
}

impl From<ScaleArg> for Scale {
    fn from(scale: ScaleArg) -> Self {
        match scale {
            ScaleArg::Probability => Scale::Probability,
            ScaleArg::Log => Scale::Log,
        }
    }
}
