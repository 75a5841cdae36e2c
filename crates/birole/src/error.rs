//! Failures that stop a whole job. A record that cannot be labelled carries its own `error` instead.

use std::{
    io,
    path::{Path, PathBuf},
};

/// Why a job could not be done. Each message is whole: it holds the place, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The encoder could not be fetched or read.
    #[error(transparent)]
    Encoder(#[from] birole_encoder::Error),
    /// A corpus could not be read.
    #[error(transparent)]
    Format(#[from] birole_formats::Error),
    /// A file of a model is missing, damaged or from a later release.
    #[error(
        "{}: {problem}\nCopy the model's folder again, whole, or leave out --model to use the built-in model",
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
         {expected:08x})\nName the right folder with --encoder; the built-in model needs FacebookAI/xlm-roberta-base",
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
    #[error("cannot start threads: {0}; ask for fewer with --threads")]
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
    pub(crate) fn model(path: &Path, problem: impl ToString) -> Self {
        Self::Model { path: path.into(), problem: problem.to_string() }
    }

    pub(crate) fn corpus(place: impl ToString, problem: impl Into<String>) -> Self {
        Self::Corpus { place: place.to_string(), problem: problem.into() }
    }

    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.into(), cause }
    }
}
