//! The encoder's files in the model hub's usual cache, which other tools share. Each is checked against its hash.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};

use crate::{
    Description, Error,
    description::PinnedFile,
    download::download,
    environment::{self, is_on, variable},
};

/// What [`fetch`] is doing, for a front end to show.
#[derive(Clone, Copy, Debug)]
pub enum Fetching<'a> {
    /// Another process is filling the cache.
    Waiting,
    /// A file has got this far.
    Downloading {
        /// Its name.
        file: &'a str,
        /// The bytes that are here.
        done: u64,
        /// Its size.
        total: u64,
    },
}

/// A file's name, and what it must hold.
type Wanted<'a> = (&'static str, &'a PinnedFile);

fn has_hash(path: &Path, pinned: &PinnedFile) -> io::Result<bool> {
    let (mut file, mut hash, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 18]);
    while let count @ 1.. = file.read(&mut buffer)? {
        hash.update(&buffer[..count]);
    }
    Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect::<String>() == pinned.sha256)
}

struct Cache<'a> {
    encoder: &'a Description,
    report: &'a dyn Fn(Fetching<'_>),
    root: PathBuf,
    /// Where the hub's own tools put this commit's files.
    snapshot: PathBuf,
    /// The lock, unfinished downloads, and a stamp for each file that has been checked.
    own: PathBuf,
}

/// The encoder's folder in the cache, downloaded first if it is not there whole. Honours `HF_HOME` and `HF_HUB_OFFLINE`.
pub fn fetch(encoder: &Description, report: &dyn Fn(Fetching<'_>)) -> Result<PathBuf, Error> {
    let (cache, files) = (Cache::from_environment(encoder, report), encoder.files());
    if !files.iter().all(|&file| cache.is_stamped(file)) {
        match cache.lock() {
            Ok(_lock) => {
                files.iter().try_for_each(|&file| cache.fill(file))?;
                cache.name_main().map_err(|cause| cache.unwritable(cause))?;
            }
            // A read-only cache can keep no stamp, and hashing would slow every start.
            Err(_) if files.iter().all(|&file| cache.stamp(file).is_some()) => {}
            Err(cause) => return Err(cache.unwritable(cause)),
        }
    }
    Ok(cache.snapshot)
}

impl<'a> Cache<'a> {
    fn from_environment(encoder: &'a Description, report: &'a dyn Fn(Fetching<'_>)) -> Self {
        let root = environment::cache();
        let model = format!("models--{}", encoder.repository.replace('/', "--"));
        let snapshot = root.join(&model).join("snapshots").join(&encoder.revision);
        Self { encoder, report, snapshot, own: root.join(".locks").join(model).join("birole"), root }
    }

    /// The cached file's hash and modification time, if it is there and of the right size. A file whose stamp has not
    /// changed since it was hashed is not hashed again.
    fn stamp(&self, (name, pinned): Wanted<'_>) -> Option<String> {
        let found = fs::metadata(self.snapshot.join(name)).ok().filter(|found| found.len() == pinned.bytes)?;
        Some(format!("{} {:?}", pinned.sha256, found.modified().ok()))
    }

    fn is_stamped(&self, file: Wanted<'_>) -> bool {
        self.stamp(file).is_some_and(|now| fs::read_to_string(self.own.join(file.0)).is_ok_and(|then| then == now))
    }

    /// Waits for any other run that is filling the cache.
    fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.own)?;
        let lock = File::create(self.own.join("lock"))?;
        // Some network file systems have no locks.
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            (self.report)(Fetching::Waiting);
            lock.lock()?;
        }
        Ok(lock)
    }

    fn fill(&self, wanted @ (file, pinned): Wanted<'_>) -> Result<(), Error> {
        let (path, failed) = (self.snapshot.join(file), |cause| self.unwritable(cause));
        let Description { repository, revision, .. } = self.encoder;
        if !self.is_stamped(wanted) && !has_hash(&path, pinned).unwrap_or(false) {
            if is_on("HF_HUB_OFFLINE") {
                return Err(Error::Offline { encoder: repository.clone(), file, cache: self.root.clone() });
            }
            let endpoint = variable("HF_ENDPOINT").unwrap_or("https://huggingface.co".into());
            let url = format!("{}/{repository}/resolve/{revision}/{file}", endpoint.trim_end_matches('/'));
            let not_sent = |cause| Error::Download { encoder: repository.clone(), file, cause };
            let partial = self.own.join(file).with_added_extension("partial");
            let is_resumed = partial.exists();
            let report = |done| (self.report)(Fetching::Downloading { file, done, total: pinned.bytes });
            download(&url, pinned.bytes, &partial, &report).map_err(failed)?.map_err(not_sent)?;
            if !has_hash(&partial, pinned).map_err(failed)? {
                fs::remove_file(&partial).map_err(failed)?;
                return if is_resumed {
                    self.fill(wanted)
                } else {
                    Err(not_sent("what came is not that file, by its SHA-256".into()))
                };
            }
            fs::create_dir_all(&self.snapshot).and_then(|()| fs::rename(&partial, &path)).map_err(failed)?;
        }
        fs::write(self.own.join(file), self.stamp(wanted).unwrap_or_default()).map_err(failed)
    }

    /// Offline, the hub's own tools find a snapshot by `refs/main`. One that they have written is left.
    fn name_main(&self) -> io::Result<()> {
        let refs = self.snapshot.parent().unwrap_or(&self.root).with_file_name("refs");
        if refs.join("main").exists() {
            return Ok(());
        }
        fs::create_dir_all(&refs).and_then(|()| fs::write(refs.join("main"), &self.encoder.revision))
    }

    fn unwritable(&self, cause: io::Error) -> Error {
        Error::Cache { encoder: self.encoder.repository.clone(), cache: self.root.clone(), cause }
    }
}
