//! What an output's path leads to.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

/// Linux follows no more links either.
const MOST_LINKS: usize = 40;

/// Where output goes.
pub enum Destination {
    /// A device, a pipe, or a file that the process was given open. It is written to, and never erased or replaced.
    Stream(Box<dyn Write>),
    /// The regular file to make or replace, which is no link.
    File(PathBuf),
}

impl Destination {
    /// Follows `path` through any links. A read-only file is refused, though its folder would let it be replaced.
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut path = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let folder = path.parent().map_or(Ok(path.clone()), fs::canonicalize)?;
            let is_descriptor = folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd");
            match (path.file_name().and_then(|name| name.to_str()), fs::read_link(&path)) {
                (Some("1"), _) if is_descriptor => return Ok(Self::Stream(Box::new(io::stdout()))),
                (Some("2"), _) if is_descriptor => return Ok(Self::Stream(Box::new(io::stderr()))),
                (_, Ok(next)) if !is_descriptor => path = folder.join(next),
                _ => {
                    return match fs::metadata(&path) {
                        Ok(old) if is_descriptor || !old.is_file() => {
                            Ok(Self::Stream(Box::new(File::options().append(true).open(&path)?)))
                        }
                        Ok(old) if old.permissions().readonly() => Err(io::Error::new(
                            io::ErrorKind::PermissionDenied,
                            "it is read-only; write to another file",
                        )),
                        _ => Ok(Self::File(folder.join(path.file_name().unwrap_or_default()))),
                    };
                }
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }
}
