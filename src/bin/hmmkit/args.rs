//! The command line, and the options that several commands share.

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result};
use clap::{Args, CommandFactory, Parser};
use hmmkit::format::{Encoding, TextReader};
use hmmkit::{Load, Registry};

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
    model_dir: Vec<PathBuf>,
    /// The encoding of input, corpora, word lists and imported text, such as gbk
    #[arg(long, global = true, value_name = "LABEL", default_value = "utf-8")]
    encoding: Encoding,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_THREADS))]
    threads: Option<u64>,
}

/// What the shared options make available to a command.
pub struct Context {
    pub registry: Registry,
    pub threads: usize,
    encoding: Encoding,
}

pub type Reader = TextReader<Box<dyn Read + Send>>;

impl Context {
    pub fn new(options: GlobalOptions) -> Result<Self> {
        if let Some(missing) = options.model_dir.iter().find(|dir| !dir.is_dir()) {
            crate::note(format_args!("warning: --model-dir {} is not a folder", missing.display()));
        }
        let from_environment = std::env::var_os("HMMKIT_MODEL_PATH").unwrap_or_default();
        let dirs = options.model_dir.into_iter().chain(std::env::split_paths(&from_environment));
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Ok(Self {
            registry: dirs
                .filter(|dir| !dir.as_os_str().is_empty())
                .fold(Registry::new(), Registry::with_dir),
            threads: options.threads.map_or_else(cores, |threads| threads as usize),
            encoding: options.encoding,
        })
    }

    /// Loads the file `model` if it ends in `.ron`, and otherwise the model of that name.
    pub fn load<T: Load + Send + Sync + 'static>(&self, model: &str) -> hmmkit::Result<Arc<T>> {
        if model.to_ascii_lowercase().ends_with(".ron") {
            T::load(model).map(Arc::new)
        } else {
            self.registry.load(model)
        }
    }

    /// Opens `file`, or standard input if there is none or it is `-`.
    pub fn open(&self, file: Option<&Path>) -> Result<Reader> {
        let reader: Reader = match file.filter(|&file| file != Path::new("-")) {
            None => TextReader::new(Box::new(io::stdin())),
            Some(path) => {
                let file = File::open(path).with_context(|| path.display().to_string())?;
                TextReader::new(Box::new(file) as _).named(path)
            }
        };
        Ok(reader.encoding(self.encoding))
    }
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
