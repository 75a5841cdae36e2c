//! The file of corrections. It is written anew and moved into place at each change, so it is always whole.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use crate::Error;

pub(crate) struct Corrections {
    path: PathBuf,
    /// `FILE.lock`. The system frees it when the process ends, however that is.
    _lock: File,
    /// Its size and time when it was last read or written here.
    stamp: Option<(u64, SystemTime)>,
}

impl Corrections {
    /// Takes the file for this process, and gives what it holds.
    pub fn open(path: &Path) -> Result<(Self, String), Error> {
        let failed = |cause| failure(path, cause);
        let lock = File::options().create(true).append(true).open(path.with_added_extension("lock")).map_err(failed)?;
        // Some network file systems have no locks.
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(Error::File(format!("another server is writing {}; use that one, or stop it", path.display())));
        }
        let text = if path.exists() { fs::read_to_string(path).map_err(failed)? } else { String::new() };
        Ok((Self { path: path.into(), _lock: lock, stamp: stamp(path) }, text))
    }

    /// Returns once these lines are on the disk.
    pub fn save<'a>(&mut self, lines: impl Iterator<Item = &'a str>) -> Result<(), Error> {
        if stamp(&self.path).is_some_and(|now| Some(now) != self.stamp) {
            return Err(Error::Conflict(
                "another program has changed the file of corrections; start the server again".into(),
            ));
        }
        self.replace(lines).map_err(|cause| failure(&self.path, cause))?;
        self.stamp = stamp(&self.path);
        Ok(())
    }

    fn replace<'a>(&self, mut lines: impl Iterator<Item = &'a str>) -> io::Result<()> {
        let partial = self.path.with_added_extension("partial");
        let mut file = BufWriter::new(File::create(&partial)?);
        lines.try_for_each(|line| writeln!(file, "{line}"))?;
        let file = file.into_inner()?;
        fs::metadata(&self.path).map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        file.sync_all()?;
        fs::rename(&partial, &self.path)?;
        // The new name outlasts a power cut once its folder is synced. Windows cannot open a folder.
        self.path.parent().and_then(|folder| File::open(folder).ok()).map_or(Ok(()), |folder| folder.sync_all())
    }
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    fs::metadata(path).and_then(|it| Ok((it.len(), it.modified()?))).ok()
}

fn failure(path: &Path, cause: io::Error) -> Error {
    Error::File(format!("cannot use {}: {cause}", path.display()))
}
