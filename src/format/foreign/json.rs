//! The model file's fields as JSON, which is how Python users hold such models.

use std::fmt;
use std::io::Read;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::error::{Result, error};
use crate::format::native::document::{find_version, too_new};
use crate::format::native::model_file::{MODEL_VERSION, Reader, Writer, read_model};
use crate::format::native::parsing::{
    ENTRY_BYTES, LabelSyntax, check_memory, parse_error, parse_label, wrong_label,
};
use crate::io::{TextReader, count_bytes, with_line_feeds};
use crate::memory;
use crate::model::{Label, Model};
use crate::score::IMPOSSIBLE;

/// The minimum that serde_json allocates for an object: one node of a B-tree.
const CONTAINER_BYTES: u64 = 700;

/// Reads the fields of a model file from a JSON object. `version` is optional there.
///
/// An impossible log weight is the string `"-inf"`, or the bare `-Infinity` that Python writes.
pub fn import_json<S, O>(reader: TextReader<impl Read>) -> Result<Model<S, O>>
where
    S: Label + DeserializeOwned,
    O: Label + DeserializeOwned,
{
    let file = reader.file().map(ToOwned::to_owned);
    let model = reader.read_to_string().and_then(with_line_feeds).and_then(parse);
    model.map_err(|error| error.in_optional_file(file.as_deref()))
}

fn parse<S, O>(mut text: String) -> Result<Model<S, O>>
where
    S: Label + DeserializeOwned,
    O: Label + DeserializeOwned,
{
    check_memory(&text, ENTRY_BYTES)?;
    // A label is buffered before its type is known, and may hold nested lists and objects.
    let nests = count_bytes(&text, b'[') + count_bytes(&text, b'{');
    let entries = count_bytes(&text, b',');
    memory::check(nests as u64 * CONTAINER_BYTES + entries as u64 * ENTRY_BYTES)?;
    quote_infinities(&mut text);
    let json = || serde_json::Deserializer::from_str(&text);
    read_model(&[], |reader: Reader<S, O, Weight, AnyJson>| {
        let mut deserializer = json();
        reader.deserialize(&mut deserializer).and_then(|()| deserializer.end()).map_err(|cause| {
            let (message, line, column) = (cause.to_string(), cause.line(), cause.column());
            let message = message.trim_end_matches(&format!(" at line {line} column {column}"));
            let ahead = text.lines().nth(line.saturating_sub(1));
            let ahead = ahead.and_then(|line| line.get(column.saturating_sub(1)..));
            too_new(find_version(&mut json()), MODEL_VERSION).unwrap_or_else(|| {
                parse_error(message, ahead.unwrap_or_default()).at_line(line).at_column(column)
            })
        })
    })
}

/// Python's bare `-Infinity` is not JSON, and serde_json has no option for it. Each becomes
/// `"-inf"`, padded so that errors keep their columns.
fn quote_infinities(text: &mut String) {
    const BARE: &str = "-Infinity";
    let (mut read, mut is_quoted, mut is_escaped) = (0, false, false);
    while let Some(at) = text[read..].find(BARE).map(|found| read + found) {
        for byte in text[read..=at].bytes() {
            is_quoted ^= byte == b'"' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
        }
        read = at + BARE.len();
        if !is_quoted {
            text.replace_range(at..read, "\"-inf\"   ");
        }
    }
}

/// Writes the fields of a model file as a JSON object, keeping their order and every bit.
pub fn export_json<S: Label + Serialize, O: Label + Serialize>(
    model: &Model<S, O>,
) -> Result<String> {
    let text = serde_json::to_string_pretty(&Writer::<S, O, Weight>::new(model));
    Ok(text.map_err(|cause| error!(Unsupported, "JSON cannot hold this model: {cause}"))? + "\n")
}

/// JSON's keys are always strings, so a label may be a number in one place and a string in another.
struct AnyJson;

impl LabelSyntax for AnyJson {
    fn read<'de, L: DeserializeOwned, D: Deserializer<'de>>(source: D) -> Result<L, D::Error> {
        let value = Value::deserialize(source)?;
        let label = L::deserialize(&value).ok().or_else(|| match &value {
            Value::String(text) => parse_label(text),
            Value::Number(number) => parse_label(&number.to_string()),
            _ => None,
        });
        label.ok_or_else(|| wrong_label::<L, _>(&value.to_string()))
    }
}

/// JSON has no number for minus infinity.
struct Weight(f64);

impl From<f64> for Weight {
    fn from(weight: f64) -> Self {
        Self(weight)
    }
}

impl From<Weight> for f64 {
    fn from(weight: Weight) -> f64 {
        weight.0
    }
}

impl Serialize for Weight {
    fn serialize<Z: Serializer>(&self, serializer: Z) -> Result<Z::Ok, Z::Error> {
        if self.0 == IMPOSSIBLE {
            serializer.serialize_str("-inf")
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Weight {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WeightVisitor).map(Weight)
    }
}

struct WeightVisitor;

impl Visitor<'_> for WeightVisitor {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number or \"-inf\"")
    }

    fn visit_f64<E>(self, weight: f64) -> Result<f64, E> {
        Ok(weight)
    }

    fn visit_i64<E>(self, weight: i64) -> Result<f64, E> {
        Ok(weight as f64)
    }

    fn visit_u64<E>(self, weight: u64) -> Result<f64, E> {
        Ok(weight as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
        (text == "-inf")
            .then_some(IMPOSSIBLE)
            .ok_or_else(|| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}
