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

/// What an entry of a model takes at most: as given, sorted, and by symbol.
pub(crate) const ENTRY_BYTES: u64 = 80;

/// What a label takes at most, beside its text: in a row, in the lookups, and in the tables.
pub(crate) const LABEL_BYTES: u64 = 256;

/// Refuses `text` if its entries, which commas part, would not fit at `entry_bytes` each.
pub(crate) fn check_memory(text: &str, entry_bytes: u64) -> Result<()> {
    let entries = count_bytes(text, b',') as u64;
    // An ordinary entry is short. Text beyond that may be labels, each of which is held thrice.
    let labels = (text.len() as u64).saturating_sub(32 * entries);
    memory::check(entries * entry_bytes + 3 * labels)
}

/// The error for a parser's `message`. `ahead` is the text at which it stopped.
pub(crate) fn parse_error(message: &str, ahead: &str) -> Error {
    // Our own errors come back through a parser as text alone.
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

/// How the message starts when the file is sound, but a label is of another type.
pub(crate) const WRONG_LABEL: &str = "the wrong kind of model: the label";

/// A way to read labels.
pub(crate) trait Reading {
    fn read<'de, L: DeserializeOwned, D: Deserializer<'de>>(source: D) -> Result<L, D::Error>;
}

/// A label that was read in the way `R`.
pub(crate) struct ReadLabel<L, R = AnyRon>(pub L, pub PhantomData<R>);

impl<'de, L: DeserializeOwned, R: Reading> Deserialize<'de> for ReadLabel<L, R> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        R::read(source).map(|label| Self(label, PhantomData))
    }
}

/// Takes a label only as its own type writes it, which is much faster.
pub(crate) struct Exact;

impl Reading for Exact {
    fn read<'de, L: DeserializeOwned, D: Deserializer<'de>>(source: D) -> Result<L, D::Error> {
        L::deserialize(source)
    }
}

/// Takes a label in quotes for the value that it spells, and any value for its RON text.
pub(crate) struct AnyRon;

impl Reading for AnyRon {
    fn read<'de, L: DeserializeOwned, D: Deserializer<'de>>(source: D) -> Result<L, D::Error> {
        let raw = <&RawValue>::deserialize(source)?.trim();
        let label = match raw.get_ron().chars().next() {
            Some('\'') => {
                raw.into_rust().ok().and_then(|c: char| spelt(c.encode_utf8(&mut [0; 4])))
            }
            Some('"') => raw.into_rust().ok().and_then(|text: String| spelt(&text)),
            _ => raw.into_rust().ok().or_else(|| spelt(raw.get_ron())),
        };
        label.ok_or_else(|| wrong_label::<L, _>(raw.get_ron()))
    }
}

/// The label that `text` is, or else is the RON of.
pub(crate) fn spelt<L: DeserializeOwned>(text: &str) -> Option<L> {
    let as_text = L::deserialize(StrDeserializer::<de::value::Error>::new(text));
    as_text.ok().or_else(|| ron::from_str(text).ok())
}

pub(crate) fn wrong_label<L, E: de::Error>(written: &str) -> E {
    E::custom(format_args!("{WRONG_LABEL} {written:.80} is not of the type {}", type_name::<L>()))
}
