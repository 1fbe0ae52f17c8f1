//! Models by name or by path.

mod builtin;

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, fs};

use self::builtin::{BUILTIN, Builtin};
#[cfg(feature = "jieba")]
pub(crate) use self::builtin::{JIEBA_POS, JIEBA_SEG, PackedModel};
use crate::error::{Error, Result, error};
use crate::format::document::{Load, Save};
use crate::format::kind::ModelKind;

type Shared = Arc<dyn Any + Send + Sync>;
type Cache = BTreeMap<(String, TypeId), Shared>;

/// A model from memory.
struct Added {
    kind: ModelKind,
    /// Writes the model out, for a caller who asks for it as another type.
    to_ron: Box<dyn Fn() -> Result<String> + Send + Sync>,
}

/// Where a name leads.
enum Source<'a> {
    Memory(&'a Added),
    File(PathBuf),
    Builtin(&'static Builtin),
}

/// Finds models, taggers and segmenters by name, and parses each once. Threads can share it.
///
/// A name is looked up among the models added from memory, then as `NAME.ron` in each folder in
/// order, then among the built-ins: `jieba`, `jieba-tagged`, `jieba-seg`, `jieba-pos`, `weather`
/// and `boxes`.
///
/// ```
/// use std::sync::Arc;
/// use hmmkit::{Model, Registry};
///
/// let registry = Registry::new().with_dir("models");
/// let model: Arc<Model<String, char>> = registry.load("jieba-seg")?;
/// assert!(Arc::ptr_eq(&model, &registry.load("jieba-seg")?));
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Default)]
pub struct Registry {
    dirs: Vec<PathBuf>,
    added: BTreeMap<String, Added>,
    cache: Mutex<Cache>,
}

impl Registry {
    /// A registry with the built-in models alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a folder to look in, after those added before. It need not exist.
    #[must_use]
    pub fn with_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.dirs.push(dir.into());
        self.cache().retain(|(name, _), _| self.added.contains_key(name));
        self
    }

    /// Adds each folder of a list that is separated as `PATH` is, such as the value of
    /// `HMMKIT_MODEL_PATH`. An empty entry is skipped, and does not mean the current folder.
    #[must_use]
    pub fn with_search_path(self, list: impl AsRef<OsStr>) -> Self {
        let dirs = std::env::split_paths(&list).filter(|dir| !dir.as_os_str().is_empty());
        dirs.fold(self, Self::with_dir)
    }

    /// Adds a model from memory. It hides any other of that name.
    #[must_use]
    pub fn with_model<T: Save + Send + Sync + 'static>(
        mut self,
        name: impl Into<String>,
        model: T,
    ) -> Self {
        let (name, model) = (name.into(), Arc::new(model));
        self.cache().retain(|(cached, _), _| *cached != name);
        self.cache().insert((name.clone(), TypeId::of::<T>()), model.clone());
        self.added.insert(name, Added { kind: T::KIND, to_ron: Box::new(move || model.to_ron()) });
        self
    }

    /// The model called `name`, as a `T`. A miss says where it looked and which names exist.
    pub fn load<T: Load + Send + Sync + 'static>(&self, name: &str) -> Result<Arc<T>> {
        let key = (name.to_owned(), TypeId::of::<T>());
        let cached = self.cache().get(&key).cloned();
        let model = match cached {
            Some(model) => model,
            None => {
                // Parsed without the lock, so that a large file holds up nobody else.
                let parsed = Arc::new(self.parse::<T>(name)?);
                self.cache().entry(key).or_insert(parsed).clone()
            }
        };
        Ok(model.downcast().expect("the cache is keyed by type"))
    }

    /// Parses the model called `name` again, as after its file has changed. Later loads give the
    /// new one, and whoever holds the old one keeps it. If this fails, the old one stays.
    pub fn reload<T: Load + Send + Sync + 'static>(&self, name: &str) -> Result<Arc<T>> {
        let model = Arc::new(self.parse::<T>(name)?);
        let mut cache = self.cache();
        cache.retain(|(cached, _), _| cached != name);
        cache.insert((name.to_owned(), TypeId::of::<T>()), model.clone());
        Ok(model)
    }

    /// What kind of model `name` is, without loading it.
    ///
    /// ```
    /// use hmmkit::{ModelKind, Registry};
    ///
    /// assert_eq!(Registry::new().kind("weather")?, ModelKind::Model);
    /// # Ok::<(), hmmkit::Error>(())
    /// ```
    pub fn kind(&self, name: &str) -> Result<ModelKind> {
        match self.find(name)? {
            Source::Memory(added) => Ok(added.kind),
            Source::File(file) => ModelKind::of_file(file),
            Source::Builtin(Builtin::Text(text)) => ModelKind::of_text(text),
            #[cfg(feature = "builtin")]
            Source::Builtin(Builtin::Packed(_)) => Ok(ModelKind::Model),
        }
    }

    /// The file that `name` stands for, if it is found in one of the folders.
    pub fn file(&self, name: &str) -> Option<PathBuf> {
        match self.find(name) {
            Ok(Source::File(file)) => Some(file),
            _ => None,
        }
    }

    /// Every name that can be loaded, sorted.
    pub fn names(&self) -> Vec<String> {
        let files = self.dirs.iter().filter_map(|dir| fs::read_dir(dir).ok()).flatten().flatten();
        let in_dirs = files.filter(|file| file.path().is_file()).filter_map(|file| {
            let name = file.file_name().to_str()?.strip_suffix(".ron")?.to_owned();
            is_plain(&name).then_some(name)
        });
        let builtin = BUILTIN.iter().map(|&(name, _)| name.to_owned());
        let names: BTreeSet<String> =
            self.added.keys().cloned().chain(in_dirs).chain(builtin).collect();
        names.into_iter().collect()
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn parse<T: Load + 'static>(&self, name: &str) -> Result<T> {
        let named = |error: Error| error.in_file(Path::new(name));
        match self.find(name)? {
            Source::Memory(added) => T::from_ron(&(added.to_ron)()?).map_err(named),
            Source::File(file) => T::load(file),
            Source::Builtin(Builtin::Text(text)) => T::from_ron(text).map_err(named),
            #[cfg(feature = "builtin")]
            Source::Builtin(Builtin::Packed(packed)) => {
                let model = packed.model();
                T::from_model(&model)
                    .unwrap_or_else(|| T::from_ron(&model.to_ron()?))
                    .map_err(named)
            }
        }
    }

    fn find(&self, name: &str) -> Result<Source<'_>> {
        if let Some(added) = self.added.get(name) {
            return Ok(Source::Memory(added));
        }
        if !is_plain(name) {
            return Err(error!(
                InvalidInput,
                "{name:?} is not a model name: a name cannot hold a path"
            ));
        }
        let mut files = self.dirs.iter().map(|dir| dir.join(format!("{name}.ron")));
        if let Some(file) = files.find(|file| file.is_file()) {
            return Ok(Source::File(file));
        }
        let builtin = BUILTIN.iter().find(|builtin| builtin.0 == name);
        Ok(Source::Builtin(&builtin.ok_or_else(|| self.miss(name))?.1))
    }

    fn miss(&self, name: &str) -> Error {
        let dirs = self.dirs.iter().map(|dir| dir.display().to_string());
        let mut places = Vec::from_iter(dirs.chain(["the built-in models".to_owned()])).join(", ");
        if self.dirs.is_empty() {
            places += " alone, since no folder of models was given";
        }
        let names = self.names();
        let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        error!(NotFound, "no model is called {name:?} (looked in: {places}; available: {names})")
    }
}

/// Whether `name` stays inside a folder on every platform.
fn is_plain(name: &str) -> bool {
    !name.contains(['/', '\\', '\0'])
        && matches!(Path::new(name).components().next(), Some(Component::Normal(_)))
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Registry")
            .field("dirs", &self.dirs)
            .field("added", &self.added.keys())
            .finish_non_exhaustive()
    }
}

/// A model as a user gives it. A string converts into a path if it ends in `.ron`, in any case,
/// or holds a path separator, and otherwise into a name.
///
/// A path can lead anywhere, so give a stranger's string to [`Registry::load`], which refuses paths.
///
/// ```
/// use hmmkit::{ModelKind, ModelSource, Registry};
///
/// assert_eq!(ModelSource::from("weather").kind(&Registry::new())?, ModelKind::Model);
/// assert_eq!(ModelSource::from("my/own.ron"), ModelSource::Path("my/own.ron".as_ref()));
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelSource<'a> {
    /// A name for a registry to look up.
    Name(&'a str),
    /// A file, which is parsed again at each load.
    Path(&'a Path),
}

impl<'a> From<&'a str> for ModelSource<'a> {
    fn from(model: &'a str) -> Self {
        let is_path =
            model.to_ascii_lowercase().ends_with(".ron") || model.contains(std::path::is_separator);
        if is_path { Self::Path(Path::new(model)) } else { Self::Name(model) }
    }
}

impl ModelSource<'_> {
    /// The model, as a `T`.
    pub fn load<T: Load + Send + Sync + 'static>(self, registry: &Registry) -> Result<Arc<T>> {
        match self {
            Self::Name(name) => registry.load(name),
            Self::Path(path) => T::load(path).map(Arc::new),
        }
    }

    /// What kind of model it is, without loading it.
    pub fn kind(self, registry: &Registry) -> Result<ModelKind> {
        match self {
            Self::Name(name) => registry.kind(name),
            Self::Path(path) => ModelKind::of_file(path),
        }
    }

    /// The file that loading would read, if it would read one.
    pub fn file(self, registry: &Registry) -> Option<PathBuf> {
        match self {
            Self::Name(name) => registry.file(name),
            Self::Path(path) => Some(path.into()),
        }
    }
}
