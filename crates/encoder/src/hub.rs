//! The encoder's files in the model hub's usual cache, which other tools share. Each is checked against its hash.

use std::{
    env,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};

use crate::{Error, download::download};

pub(crate) const MODEL: &str = "FacebookAI/xlm-roberta-base";
pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";
/// The commit that the shipped model was trained on.
const REVISION: &str = "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089";

/// A file as it is in that commit.
pub(crate) struct Pinned {
    pub(crate) name: &'static str,
    pub(crate) bytes: u64,
    sha256: &'static str,
}

const FILES: [Pinned; 3] = [
    Pinned { name: CONFIG, bytes: 615, sha256: "d66ed8cd4f2a93b358c245e50736fa389ed4f35c0bae7aad0b32abb20c62b579" },
    Pinned {
        name: TOKENIZER,
        bytes: 9_096_718,
        sha256: "a898ea75433890f6610f4e470b8ebeb0c21dce5c8dd61f892eb09eb5919d2e2c",
    },
    Pinned {
        name: WEIGHTS,
        bytes: 1_115_567_652,
        sha256: "6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb",
    },
];

impl Pinned {
    pub(crate) fn url(&self) -> String {
        let endpoint = variable("HF_ENDPOINT").unwrap_or("https://huggingface.co".into());
        format!("{}/{MODEL}/resolve/{REVISION}/{}", endpoint.trim_end_matches('/'), self.name)
    }

    fn is_at(&self, path: &Path) -> io::Result<bool> {
        let (mut file, mut hash, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 18]);
        while let count @ 1.. = file.read(&mut buffer)? {
            hash.update(&buffer[..count]);
        }
        Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect::<String>() == self.sha256)
    }
}

struct Cache {
    root: PathBuf,
    /// Where the hub's own tools put this commit's files.
    snapshot: PathBuf,
    /// The lock, unfinished downloads, and a stamp for each file that has been checked.
    own: PathBuf,
}

/// The encoder's folder in the cache, downloaded first if it is not there whole. Honours `HF_HOME` and `HF_HUB_OFFLINE`.
pub fn fetch() -> Result<PathBuf, Error> {
    let cache = Cache::from_environment();
    if !FILES.iter().all(|file| cache.is_stamped(file)) {
        match cache.lock() {
            Ok(_turn) => FILES.iter().try_for_each(|file| cache.fill(file))?,
            // A read-only cache can keep no stamp, and hashing would slow every start.
            Err(_) if FILES.iter().all(|file| cache.stamp(file).is_some()) => {}
            Err(cause) => return Err(cache.unwritable(cause)),
        }
    }
    Ok(cache.snapshot)
}

impl Cache {
    fn from_environment() -> Self {
        let path = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let caches = || path("XDG_CACHE_HOME").unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache"));
        let home = || path("HF_HOME").unwrap_or_else(|| caches().join("huggingface"));
        let root = path("HF_HUB_CACHE").or(path("HUGGINGFACE_HUB_CACHE")).unwrap_or_else(|| home().join("hub"));
        let model = format!("models--{}", MODEL.replace('/', "--"));
        let snapshot = root.join(&model).join("snapshots").join(REVISION);
        Self { snapshot, own: root.join(".locks").join(model).join("birole"), root }
    }

    /// What changes when the cached file does, if it is there and of the right size.
    fn stamp(&self, file: &Pinned) -> Option<String> {
        let found = fs::metadata(self.snapshot.join(file.name)).ok().filter(|found| found.len() == file.bytes)?;
        Some(format!("{} {:?}", file.sha256, found.modified().ok()))
    }

    fn is_stamped(&self, file: &Pinned) -> bool {
        self.stamp(file).is_some_and(|now| fs::read_to_string(self.own.join(file.name)).is_ok_and(|then| then == now))
    }

    /// Waits for any other run that is filling the cache.
    fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.own)?;
        let lock = File::create(self.own.join("lock"))?;
        // Some network file systems have no locks.
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            eprintln!("Waiting for another run to fetch the encoder");
            lock.lock()?;
        }
        Ok(lock)
    }

    fn fill(&self, file: &Pinned) -> Result<(), Error> {
        let (path, failed) = (self.snapshot.join(file.name), |cause| self.unwritable(cause));
        if !self.is_stamped(file) && !file.is_at(&path).unwrap_or(false) {
            if variable("HF_HUB_OFFLINE")
                .is_some_and(|value| ["1", "true", "yes", "on"].contains(&&*value.to_lowercase()))
            {
                return Err(Error::Offline { file: file.name, cache: self.root.clone() });
            }
            let partial = self.own.join(file.name).with_added_extension("partial");
            let is_resumed = partial.exists();
            download(file, &partial).map_err(failed)?.map_err(|cause| Error::Download { file: file.name, cause })?;
            if !file.is_at(&partial).map_err(failed)? {
                fs::remove_file(&partial).map_err(failed)?;
                if is_resumed {
                    return self.fill(file);
                }
                return Err(Error::Download {
                    file: file.name,
                    cause: "what came is not that file, by its SHA-256".into(),
                });
            }
            fs::create_dir_all(&self.snapshot).and_then(|()| fs::rename(&partial, &path)).map_err(failed)?;
        }
        fs::write(self.own.join(file.name), self.stamp(file).unwrap_or_default()).map_err(failed)
    }

    fn unwritable(&self, cause: io::Error) -> Error {
        Error::Cache { cache: self.root.clone(), cause }
    }
}

pub(crate) fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}
