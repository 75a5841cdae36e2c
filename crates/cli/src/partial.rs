//! An output file in the making. It is written as `FILE.partial` and moved into place at the end, so a failed run leaves
//! the old one. `FILE.resume` says how much of it is sound, and of which job.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

/// The journal is rewritten in place at this size: one such write is whole after a kill, and needs no room on a full disk.
const JOURNAL_BYTES: usize = 400;

/// Checksums of all that decides a run's output.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub input: u32,
    pub model: u32,
    pub settings: u32,
}

/// How far a run has got.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tally {
    pub records: usize,
    pub failed: usize,
}

#[derive(Default, Serialize, Deserialize)]
struct Journal {
    identity: Identity,
    tally: Tally,
    bytes: u64,
    checksum: u32,
}

pub struct Partial {
    path: PathBuf,
    file: File,
    /// Only a run that can be resumed has one.
    journal: Option<(File, Identity)>,
    bytes: u64,
    checksum: crc32fast::Hasher,
    /// Whether the files outlive a run that fails.
    kept: bool,
}

/// The partial file and the journal of the output `path`.
pub fn sidecars(path: &Path) -> [PathBuf; 2] {
    ["partial", "resume"].map(|extension| path.with_added_extension(extension))
}

impl Partial {
    /// Starts the file for `path`, which is no link, or with `resume` takes up what a run of the same identity left.
    pub fn open(path: PathBuf, identity: Option<Identity>, resume: bool) -> Result<(Self, Tally)> {
        let [partial, journal] = sidecars(&path);
        let open = |path| File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = open(&partial)?;
        // Some network file systems have no locks.
        ensure!(!matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)), "another run is writing it");
        if let Ok(old) = fs::metadata(&path) {
            file.set_permissions(old.permissions())?;
        }
        let left = fs::read(&journal).ok().filter(|bytes| resume && !bytes.is_empty());
        let journal = identity.map(|identity| open(&journal).map(|file| (file, identity))).transpose()?;
        let mut this = Self { path, file, journal, bytes: 0, checksum: Default::default(), kept: true };
        let tally = match left.zip(identity) {
            Some((left, identity)) => this.take_up(&left, identity)?,
            None => Tally::default(),
        };
        this.kept = tally.records > 0;
        this.file.set_len(this.bytes)?;
        this.file.seek(SeekFrom::End(0))?;
        this.checkpoint(tally)?;
        Ok((this, tally))
    }

    fn take_up(&mut self, journal: &[u8], now: Identity) -> Result<Tally> {
        const REMEDY: &str = "leave out --resume to start again";
        let Journal { identity: then, tally, bytes, checksum } =
            serde_json::from_slice(journal).with_context(|| format!("its .resume file is damaged; {REMEDY}"))?;
        let changes = [
            (then.input != now.input, "another input"),
            (then.model != now.model, "another model"),
            (then.settings != now.settings, "other flags or another release"),
        ];
        if let Some((_, change)) = changes.iter().find(|(changed, _)| *changed) {
            bail!("the unfinished run had {change}; give the same command again, or {REMEDY}");
        }
        add_to(&mut self.checksum, (&self.file).take(bytes))?;
        ensure!(self.checksum.clone().finalize() == checksum, "its .partial file is cut off or changed; {REMEDY}");
        self.bytes = bytes;
        Ok(tally)
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.checksum.update(bytes);
        self.bytes += bytes.len() as u64;
        self.file.write_all(bytes).inspect_err(|_| self.kept = self.journal.is_some())
    }

    /// Notes that all that is written so far is sound, and holds these records.
    pub fn checkpoint(&mut self, tally: Tally) -> io::Result<()> {
        let Some((file, identity)) = &mut self.journal else { return Ok(()) };
        let (identity, checksum) = (*identity, self.checksum.clone().finalize());
        let journal = serde_json::to_string(&Journal { identity, tally, bytes: self.bytes, checksum })?;
        file.rewind()?;
        file.write_all(format!("{journal:JOURNAL_BYTES$}").as_bytes())
    }

    /// Whether a failed run can be taken up again.
    pub fn is_kept(&self) -> bool {
        self.kept
    }

    /// Whether there is an old file in its place.
    pub fn replaces(&self) -> bool {
        self.path.exists()
    }

    /// Whether the old file, if there is one, agrees with all that is written so far.
    pub fn continues_old(&self) -> bool {
        let start = |file: &File| {
            let mut start = Vec::new();
            file.take(self.bytes).read_to_end(&mut start).map(|_| start)
        };
        // Windows lets only the handle that holds the lock read the file. Reading it leaves it at its end again.
        let new = (&self.file).rewind().and_then(|()| start(&self.file));
        File::open(&self.path)
            .and_then(|old| start(&old))
            .map_or(true, |old| new.is_ok_and(|new| new.starts_with(&old)))
    }

    /// Moves the file into its place.
    pub fn finish(mut self) -> io::Result<()> {
        self.kept = self.journal.is_some();
        self.file.sync_all()?;
        fs::rename(&sidecars(&self.path)[0], &self.path)?;
        self.kept = false;
        Ok(())
    }
}

impl Drop for Partial {
    fn drop(&mut self) {
        for path in sidecars(&self.path).iter().filter(|_| !self.kept) {
            fs::remove_file(path).ok();
        }
    }
}

/// Adds all of `bytes` to a checksum.
pub fn add_to(checksum: &mut crc32fast::Hasher, mut bytes: impl Read) -> io::Result<()> {
    let mut buffer = vec![0; 1 << 16];
    loop {
        match bytes.read(&mut buffer)? {
            0 => return Ok(()),
            count => checksum.update(&buffer[..count]),
        }
    }
}
