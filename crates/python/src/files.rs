//! Reading and writing. Records cross as JSON.

use std::{
    path::PathBuf,
    str::FromStr,
    sync::{Mutex, PoisonError, mpsc},
};

use birole::{Entry, Error, OutputFormat, ReadLimits, ReadOptions, Record, Which, Writer, read_json};
use pyo3::prelude::*;

use crate::errors::{exception, value_error};

pub fn to_json(record: &Record) -> String {
    serde_json::to_string(record).expect("a record is plain data")
}

/// The record at this place, from 1. One that is not sound has an `error`.
pub fn from_json(text: &str, number: u64) -> Record {
    read_json(text, number, &ReadOptions::default())
}

/// A name that may be `None`, as what it stands for.
pub fn parse<T: FromStr<Err: ToString>>(name: Option<&str>) -> PyResult<Option<T>> {
    name.map(str::parse).transpose().map_err(value_error)
}

pub fn limits(encoding: Option<&str>) -> PyResult<ReadLimits> {
    let mut limits = ReadLimits::default();
    limits.encoding = parse(encoding)?;
    Ok(limits)
}

/// An iterator of records. It warns of what it finds out about its input.
#[pyclass(frozen)]
pub struct Reader {
    entries: Mutex<Box<dyn Iterator<Item = Result<Entry, Error>> + Send>>,
    notes: Mutex<mpsc::Receiver<String>>,
}

impl Reader {
    pub fn new<E: Into<Error> + 'static>(entries: impl Iterator<Item = Result<Entry, E>> + Send + 'static) -> Self {
        Self {
            entries: Mutex::new(Box::new(entries.map(|entry| entry.map_err(Into::into)))),
            notes: Mutex::new(mpsc::channel().1),
        }
    }

    fn warn(&self, py: Python<'_>) -> PyResult<()> {
        let notes = Vec::from_iter(self.notes.lock().unwrap_or_else(PoisonError::into_inner).try_iter());
        notes
            .into_iter()
            .try_for_each(|note| py.import("warnings")?.call_method1("warn", (note, py.None(), 2)).map(drop))
    }
}

#[pymethods]
impl Reader {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<String>> {
        let entry = py.detach(|| self.entries.lock().unwrap_or_else(PoisonError::into_inner).next());
        self.warn(py)?;
        Ok(entry.transpose().map_err(exception)?.map(|entry| to_json(&entry.record)))
    }
}

/// The records of a file or two.
#[pyfunction]
pub fn read(
    py: Python<'_>,
    paths: (PathBuf, Option<PathBuf>),
    format: Option<&str>,
    tokenized: bool,
    langs: Vec<String>,
    columns: Vec<String>,
    encoding: Option<&str>,
) -> PyResult<Reader> {
    let options = ReadOptions { format: parse(format)?, tokenized, langs, columns, limits: limits(encoding)? };
    let records = py.detach(|| birole::read(&paths.0, paths.1.as_deref(), &options)).map_err(exception)?;
    let (sender, notes) = mpsc::channel();
    let records = records.with_listener(move |note| drop(sender.send(note.into())));
    let reader = Reader { notes: Mutex::new(notes), ..Reader::new(records.keeping_places()) };
    reader.warn(py).map(|()| reader)
}

#[pyfunction]
pub fn read_dictionary(path: PathBuf) -> PyResult<Vec<String>> {
    birole::read_dictionary(&path, &ReadLimits::default()).map_err(exception)
}

/// A term's text and its language.
type Term = (String, Option<String>);

/// A glossary's pairs of terms.
#[pyfunction]
pub fn read_glossary(path: PathBuf, langs: Vec<String>) -> PyResult<Vec<[Term; 2]>> {
    let pairs = birole::read_glossary(&path, &langs, &ReadLimits::default()).map_err(exception)?;
    Ok(pairs.into_iter().map(|terms| terms.map(|term| (term.text, term.lang))).collect())
}

/// Writes what an iterable gives. If that raises, so does this, and any old file is left.
#[pyfunction]
pub fn write(records: &Bound<'_, PyAny>, path: PathBuf, format: Option<&str>, side: Option<&str>) -> PyResult<()> {
    let mut raised = None;
    let records = records.try_iter()?.zip(1..).map(|(text, number)| {
        text.and_then(|text| Ok(from_json(text.extract()?, number))).map_err(|error| {
            raised = Some(error);
            birole::Error::Io { path: path.clone(), cause: std::io::ErrorKind::Interrupted.into() }
        })
    });
    let written = birole::write(&path, parse(format)?, parse::<Which>(side)?, records);
    raised.map_or_else(|| written.map_err(exception), Err)
}

/// The records as a whole file in the named format.
#[pyfunction]
pub fn render(records: Vec<String>, format: &str) -> PyResult<String> {
    let mut writer = Writer::new(Vec::new(), format.parse::<OutputFormat>().map_err(value_error)?);
    writer.begin()?;
    records.iter().try_for_each(|record| writer.write(&from_json(record, 1)))?;
    writer.end()?;
    String::from_utf8(writer.into_inner()).map_err(value_error)
}

/// The CSV's column names, and a record's rows in it, as JSON.
#[pyfunction]
pub fn rows(record: &str) -> PyResult<String> {
    serde_json::to_string(&(birole_formats::columns(), birole_formats::rows(&from_json(record, 1))))
        .map_err(value_error)
}
