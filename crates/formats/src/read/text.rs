//! Bytes as numbered lines and blocks of lines, in the same way for every format.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    iter,
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::{Error, Place, is_gzip};

/// A line without its line end.
#[derive(Clone)]
pub(super) struct Line {
    pub text: String,
    pub place: Place,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

/// The lines of UTF-8 text, or of UTF-16 with a byte-order mark. A failed read ends them.
pub(super) struct Lines {
    bytes: Option<Box<dyn BufRead + Send>>,
    place: Place,
}

impl Lines {
    pub fn open(path: &Path) -> Result<Self, Error> {
        Ok(if is_stdin(path) { Self::new(path, io::stdin()) } else { Self::new(path, open_file(path)?) })
    }

    pub fn new(path: &Path, bytes: impl Read + Send + 'static) -> Self {
        let bytes: Box<dyn Read + Send> =
            if is_gzip(path) { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
        // UTF-8 passes through unchecked, so that a bad byte is reported with its line and not replaced.
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        Self { bytes: Some(Box::new(BufReader::new(decoded))), place: Place { file: name(path).into(), line: 0 } }
    }

    /// What is left, as UTF-8, for a format whose lines mean nothing.
    pub fn into_bytes(self) -> (Box<dyn BufRead + Send>, Place) {
        (self.bytes.unwrap_or_else(|| Box::new(io::empty())), self.place)
    }

    /// The first readable line that is not blank, which shows the file's layout, and then all the lines.
    pub fn with_first(mut self) -> (Option<Line>, impl Iterator<Item = Result<Line, Error>> + Send) {
        let (mut first, mut seen) = (None, Vec::new());
        while first.is_none()
            && let Some(line) = self.next()
        {
            first = line.as_ref().ok().filter(|line| !line.is_blank()).cloned();
            seen.push(line);
        }
        (first, seen.into_iter().chain(self))
    }

    /// See [`blocks`].
    pub fn blocks(self) -> impl Iterator<Item = Result<Vec<Line>, Error>> + Send {
        blocks(self)
    }
}

/// Lines, some of which may have been read ahead.
pub(super) type LineStream = Box<dyn Iterator<Item = Result<Line, Error>> + Send>;

/// The runs of lines between blank lines; none is empty. An unreadable line spoils its own block alone.
pub(super) fn blocks(
    mut lines: impl Iterator<Item = Result<Line, Error>>,
) -> impl Iterator<Item = Result<Vec<Line>, Error>> {
    let blank = |line: &Result<Line, Error>| line.as_ref().is_ok_and(Line::is_blank);
    iter::from_fn(move || {
        let block: Vec<_> = lines.by_ref().skip_while(blank).take_while(|line| !blank(line)).collect();
        (!block.is_empty()).then(|| block.into_iter().collect())
    })
}

impl Iterator for Lines {
    type Item = Result<Line, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut bytes = match self.bytes.as_mut()?.split(b'\n').next() {
            Some(Ok(bytes)) => bytes,
            end => {
                self.bytes = None;
                return end?.err().map(|cause| Err(Error::Io { file: self.place.file.to_string(), cause }));
            }
        };
        self.place.line += 1;
        bytes.pop_if(|last| *last == b'\r');
        let place = self.place.clone();
        if place.line == 1 && bytes.contains(&b'\r') && self.bytes.as_mut()?.fill_buf().is_ok_and(<[u8]>::is_empty) {
            let problem = "its lines end in CR alone, as on old Macs; save it with LF or CRLF line ends";
            return Some(Err(Error::Unusable { file: place.file.to_string(), problem }));
        }
        Some(match String::from_utf8(bytes) {
            // No text holds NUL, but UTF-16 without its mark and binary files do.
            Ok(text) if !text.contains('\0') => Ok(Line { text, place }),
            _ => Err(Error::Encoding(place)),
        })
    }
}

pub(super) fn open_file(path: &Path) -> Result<File, Error> {
    if path.is_dir() {
        return Err(io_error(path, io::ErrorKind::IsADirectory.into()));
    }
    File::open(path).map_err(|cause| io_error(path, cause))
}

pub(super) fn io_error(path: &Path, cause: io::Error) -> Error {
    Error::Io { file: name(path), cause }
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the file.
pub(super) fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.display().to_string() }
}
