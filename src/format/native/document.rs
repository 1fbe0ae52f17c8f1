//! What every RON file of this crate has in common: a kind, a version, and a way in and out.

use std::any::Any;
use std::fmt;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use ron::ser::PrettyConfig;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

pub(crate) use super::kind::kind_of;
use super::kind::{ModelKind, without_bom};
use super::parsing::{ENTRY_BYTES, LABEL_BYTES, WRONG_LABEL, check_memory, parse_error};
use crate::error::{Error, Result, error};
use crate::io::{check_file_size, read_text};
use crate::model::Model;

/// What has a file of its own. Other crates cannot name it, which seals [`Load`] and [`Save`].
pub trait Document {
    /// The kind of its file.
    const KIND: ModelKind;

    /// What the file of `model` would load as, if that can be had without writing it.
    fn from_model(model: &Model<String, char>) -> Option<Result<Self>>
    where
        Self: Sized + 'static,
    {
        let copy: Box<dyn Any> = Box::new(model.clone());
        copy.downcast().ok().map(|model| Ok(*model))
    }
}

/// Reading a model, a tagger, a segmenter or counts from RON.
///
/// ```
/// use hmmkit::{Load, Model};
///
/// let model = Model::<String, char>::from_ron(r#"Model(
///     version: 1,
///     scale: Probability,
///     start: {"S": 1.0},
///     transition: {"S": {"S": 1.0}},
///     emission: {"S": {'中': 0.5, "文": 0.5}},
/// )"#)?;
/// assert_eq!(model.emission("S", '文').prob(), 0.5);
/// # Ok::<(), hmmkit::Error>(())
/// ```
///
/// Only this crate can implement it.
pub trait Load: Sized + Document {
    /// Parses the text of a file.
    fn from_ron(text: &str) -> Result<Self>;

    /// Reads UTF-8 or, with the `files` feature, UTF-16 that starts with a byte-order mark.
    fn read(reader: impl Read) -> Result<Self> {
        Self::from_ron(&read_text(reader)?)
    }

    /// Reads the file at `path`. Errors name it.
    fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let load = || {
            let file = File::open(path)?;
            check_file_size(file.metadata()?.len())?;
            Self::read(file)
        };
        load().map_err(|error| error.in_file(path))
    }
}

/// Writing a model, a tagger, a segmenter or counts as RON, keeping their order and every bit.
///
/// Only this crate can implement it.
pub trait Save: Document {
    /// The text of a file.
    fn to_ron(&self) -> Result<String>;

    /// Writes that text as UTF-8.
    fn write(&self, mut writer: impl Write) -> Result<()> {
        Ok(writer.write_all(self.to_ron()?.as_bytes())?)
    }

    /// Writes the file at `path` whole, or leaves it as it was, as
    /// [`write_file`](crate::format::write_file) does. `wasm32-unknown-unknown` has no files, and
    /// so lacks both.
    #[cfg(all(feature = "files", not(all(target_family = "wasm", target_os = "unknown"))))]
    fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        crate::io::write_file(path, self.to_ron()?)
    }
}

/// The `version` field of a file of version 1.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "u64", into = "u64")]
pub(crate) struct Version;

impl From<Version> for u64 {
    fn from(_: Version) -> u64 {
        1
    }
}

impl TryFrom<u64> for Version {
    type Error = String;

    fn try_from(version: u64) -> Result<Self, String> {
        if version == 1 { Ok(Version) } else { Err(format!("there is no version {version}")) }
    }
}

/// Parses a file whose outer struct is named `kind`, and whose `latest` version this release reads.
pub(crate) fn parse<T>(
    text: &str,
    kind: &str,
    latest: u64,
    seed: impl for<'de> DeserializeSeed<'de, Value = T>,
) -> Result<T> {
    check_file_size(text.len() as u64)?;
    // A model's reader counts its labels as they come. In other files each entry may be one.
    check_memory(text, if kind == "Model" { ENTRY_BYTES } else { LABEL_BYTES })?;
    let text = without_bom(text);
    let parsed = ron::Options::default().from_str_seed(text, seed);
    parsed.map_err(|failure| explain(failure, text, kind, latest))
}

/// [`parse`] for a trained model, whose file is large and is seldom edited by hand.
#[cfg(feature = "text")]
pub(crate) fn parse_trained<T: de::DeserializeOwned>(
    text: &str,
    kind: &str,
    latest: u64,
) -> Result<T> {
    check_file_size(text.len() as u64)?;
    check_memory(text, LABEL_BYTES)?;
    let printed = super::printed::read(without_bom(text));
    printed.map_or_else(|| parse(text, kind, latest, std::marker::PhantomData), Ok)
}

/// Turns ron's error into one that names the likeliest cause.
#[cold]
fn explain(failure: ron::error::SpannedError, text: &str, kind: &str, latest: u64) -> Error {
    let other_kind = kind_of(text).filter(|found| found != kind);
    if let Some(found) = other_kind.as_deref().filter(|found| ModelKind::named(found).is_some()) {
        let found = if found == "JiebaWords" { "Dictionary" } else { found };
        return error!(
            WrongKind,
            "the wrong kind of model: this is a {found}, and a {kind} is needed"
        );
    }
    // An unknown kind with a version above 1 is taken to come from a later release.
    if let Some(newer) = too_new(version_of(text), if other_kind.is_some() { 1 } else { latest }) {
        return newer;
    }
    let (place, cause) = (failure.span.start, failure.code);
    let error = match &cause {
        ron::Error::Message(message) if message.starts_with(WRONG_LABEL) => {
            error!(WrongKind, "{cause}")
        }
        // ron's own message is advice for a programmer.
        ron::Error::ExceededRecursionLimit => error!(Syntax, "nested too deeply"),
        _ => {
            let end = failure.span.end;
            let is_cut_short = !text.contains(')')
                || !text.trim_end().ends_with(')') && end.line >= text.lines().count();
            let hint = if is_cut_short { " (is the file cut short?)" } else { "" };
            let line = text.lines().nth(end.line - 1).unwrap_or_default();
            let ahead = line.char_indices().nth(end.col - 1).map_or("", |(at, _)| &line[at..]);
            parse_error(&format!("{cause}{hint}"), ahead)
        }
    };
    error.at_line(place.line).at_column(place.col)
}

/// The `version` field of a RON file, or 0 if it has none.
pub(crate) fn version_of(text: &str) -> u64 {
    ron::Deserializer::from_str(without_bom(text)).map_or(0, |mut ron| find_version(&mut ron))
}

/// The `version` field, whatever else is in the file, or 0 if it has none.
pub(crate) fn find_version<'de>(deserializer: impl Deserializer<'de>) -> u64 {
    struct FindVersion<'a>(&'a mut u64);

    impl<'de> Visitor<'de> for FindVersion<'_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("fields")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
            while fields.next_key::<String>()?.is_some_and(|field| field != "version") {
                fields.next_value::<IgnoredAny>()?;
            }
            *self.0 = fields.next_value()?;
            Err(de::Error::custom("the rest need not be read"))
        }
    }

    let mut found = 0;
    _ = deserializer.deserialize_any(FindVersion(&mut found));
    found
}

/// Checks the `version` field of a file that has every version up to `latest`.
pub(crate) fn check_version(found: u64, latest: u64) -> Result<()> {
    if found == 0 {
        return Err(error!(Syntax, "there is no version 0"));
    }
    too_new(found, latest).map_or(Ok(()), Err)
}

/// The error for a file from a later release.
pub(crate) fn too_new(found: u64, known: u64) -> Option<Error> {
    (found > known).then(|| {
        error!(NewerVersion, "this file has version {found}, which is newer than this release reads (version {known}); upgrade hmmkit")
    })
}

/// Writes one line for each row of a table.
pub(crate) fn print(document: &impl Serialize) -> Result<String> {
    let style =
        PrettyConfig::new().struct_names(true).depth_limit(2).compact_arrays(true).new_line("\n");
    let printed = ron::ser::to_string_pretty(document, style);
    let mut text = printed.map_err(|cause| error!(Unsupported, "RON cannot hold this: {cause}"))?;
    // ron leaves these bare in a character literal, where a change of line endings would break it.
    for (bare, escaped) in [("'\n'", r"'\n'"), ("'\r'", r"'\r'")] {
        if text.contains(bare) {
            text = text.replace(bare, escaped);
        }
    }
    text.push('\n');
    // What could not be loaded again is not saved.
    check_file_size(text.len() as u64)?;
    Ok(text)
}

/// The text of a whole file, as a field of another.
#[cfg(feature = "text")]
pub(crate) fn nest(text: &str) -> Result<Box<ron::value::RawValue>> {
    let nested = ron::value::RawValue::from_boxed_ron(text.trim_end().into());
    nested.map_err(|cause| error!(Unsupported, "RON cannot hold this: {cause}"))
}
