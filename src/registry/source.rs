//! Models by name or by path.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Registry;
use crate::error::Result;
use crate::format::document::Load;
use crate::format::kind::ModelKind;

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
