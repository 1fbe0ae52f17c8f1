//! Arguments that are checked on their way in.

use pyo3::exceptions::{PyOverflowError, PyValueError};
use pyo3::prelude::*;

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
