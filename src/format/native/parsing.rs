//! What the RON and JSON readers share: memory estimates, error messages, and lenient labels.
//!
//! A label is read whatever type wrote it: `'B'`, `"B"` and `B` are one key, as are `7` and `"7"`.

use std::any::type_name;
use std::marker::PhantomData;

use ron::value::RawValue;
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};

use crate::error::{Error, Result, error};
use crate::io::count_bytes;
use crate::memory;

/// An upper estimate of the memory for one table entry, which is stored as given, sorted, and by
/// symbol.
pub(crate) const ENTRY_BYTES: u64 = 80;

/// An upper estimate of the memory for one label, excluding its text, in rows, indices and tables.
pub(crate) const LABEL_BYTES: u64 = 256;

/// Checks that there is memory to parse `text`, at `entry_bytes` for each comma-separated entry.
pub(crate) fn check_memory(text: &str, entry_bytes: u64) -> Result<()> {
    let entries = count_bytes(text, b',') as u64;
    // An ordinary entry is short. Any further text may be labels, each of which is stored three
    // times.
    let labels = (text.len() as u64).saturating_sub(32 * entries);
    memory::check(entries * entry_bytes + 3 * labels)
}

/// The error for a parser's `message`. `ahead` is the text at which it stopped.
pub(crate) fn parse_error(message: &str, ahead: &str) -> Error {
    // This crate's own errors pass through the parser as plain text, so restore their kind.
    if message.starts_with("not enough memory") {
        return error!(LimitExceeded, "{message}");
    }
    match ahead.chars().find(|c| !c.is_ascii_whitespace()).filter(|c| c.is_whitespace()) {
        Some(space) => error!(
            Syntax,
            "a full-width or no-break space (U+{:04X}) is outside quotes: type a plain one",
            u32::from(space)
        ),
        None => error!(Syntax, "{message}"),
    }
}

/// The start of the error message for a valid file whose labels are of another type.
pub(crate) const WRONG_LABEL: &str = "the wrong kind of model: the label";

/// A strategy for deserialising labels.
pub(crate) trait LabelSyntax {
    fn read<'de, L: DeserializeOwned, D: Deserializer<'de>>(source: D) -> Result<L, D::Error>;
}

/// A label that is deserialised with the strategy `R`.
pub(crate) struct ReadLabel<L, R = AnyRon>(pub L, pub PhantomData<R>);

impl<'de, L: DeserializeOwned, R: LabelSyntax> Deserialize<'de> for ReadLabel<L, R> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        R::read(source).map(|label| Self(label, PhantomData))
    }
}

/// Accepts a label only in its own type's syntax, which is much faster.
pub(crate) struct Exact;

impl LabelSyntax for Exact {
    fn read<'de, L: DeserializeOwned, D: Deserializer<'de>>(source: D) -> Result<L, D::Error> {
        L::deserialize(source)
    }
}

/// Also accepts a quoted label for the value inside the quotes, and any value as a string of its
/// RON text.
pub(crate) struct AnyRon;

impl LabelSyntax for AnyRon {
    fn read<'de, L: DeserializeOwned, D: Deserializer<'de>>(source: D) -> Result<L, D::Error> {
        let raw = <&RawValue>::deserialize(source)?.trim();
        let label = match raw.get_ron().chars().next() {
            Some('\'') => {
                raw.into_rust().ok().and_then(|c: char| parse_label(c.encode_utf8(&mut [0; 4])))
            }
            Some('"') => raw.into_rust().ok().and_then(|text: String| parse_label(&text)),
            _ => raw.into_rust().ok().or_else(|| parse_label(raw.get_ron())),
        };
        label.ok_or_else(|| wrong_label::<L, _>(raw.get_ron()))
    }
}

/// Reads a label from `text`: as a plain string if possible, and otherwise by parsing it as RON.
pub(crate) fn parse_label<L: DeserializeOwned>(text: &str) -> Option<L> {
    let as_text = L::deserialize(StrDeserializer::<de::value::Error>::new(text));
    as_text.ok().or_else(|| ron::from_str(text).ok())
}

pub(crate) fn wrong_label<L, E: de::Error>(written: &str) -> E {
    E::custom(format_args!("{WRONG_LABEL} {written:.80} is not of the type {}", type_name::<L>()))
}
