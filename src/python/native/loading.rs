//! Models by name or by path.

use std::path::PathBuf;

use hmmkit::{ModelKind, ModelSource, Registry};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::arguments::choice;
use crate::errors::OrRaise;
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

/// The model, and whether it is built in.
#[pyfunction]
pub fn load(
    py: Python,
    source: Source,
    folders: Vec<PathBuf>,
    kind: Option<&str>,
) -> PyResult<(Py<PyAny>, bool)> {
    let registry = &folders.into_iter().fold(Registry::new(), Registry::with_dir);
    let source = match &source {
        Source::NameOrPath(text) => ModelSource::from(&**text),
        Source::Path(path) => ModelSource::Path(path),
    };
    let kind =
        kind.map_or_else(|| source.kind(registry).or_raise(), |kind| choice("kind", kind, &KINDS))?;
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
