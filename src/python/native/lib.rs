//! `hmmkit._native`: the library's calls, on Python's strings, lists and tuples. The classes that users
//! see are in `python/hmmkit/`, and `_native.pyi` there has the types of all that is here.

mod corpus;
mod errors;
mod jobs;
mod keywords;
mod label;
mod loading;
mod memory;
mod model;
mod observations;
mod segmenter;
mod strings;
mod tagger;
mod tokens;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::corpus::Corpus;
    #[pymodule_export]
    use crate::errors::NoPathError;
    #[pymodule_export]
    use crate::keywords::{Idf, Keywords};
    #[pymodule_export]
    use crate::loading::{Registry, is_name};
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::segmenter::Segmenter;
    #[pymodule_export]
    use crate::tagger::Tagger;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
