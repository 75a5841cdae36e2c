//! What can go wrong in getting the encoder, each with its remedy.

use std::path::{Path, PathBuf};

use crate::hub::MODEL;

/// The encoder could not be fetched or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The hub did not give a file.
    #[error(
        "could not download {file} of {MODEL} from the model hub: {cause}\n\
         Check the network and try again, or copy that model's folder here and name it with --encoder DIR"
    )]
    Download {
        /// The file's name.
        file: &'static str,
        /// Why not.
        cause: String,
    },
    /// A file is not cached, and downloads are switched off.
    #[error(
        "{file} of {MODEL} is not whole in the cache {}, and HF_HUB_OFFLINE is set\n\
         Unset it to download the encoder, or name that model's folder with --encoder DIR", cache.display()
    )]
    Offline {
        /// The file's name.
        file: &'static str,
        /// Where it was looked for.
        cache: PathBuf,
    },
    /// The cache is read-only or full.
    #[error(
        "cannot put the encoder into the cache {}: {cause}\n\
         Set HF_HOME to a writable folder with 1.2 GB free, or name a copy of {MODEL} with --encoder DIR", cache.display()
    )]
    Cache {
        /// Its folder.
        cache: PathBuf,
        /// What the system reported.
        cause: std::io::Error,
    },
    /// A file of the encoder is missing, damaged or of another model.
    #[error(
        "{}: {problem}\n\
         The encoder's folder must hold config.json, tokenizer.json and model.safetensors of {MODEL}, whole; \
         fetch them again", path.display()
    )]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
}

impl Error {
    pub(crate) fn file(path: &Path, problem: impl ToString) -> Self {
        Self::File { path: path.into(), problem: problem.to_string() }
    }
}
