//! What can be wrong with an input, and where.

use std::{fmt, io, sync::Arc};

/// A line of an input, shown as `file:line`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The path as it was given, or `<stdin>`.
    pub file: Arc<str>,
    /// The line, counted from 1.
    pub line: u64,
}

impl Place {
    /// The error for a record that starts here.
    pub fn malformed(&self, problem: impl Into<String>) -> Error {
        Error::Malformed { place: self.clone(), problem: problem.into(), id: None }
    }

    pub(crate) fn refusal(&self, problem: impl Into<String>) -> Error {
        Error::Refused { place: self.clone(), problem: problem.into() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Why an input could not be read. Each message is whole: it holds the place, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file could not be opened or read to its end.
    #[error("{file}: {cause}; check that the path names a whole, readable file")]
    Io {
        /// The path as it was given.
        file: String,
        /// What the system reported.
        cause: io::Error,
    },
    /// A line's bytes are not text.
    #[error(
        "{place}: not {expected} text; name the file's encoding with `encoding`, \
         such as gb18030, big5, windows-1252 or utf-16le"
    )]
    Encoding {
        /// The line at fault.
        place: Place,
        /// The encoding that it was read in.
        expected: &'static str,
    },
    /// A record breaks the rules of its format.
    #[error("{place}: {problem}")]
    Malformed {
        /// The line at fault.
        place: Place,
        /// The fault and its remedy.
        problem: String,
        /// The record's own id, if that much could be read.
        id: Option<String>,
    },
    /// The file cannot be read past this line.
    #[error("{place}: {problem}")]
    Refused {
        /// The line at fault.
        place: Place,
        /// The fault and its remedy.
        problem: String,
    },
    /// The file as a whole cannot be used in this way.
    #[error("{file}: {problem}")]
    Unusable {
        /// The path as it was given.
        file: String,
        /// The reason and its remedy.
        problem: &'static str,
    },
    /// The source and target files hold different numbers of sentences.
    #[error(
        "the two files differ in length: {} has {} and {} has {}; \
         give each line or sentence its translation at the same place, with an empty one where it has none, \
         or have running text aligned with `documents`",
        files[0], counts[0], files[1], counts[1]
    )]
    UnequalLengths {
        /// The source's path and the target's.
        files: [String; 2],
        /// How many records each holds.
        counts: [u64; 2],
    },
    /// A tree or link file holds more or fewer sentences than the input.
    #[error("{file} has {holds} for {sentences} sentences and the input has {records}; make the file from this input")]
    UnequalCounts {
        /// The path as it was given.
        file: String,
        /// `trees` or `links`.
        holds: &'static str,
        /// How many sentences the file holds.
        sentences: u64,
        /// How many records the input holds.
        records: u64,
    },
    /// A name is not that of a format.
    #[error("{name:?} is not a format; use one of {}", known.join(", "))]
    UnknownFormat {
        /// The name that was given.
        name: String,
        /// The names that there are.
        known: &'static [&'static str],
    },
}

impl Error {
    /// The same fault, of the record with this id.
    pub(crate) fn of_record(mut self, own: &str) -> Self {
        if let Self::Malformed { id, .. } = &mut self {
            *id = (!own.is_empty()).then(|| own.into());
        }
        self
    }

    /// Whether it costs one record, and reading may go on.
    pub fn is_local(&self) -> bool {
        matches!(self, Self::Malformed { .. })
    }
}
