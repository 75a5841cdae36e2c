//! `birole._native`: the library and the command for the Python package. Records cross as JSON.

mod engine;
mod errors;
mod files;
mod jobs;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command, and gives its exit status.
#[pyfunction]
fn main(py: Python<'_>, args: Vec<OsString>) -> u8 {
    py.detach(|| birole_cli::main(args))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        engine::{Engine, Stream},
        files::{Reader, read, read_dictionary, read_glossary, render, rows, write},
        jobs::{combine, evaluate, train},
        main,
    };
}
