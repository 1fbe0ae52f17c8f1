//! What several test modules share.

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use hmmkit::format::TextReader;
use hmmkit::text::{CorpusFormat, Sentence};
use hmmkit::{ErrorKind, Load, Model, Registry};

pub type TextModel = Model<String, String>;

pub fn builtin<T: Load + Send + Sync + 'static>(name: &str) -> Arc<T> {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::new);
    REGISTRY.load(name).unwrap()
}

pub fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

pub fn corpus(name: &str) -> Vec<Sentence> {
    let path = data("corpus").join(name);
    CorpusFormat::of_extension(&path).unwrap().read(TextReader::open(path).unwrap()).unwrap()
}

pub fn reader(text: &str) -> TextReader<&[u8]> {
    TextReader::new(text.as_bytes())
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}

/// Compares with figures that were rounded to six places.
#[track_caller]
pub fn assert_figures(actual: impl IntoIterator<Item = f64>, expected: &[f64]) {
    let actual: Vec<f64> = actual.into_iter().collect();
    assert_eq!(actual.len(), expected.len());
    actual
        .iter()
        .zip(expected)
        .for_each(|(&actual, &expected)| assert_near(actual, expected, 6e-7));
}

#[track_caller]
pub fn assert_error<T: Debug>(
    result: hmmkit::Result<T>,
    kind: ErrorKind,
    words: &str,
) -> hmmkit::Error {
    let error = result.unwrap_err();
    assert!(
        error.kind() == kind && error.to_string().contains(words),
        "{error:?} is not {kind:?} with {words:?}"
    );
    error
}

pub fn joined<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}
