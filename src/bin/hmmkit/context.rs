//! Where a command's models and text come from, and where its files go.

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context as _, Result};
use hmmkit::format::{Encoding, TextReader, write_file};
use hmmkit::{Load, Registry, Save};

use crate::args::{GlobalOptions, usage_error};
use crate::report::{note, print};

/// As a file's name, standard input or output.
const STANDARD: &str = "-";

/// What the shared options make available to a command.
pub struct Context {
    pub registry: Registry,
    pub threads: usize,
    encoding: Encoding,
    /// The inputs so far, each by its one true name.
    opened: Mutex<Vec<PathBuf>>,
}

pub type Reader = TextReader<Box<dyn Read + Send>>;

impl Context {
    pub fn new(options: GlobalOptions) -> Result<Self> {
        if let Some(missing) = options.model_dir.iter().find(|dir| !dir.is_dir()) {
            note(format_args!("warning: --model-dir {} is not a folder", missing.display()));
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
            opened: Mutex::default(),
        })
    }

    /// Loads the file `model` if it ends in `.ron`, and otherwise the model of that name.
    pub fn load<T: Load + Send + Sync + 'static>(&self, model: &str) -> hmmkit::Result<Arc<T>> {
        if is_model_path(model) { T::load(model).map(Arc::new) } else { self.registry.load(model) }
    }

    /// Opens `file`, or standard input if there is none or it is `-`.
    pub fn open(&self, file: Option<&Path>) -> Result<Reader> {
        let reader: Reader = match file.filter(|&file| file != Path::new(STANDARD)) {
            None if lock(&self.opened).contains(&STANDARD.into()) => {
                return Err(usage_error("only one input can come from standard input"));
            }
            None => {
                lock(&self.opened).push(STANDARD.into());
                TextReader::new(Box::new(io::stdin()))
            }
            Some(path) => {
                let file = File::open(path).with_context(|| path.display().to_string())?;
                lock(&self.opened).extend(path.canonicalize().ok().filter(|path| path.is_file()));
                TextReader::new(Box::new(file) as _).named(path)
            }
        };
        Ok(reader.encoding(self.encoding))
    }

    /// Writes `file` whole, or standard output if it is `-`.
    pub fn write(&self, file: &Path, text: &str) -> Result<()> {
        if file == Path::new(STANDARD) {
            return print(text);
        }
        if file.canonicalize().is_ok_and(|file| lock(&self.opened).contains(&file)) {
            return Err(usage_error(format!(
                "{} is an input: give -o another name",
                file.display()
            )));
        }
        Ok(write_file(file, text)?)
    }

    pub fn save(&self, model: &impl Save, file: &Path) -> Result<()> {
        self.write(file, &model.to_ron()?)?;
        if file.is_file() && !is_model_path(&file.to_string_lossy()) {
            note("warning: -m finds a file only if its name ends in .ron");
        }
        Ok(())
    }
}

/// Sizes the pool that the library's parallel calls run on.
pub fn start_thread_pool(context: &Context) -> Result<()> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(context.threads).build_global()?)
}

fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

fn is_model_path(model: &str) -> bool {
    model.to_ascii_lowercase().ends_with(".ron")
}
