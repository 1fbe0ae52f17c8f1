//! Where a command's models and text come from, and where its files go.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result};
use clap::Args;
use hmmkit::format::{Encoding, TextReader, check_writable, write_file};
use hmmkit::text::AnyModel;
use hmmkit::{Load, ModelKind, ModelSource, Registry, Save};

use crate::ledger::{Ledger, Place};
use crate::report::{note, print, usage_error};

/// What the shared options make available to a command.
///
/// Every file is read and written through it, which is how no output lands on an input.
pub struct Context {
    registry: Registry,
    pub threads: usize,
    encoding: Option<Encoding>,
    ledger: RefCell<Ledger>,
}

pub type Reader = TextReader<Box<dyn Read + Send>>;

/// The command reads every model with strings for labels.
pub type TextModel = hmmkit::Model<String, String>;

impl Context {
    pub fn new(options: GlobalOptions) -> Self {
        if let Some(missing) = options.model_dir.iter().find(|dir| !dir.is_dir()) {
            note(format_args!("warning: --model-dir {} is not a folder", missing.display()));
        }
        let from_environment = std::env::var_os("HMMKIT_MODEL_PATH").unwrap_or_default();
        let registry = options.model_dir.into_iter().fold(Registry::new(), Registry::with_dir);
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Self {
            registry: registry.with_search_path(from_environment),
            threads: options.threads.map_or_else(cores, |threads| threads as usize),
            encoding: options.encoding,
            ledger: RefCell::new(Ledger::new()),
        }
    }

    /// The names that models can be loaded by.
    pub fn model_names(&self) -> Vec<String> {
        self.registry.names()
    }

    /// Loads the file `model` if it ends in `.ron`, and otherwise the model of that name.
    pub fn load<T: Load + Send + Sync + 'static>(&self, model: &str) -> Result<Arc<T>> {
        self.will_read(self.model_file(model))?;
        self.load_to_replace(model)
    }

    /// Loads a model that the command's output may replace.
    pub fn load_to_replace<T: Load + Send + Sync + 'static>(&self, model: &str) -> Result<Arc<T>> {
        Ok(ModelSource::from(model).load(&self.registry)?)
    }

    /// [`load`](Self::load), for a model of any kind.
    pub fn load_any(&self, model: &str) -> Result<AnyModel> {
        self.will_read(self.model_file(model))?;
        Ok(AnyModel::load(&self.registry, model)?)
    }

    /// The kind of model that [`load`](Self::load) would find.
    pub fn kind(&self, model: &str) -> Result<ModelKind> {
        Ok(ModelSource::from(model).kind(&self.registry)?)
    }

    fn model_file(&self, model: &str) -> Option<PathBuf> {
        ModelSource::from(model).file(&self.registry)
    }

    /// Opens `file`, or standard input if there is none or it is `-`.
    pub fn open(&self, file: Option<&Path>) -> Result<Reader> {
        let place = file.map_or(Place::Stdin, |file| Place::named(file, Place::Stdin));
        self.ledger.borrow_mut().add_input(place.clone())?;
        let reader: Reader = match place {
            Place::Path(path) => {
                let file = File::open(&path).with_context(|| path.display().to_string())?;
                TextReader::new(Box::new(file) as _).named(path)
            }
            _ => TextReader::new(Box::new(io::stdin())),
        };
        Ok(reader.encoding(self.encoding.unwrap_or_default()))
    }

    /// For a command that opens no text, where `--encoding` would do nothing.
    pub fn refuse_encoding(&self) -> Result<()> {
        if self.encoding.is_some() {
            return Err(usage_error(
                "--encoding is for text that is read, and this command reads none",
            ));
        }
        Ok(())
    }

    /// Declares files that the library opens itself, or that are opened only after some work.
    pub fn will_read(&self, files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Result<()> {
        let mut ledger = self.ledger.borrow_mut();
        files.into_iter().try_for_each(|file| ledger.add_input(Place::Path(file.into())))
    }

    /// Checks that `file` can be written and is no input. `-` is standard output. Call it first.
    pub fn output(&self, file: &Path) -> Result<Output> {
        let place = Place::named(file, Place::Stdout);
        self.ledger.borrow_mut().add_output(place.clone())?;
        if let Place::Path(path) = &place {
            check_writable(path)?;
        }
        Ok(Output(place))
    }

    /// Sizes the pool that the library's parallel calls run on.
    pub fn start_thread_pool(&self) -> Result<()> {
        Ok(rayon::ThreadPoolBuilder::new().num_threads(self.threads).build_global()?)
    }
}

/// A place that [`Context::output`] has found safe to write to.
pub struct Output(Place);

impl Output {
    pub fn write(&self, text: &str) -> Result<()> {
        match &self.0 {
            Place::Path(path) => Ok(write_file(path, text)?),
            _ => print(text),
        }
    }

    pub fn save(&self, model: &impl Save) -> Result<()> {
        self.write(&model.to_ron()?)?;
        if let Place::Path(path) = &self.0
            && path.is_file()
            && !path.starts_with("/dev")
            && !is_model_path(&path.to_string_lossy())
        {
            note("warning: -m finds a file only if its name ends in .ron");
        }
        Ok(())
    }
}

pub fn is_model_path(model: &str) -> bool {
    matches!(model.into(), ModelSource::Path(_))
}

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
