//! Office files, which are zip archives of XML.

use std::{
    io::{self, Cursor, Read},
    path::Path,
};

use zip::ZipArchive;

use super::text::{io_error, is_stdin, name, open_file};
use crate::{Error, Place, ReadLimits};

pub(super) type Archive = ZipArchive<Cursor<Vec<u8>>>;

/// The error for a file that is not a whole one of its `kind`.
pub(super) fn damaged(path: &Path, kind: &str, cause: impl ToString) -> Error {
    let problem =
        format!("this is no whole {kind} file ({}); save it again as one, with no password", cause.to_string());
    Place { file: name(path).into(), line: 1 }.refusal(problem)
}

/// Opens an archive that is within the limits. It is unpacked to find that out, since its own sizes may be false.
pub(super) fn open(path: &Path, kind: &str, limits: &ReadLimits) -> Result<Archive, Error> {
    let (place, most) = (Place { file: name(path).into(), line: 1 }, limits.max_file_bytes as u64);
    let file: Box<dyn Read> = if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(open_file(path)?) };
    let mut bytes = Vec::new();
    let packed =
        file.take(most.saturating_add(1)).read_to_end(&mut bytes).map_err(|cause| io_error(path, cause))? as u64;
    let within = |size| if size > most { Err(limits.too_large()) } else { limits.check_compression(packed, size) };
    within(packed).map_err(|problem| place.refusal(problem))?;
    let (mut archive, mut unpacked) = (ZipArchive::new(Cursor::new(bytes)).map_err(|it| damaged(path, kind, it))?, 0);
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|cause| damaged(path, kind, cause))?;
        let counted = io::copy(&mut part.take((most - unpacked).saturating_add(1)), &mut io::sink());
        unpacked += counted.map_err(|cause| damaged(path, kind, cause))?;
        within(unpacked).map_err(|problem| place.refusal(problem))?;
    }
    Ok(archive)
}
