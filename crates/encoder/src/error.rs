//! What can go wrong in getting the encoder, each with its remedy.

use std::path::{Path, PathBuf};

const SMALL: &str = "`model=small` needs no encoder and no download: it is built in";

/// The encoder could not be fetched or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The hub did not give a file.
    #[error(
        "could not download {file} of {encoder} from the model hub: {cause}\n\
         Check the network and try again, or copy that model's folder here and name it with `encoder=DIR`\n\
         {SMALL}"
    )]
    Download {
        /// The encoder's name.
        encoder: String,
        /// The file's name.
        file: &'static str,
        /// Why not.
        cause: String,
    },
    /// A file is not cached, and downloads are switched off.
    #[error(
        "{file} of {encoder} is not whole in the cache {}, and HF_HUB_OFFLINE is set\n\
         Unset it to download the encoder, or name that model's folder with `encoder=DIR`\n\
         {SMALL}", cache.display()
    )]
    Offline {
        /// The encoder's name.
        encoder: String,
        /// The file's name.
        file: &'static str,
        /// Where it was looked for.
        cache: PathBuf,
    },
    /// The cache is read-only or full.
    #[error(
        "cannot put the encoder into the cache {}: {cause}\n\
         Set HF_HOME to a writable folder with 1.2 GB free, or name a copy of {encoder} with `encoder=DIR`\n\
         {SMALL}", cache.display()
    )]
    Cache {
        /// The encoder's name.
        encoder: String,
        /// Its folder.
        cache: PathBuf,
        /// What the system reported.
        cause: std::io::Error,
    },
    /// A file of the encoder is missing, damaged or of another model.
    #[error(
        "{}: {problem}\n\
         The encoder's folder must hold config.json, tokenizer.json and model.safetensors of {encoder}, whole; \
         fetch them again\n\
         {SMALL}", path.display()
    )]
    File {
        /// The encoder's name.
        encoder: String,
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
}

impl Error {
    pub(crate) fn file(path: &Path, problem: impl ToString) -> Self {
        Self::File { encoder: "the model's encoder".into(), path: path.into(), problem: problem.to_string() }
    }

    /// The same fault, of the encoder with this name.
    pub(crate) fn of(mut self, name: &str) -> Self {
        if let Self::File { encoder, .. } = &mut self {
            *encoder = name.into();
        }
        self
    }
}
