//! What training has finished so far, so that a stopped run goes on from there.
//!
//! Each file holds a key, a checksum of all that it was made from. One with another key is outdated, and is made anew.

use std::path::{Path, PathBuf};

use serde::{Serialize, de::DeserializeOwned};

use birole_pipeline::{Error, Monitor, model::file};

/// A checksum of inputs.
pub(crate) fn key(inputs: &impl Serialize) -> u32 {
    crc32fast::hash(&serde_json::to_vec(inputs).expect("inputs are plain data"))
}

/// A checksum of weights, at the precision that they are stored in.
pub(crate) fn fingerprint(weights: &impl Serialize) -> u32 {
    key(&file::wrap(weights).first_chunk::<{ file::HEADER }>())
}

/// Where a run's progress goes: what is finished to disk, and what is under way to a monitor.
pub(crate) struct Checkpoints {
    folder: PathBuf,
    pub(crate) monitor: Monitor,
}

impl Checkpoints {
    /// Those of the model that is being written to `folder`.
    pub(crate) fn of(folder: &Path, monitor: &Monitor) -> Result<Self, Error> {
        let folder = folder.join("checkpoints");
        std::fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
        Ok(Self { folder, monitor: monitor.clone() })
    }

    pub(crate) fn load<T: DeserializeOwned>(&self, name: &str, key: u32) -> Option<T> {
        let (found, value): (u32, T) = file::unwrap(&std::fs::read(self.folder.join(name)).ok()?).ok()?;
        (found == key).then_some(value)
    }

    pub(crate) fn save(&self, name: &str, key: u32, value: &impl Serialize) -> Result<(), Error> {
        file::replace(&self.folder.join(name), &file::wrap(&(key, value)))
    }

    /// The saved value, or else what `make` gives, saved. Either way its weights are at the precision that they are
    /// stored in, so a resumed run goes on from the same ones.
    pub(crate) fn get<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        key: u32,
        make: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        if let Some(saved) = self.load(name, key) {
            return Ok(saved);
        }
        let (path, bytes) = (self.folder.join(name), file::wrap(&(key, make()?)));
        file::replace(&path, &bytes)?;
        file::unwrap::<(u32, T)>(&bytes).map(|(_, value)| value).map_err(|problem| Error::model(&path, problem))
    }
}
