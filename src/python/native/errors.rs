//! The library's errors as Python's exceptions.

use std::error::Error as _;
use std::io;

use hmmkit::{Error, ErrorKind, Setting};
use pyo3::exceptions::{PyFileNotFoundError, PyOSError, PyValueError};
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
