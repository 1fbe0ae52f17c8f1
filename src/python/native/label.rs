//! The name of a state or a symbol, in Python and in a file.

use std::fmt;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use serde::de::{self, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// jieba's tagging model has tuples such as `("B", "nr")` for states.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Label {
    Integer(i64),
    Text(Box<str>),
    Tuple(Box<[Label]>),
}

impl Label {
    fn of_string_or_integer(label: &Bound<PyAny>) -> PyResult<Self> {
        if let Ok(text) = label.cast::<PyString>() {
            return Ok(Self::Text(text.to_str()?.into()));
        }
        label.extract().map(Self::Integer).map_err(|cause: PyErr| {
            let name = label.get_type();
            match cause.is_instance_of::<PyTypeError>(label.py()) {
                true => PyTypeError::new_err(format!(
                    "a state or a symbol must be a str, an int or a tuple of those, not {name}"
                )),
                false => {
                    PyValueError::new_err("a state or a symbol that is an int must fit in 64 bits")
                }
            }
        })
    }
}

/// The label as a tag. Only text can mark a span, so any other label is the empty tag.
impl AsRef<str> for Label {
    fn as_ref(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }
}

impl<'py> FromPyObject<'_, 'py> for Label {
    type Error = PyErr;

    fn extract(label: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match label.cast::<PyTuple>() {
            Ok(parts) => parts
                .iter()
                .map(|part| Self::of_string_or_integer(&part))
                .collect::<PyResult<_>>()
                .map(Self::Tuple),
            Err(_) => Self::of_string_or_integer(&label),
        }
    }
}

impl<'py> IntoPyObject<'py> for &Label {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self {
            Label::Integer(number) => number.into_bound_py_any(py),
            Label::Text(text) => (&**text).into_bound_py_any(py),
            Label::Tuple(parts) => Ok(PyTuple::new(py, parts)?.into_any()),
        }
    }
}

/// As errors name it.
impl fmt::Debug for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Tuple(parts) => {
                parts.iter().fold(&mut f.debug_tuple(""), |tuple, part| tuple.field(part)).finish()
            }
        }
    }
}

/// As a picture names it.
impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(number) => write!(f, "{number}"),
            Self::Text(text) => f.write_str(text),
            Self::Tuple(parts) => {
                f.write_str(&Vec::from_iter(parts.iter().map(Self::to_string)).join("-"))
            }
        }
    }
}

impl Serialize for Label {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Integer(number) => serializer.serialize_i64(*number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Tuple(parts) => {
                let mut tuple = serializer.serialize_tuple(parts.len())?;
                parts.iter().try_for_each(|part| tuple.serialize_element(part))?;
                tuple.end()
            }
        }
    }
}

impl<'de> Deserialize<'de> for Label {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(LabelVisitor)
    }
}

struct LabelVisitor;

impl<'de> Visitor<'de> for LabelVisitor {
    type Value = Label;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string, an integer or a tuple")
    }

    fn visit_i64<E>(self, number: i64) -> Result<Label, E> {
        Ok(Label::Integer(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Label, E> {
        number.try_into().map(Label::Integer).map_err(E::custom)
    }

    fn visit_str<E>(self, text: &str) -> Result<Label, E> {
        Ok(Label::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<Label, A::Error> {
        std::iter::from_fn(|| parts.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Label::Tuple)
    }
}
