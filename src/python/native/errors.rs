//! Python's exceptions, for the library's errors and for arguments that are out of range.

use std::error::Error as _;
use std::io;

use hmmkit::{Error, ErrorKind, Setting};
use pyo3::exceptions::{PyFileNotFoundError, PyOSError, PyOverflowError, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(hmmkit, NoPathError, PyValueError, "No path explains the observations.");

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for hmmkit::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(exception)
    }
}

fn exception(error: Error) -> PyErr {
    let hint = match error.setting() {
        Some(Setting::Encoding) => " (give encoding=)",
        Some(Setting::Format) => " (give format=)",
        Some(Setting::WordColumn) => " (give word_column=)",
        Some(Setting::TagColumn) => " (give column=)",
        _ => "",
    };
    let message = format!("{error}{hint}");
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    match (error.kind(), cause) {
        (_, Some(cause)) => match cause.raw_os_error().filter(|_| cfg!(unix)) {
            // Python picks the subclass by the number.
            Some(errno) => PyOSError::new_err((errno, message)),
            None => io::Error::new(cause.kind(), message).into(),
        },
        (ErrorKind::Io, _) => PyOSError::new_err(message),
        (ErrorKind::NotFound, _) => PyFileNotFoundError::new_err(message),
        (ErrorKind::NoPath | ErrorKind::PrunedAway, _) => NoPathError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// An `int` from 0 up. Any other is a `ValueError`, where a bare `usize` would raise `OverflowError`.
#[derive(Clone, Copy)]
pub struct Count(pub usize);

impl<'py> FromPyObject<'_, 'py> for Count {
    type Error = PyErr;

    fn extract(number: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        number.extract().map(Self).map_err(|cause: PyErr| {
            match cause.is_instance_of::<PyOverflowError>(number.py()) {
                true => PyValueError::new_err(format!("{} is negative or too large", *number)),
                false => cause,
            }
        })
    }
}

/// The value that `name` stands for, as the argument `argument`.
pub fn choice<T: Copy>(argument: &str, name: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|choice| choice.0));
        PyValueError::new_err(format!("{argument} must be one of {names:?}, not {name:?}"))
    })
}
