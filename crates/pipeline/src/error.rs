//! Failures that stop a whole job. A record that cannot be labelled carries its own `error` instead.

use std::{
    io,
    path::{Path, PathBuf},
};

/// An option that is out of range, or does not suit another.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{option}`: {problem}")]
#[non_exhaustive]
pub struct InvalidOption {
    /// Its name.
    pub option: &'static str,
    /// What is wrong, and what to give instead.
    pub problem: String,
}

impl InvalidOption {
    #[doc(hidden)]
    pub fn new(option: &'static str, problem: impl Into<String>) -> Self {
        Self { option, problem: problem.into() }
    }

    /// The value that `name` stands for among the `named` ones, or else the error that lists them.
    #[doc(hidden)]
    pub fn choose<T: Copy>(option: &'static str, name: &str, named: &[(&str, T)]) -> Result<T, Self> {
        named.iter().find(|(known, _)| *known == name).map(|&(_, value)| value).ok_or_else(|| {
            let known = Vec::from_iter(named.iter().map(|(known, _)| *known)).join(", ");
            Self::new(option, format!("{name:?} is not one of {known}"))
        })
    }

    /// The error for a rule that is both added and dropped.
    #[doc(hidden)]
    pub fn contradicted(rule: birole_decode::Rule) -> Self {
        Self::new("with", format!("{rule} is given to `without` too; keep one"))
    }
}

/// Why a job could not be done. Each message is whole: it holds the place, the cause and the remedy. It names a setting
/// in backticks, as in `` `max_chars` `` or `` `format=csv` ``, which a front end may respell.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The encoder could not be fetched or read.
    #[error(transparent)]
    Encoder(#[from] birole_encoder::Error),
    /// An option is wrong.
    #[error(transparent)]
    Option(#[from] InvalidOption),
    /// An output cannot be scored against this gold, or not in this way.
    #[error("{0}")]
    Incomparable(String),
    /// An input could not be read.
    #[error(transparent)]
    Format(#[from] birole_formats::Error),
    /// A file of a model is missing, damaged or from a later release.
    #[error(
        "{}: {problem}\nCopy the model's folder again, whole, or use a built-in model: `model=base` or `model=small`",
        path.display()
    )]
    Model {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// The encoder's weights are not those that the model was trained on.
    #[error(
        "{}: this is not the encoder that the model was trained on, or it is damaged (checksum {found:08x}, not \
         {expected:08x})\nName the right folder with `encoder`; the model's model.json says which encoder it needs",
        folder.display()
    )]
    WrongEncoder {
        /// The encoder's folder.
        folder: PathBuf,
        /// The checksum of its weights.
        found: u32,
        /// The checksum that the model holds.
        expected: u32,
    },
    /// A corpus cannot be learnt from.
    #[error("{place}: {problem}")]
    Corpus {
        /// The file, and the line if one is at fault.
        place: String,
        /// The fault and its remedy.
        problem: String,
    },
    /// The system would not start threads.
    #[error("cannot start threads: {0}; ask for fewer with `threads`")]
    Threads(String),
    /// A file or folder could not be read or written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system reported.
        cause: io::Error,
    },
}

impl Error {
    #[doc(hidden)]
    pub fn model(path: &Path, problem: impl ToString) -> Self {
        Self::Model { path: path.into(), problem: problem.to_string() }
    }

    #[doc(hidden)]
    pub fn corpus(place: impl ToString, problem: impl Into<String>) -> Self {
        Self::Corpus { place: place.to_string(), problem: problem.into() }
    }

    #[doc(hidden)]
    pub fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }
}
