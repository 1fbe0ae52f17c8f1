//! Models by name or by path.

use std::ffi::OsString;
use std::path::PathBuf;

use hmmkit::{ModelKind, ModelSource};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::errors::{OrRaise, choice};
use crate::model::Model;
use crate::segmenter::Segmenter;
use crate::tagger::Tagger;

const KINDS: [(&str, ModelKind); 3] = [
    ("Model", ModelKind::Model),
    ("Segmenter", ModelKind::Segmenter),
    ("Tagger", ModelKind::Tagger),
];

#[derive(FromPyObject)]
pub enum Source {
    NameOrPath(String),
    Path(PathBuf),
}

impl Source {
    fn parsed(&self) -> ModelSource<'_> {
        match self {
            Self::NameOrPath(text) => ModelSource::from(&**text),
            Self::Path(path) => ModelSource::Path(path),
        }
    }
}

/// Whether `source` is a name, and not a path.
#[pyfunction]
pub fn is_name(source: Source) -> bool {
    matches!(source.parsed(), ModelSource::Name(_))
}

#[pyclass(frozen, module = "hmmkit._native")]
pub struct Registry(hmmkit::Registry);

#[pymethods]
impl Registry {
    #[new]
    #[pyo3(signature = (folder=None, search_path=None))]
    fn new(folder: Option<PathBuf>, search_path: Option<OsString>) -> Self {
        let mut registry = hmmkit::Registry::new();
        if let Some(folder) = folder {
            registry = registry.with_dir(folder);
        }
        Self(registry.with_search_path(search_path.unwrap_or_default()))
    }

    /// The model, and whether it is built in.
    fn load(&self, py: Python, source: Source, kind: Option<&str>) -> PyResult<(Py<PyAny>, bool)> {
        let (registry, source) = (&self.0, source.parsed());
        let kind = kind.map_or_else(
            || source.kind(registry).or_raise(),
            |kind| choice("kind", kind, &KINDS),
        )?;
        let loaded = match kind {
            ModelKind::Segmenter => {
                Segmenter::new(py.detach(|| source.load(registry)).or_raise()?).into_py_any(py)
            }
            ModelKind::Tagger => {
                Tagger(py.detach(|| source.load(registry)).or_raise()?).into_py_any(py)
            }
            _ => Model::new(py, py.detach(|| source.load(registry)).or_raise()?)?.into_py_any(py),
        };
        Ok((loaded?, source.file(registry).is_none()))
    }
}
