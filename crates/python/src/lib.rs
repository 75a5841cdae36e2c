//! `birole._native`: the library and the command for the Python package. Records cross as JSON.

mod engine;

use std::ffi::OsString;

use birole::Record;
use birole_formats::{OutputFormat, ReadOptions, Writer, read_json};
use pyo3::prelude::*;

fn parse(record: &str) -> Record {
    read_json(record, 1, &ReadOptions::default())
}

/// Runs the command, and gives its exit status.
#[pyfunction]
fn main(py: Python<'_>, args: Vec<OsString>) -> u8 {
    py.detach(|| birole_cli::main(args))
}

/// The records as a whole file in the named format.
#[pyfunction]
fn render(records: Vec<String>, format: &str) -> PyResult<String> {
    let format: OutputFormat = format.parse().map_err(engine::value_error)?;
    let mut writer = Writer::new(Vec::new(), format);
    writer.begin()?;
    records.iter().try_for_each(|record| writer.write(&parse(record)))?;
    String::from_utf8(writer.into_inner()).map_err(engine::value_error)
}

/// The CSV's column names, and a record's rows in it, as JSON.
#[pyfunction]
fn rows(record: &str) -> PyResult<String> {
    serde_json::to_string(&(birole_formats::columns(), birole_formats::rows(&parse(record))))
        .map_err(engine::value_error)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        engine::{Engine, Stream},
        main, render, rows,
    };
}
