//! The library's errors as Python's.

use birole::{Error, ReadError};
use pyo3::{
    exceptions::{PyOSError, PyRuntimeError, PyValueError},
    prelude::*,
};

pub fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// `ValueError` for wrong options or contents, and `OSError` for a file, a model or an encoder that cannot be had.
pub fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    match &error {
        Error::Threads(_) => PyRuntimeError::new_err(error.to_string()),
        Error::Format(ReadError::Io { .. }) => PyOSError::new_err(error.to_string()),
        Error::Option(_) | Error::Incomparable(_) | Error::Format(_) | Error::Corpus { .. } => value_error(error),
        Error::Io { cause, .. } if cause.kind() == std::io::ErrorKind::InvalidData => value_error(error),
        _ => PyOSError::new_err(error.to_string()),
    }
}
