//! Telling the kind of a file from its first word.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::Deserialize;

use crate::error::{Error, Result, error};
use crate::io::read_text;

/// What a file holds, and so which type loads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ModelKind {
    /// A [`Model`](crate::Model). One whose states are `B`, `M`, `E` and `S` loads as a segmenter too.
    Model,
    /// A tagger.
    Tagger,
    /// A trained, customised or dictionary-based segmenter.
    Segmenter,
    /// [`Counts`](crate::Counts).
    Counts,
}

impl ModelKind {
    /// The kind of the file at `path`, by the name that it starts with. The rest is not parsed, so
    /// loading may still fail.
    pub fn of_file(path: impl AsRef<Path>) -> Result<Self> {
        const HEAD_BYTES: u64 = 4096;
        let path = path.as_ref();
        let read = |limit| read_text(File::open(path)?.take(limit));
        // A cut may split a character, so try four lengths. After a long comment the name may lie
        // further on, and then the whole file is read.
        let head = (HEAD_BYTES..HEAD_BYTES + 4).find_map(|limit| read(limit).ok());
        let head = head.and_then(|head| Self::named(&kind_of(&head)?));
        let whole = || Self::of_text(&read(u64::MAX)?);
        head.map_or_else(whole, Ok).map_err(|error: Error| error.in_file(path))
    }

    /// The kind of `text`. A file without a struct name is a model, since only models are written
    /// by hand.
    pub(crate) fn of_text(text: &str) -> Result<Self> {
        let Some(name) = kind_of(text) else { return Ok(Self::Model) };
        Self::named(&name).ok_or_else(|| error!(Syntax, "{name:.40} is not a kind of model"))
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "Model" => Some(Self::Model),
            "Tagger" => Some(Self::Tagger),
            "Segmenter" | "CustomSegmenter" | "Dictionary" | "JiebaWords" => Some(Self::Segmenter),
            "Counts" => Some(Self::Counts),
            _ => None,
        }
    }
}

pub(super) fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// The name of the outermost struct. ron reports it in the error for a struct with another name.
pub(crate) fn kind_of(text: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct AnyKind {}

    match ron::from_str::<AnyKind>(without_bom(text)).err()?.code {
        ron::Error::ExpectedDifferentStructName { found, .. } => Some(found),
        _ => None,
    }
}
