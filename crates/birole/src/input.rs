//! Labelled records to combine or to score, wherever they are.

use std::path::{Path, PathBuf};

use crate::{InputFormat, ReadError, ReadLimits, ReadOptions, Record, Records};

/// A file, or records in memory.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Input {
    /// A file; `-` is standard input.
    File(PathBuf),
    /// Records, after the name that messages call them by.
    Records(String, Vec<Record>),
}

impl Input {
    /// What messages call it.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::File(path) if path.as_os_str() == "-" => "<stdin>".into(),
            Self::File(path) => path.display().to_string(),
            Self::Records(name, _) => name.clone(),
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// The format that its extension names. Plain lines hold no labels, so they count as none.
    pub(crate) fn named_format(&self) -> Result<Option<InputFormat>, ReadError> {
        let format = self.path().map_or(Ok(InputFormat::Jsonl), InputFormat::from_path)?;
        Ok((format != InputFormat::Lines).then_some(format))
    }

    pub(crate) fn read(&self, format: InputFormat, limits: ReadLimits) -> Result<Records, ReadError> {
        match self {
            Self::File(path) => {
                crate::read(path, None, &ReadOptions { format: Some(format), limits, ..ReadOptions::default() })
            }
            Self::Records(name, records) => Ok(Records::from_records(name, records.clone())),
        }
    }
}
