//! Bytes as numbered lines and blocks of lines, in the same way for every format.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek},
    iter, mem,
    path::Path,
};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::bytes::{Unpacked, Unshrunk};
use crate::{Encoding, Error, Place, ReadLimits, is_gzip, limits::ALWAYS_UNPACKED};

/// How many blank lines are held in the search for a file's first text.
const LOOK_AHEAD: usize = 100_000;

/// A line without its line end.
#[derive(Clone)]
pub(super) struct Line {
    pub text: String,
    pub place: Place,
    /// What ended it, which is part of the text inside a quoted cell.
    pub ending: String,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

/// The lines of a text. One that is too long is an error in its place; any other error ends them.
pub(super) struct Lines {
    /// UTF-8, as yet unchecked.
    pub bytes: Box<dyn BufRead + Send>,
    pub place: Place,
    /// Its encoding is set only if this file is in it.
    pub limits: ReadLimits,
    /// Whether the next line may be long in coming.
    pub is_pipe: bool,
    line_end: u8,
    /// Whether the rest of a line that was too long is still to be passed.
    in_long_line: bool,
}

impl Lines {
    pub fn open(path: &Path, limits: &ReadLimits) -> Result<Self, Error> {
        let failed = |cause| io_error(path, cause);
        let as_utf8 = ReadLimits { encoding: None, ..*limits };
        let file = (!is_stdin(path)).then(|| open_file(path)).transpose()?;
        let stream =
            |file: Option<File>| file.map_or::<Box<dyn Read + Send>, _>(Box::new(io::stdin()), |it| Box::new(it));
        let mut file = match file {
            Some(file) if path.is_file() => file,
            pipe if limits.encoding.is_none() => {
                return Ok(Self { is_pipe: true, ..Self::new(path, stream(pipe), as_utf8) });
            }
            // A pipe is saved to a file first, since only its end shows whether it is all UTF-8.
            pipe => tempfile::tempfile()
                .and_then(|mut copy| io::copy(&mut stream(pipe), &mut copy).map(|_| copy))
                .map_err(failed)?,
        };
        let mut from_start = |limits| {
            file.rewind()
                .and_then(|()| file.try_clone())
                .and_then(Unshrunk::new)
                .map(|file| Self::new(path, Box::new(file), limits))
                .map_err(failed)
        };
        if is_gzip(path) {
            // Unpacking alone is quick, so a file that is nothing but repeats is refused before they are parsed.
            let start = io::copy(&mut from_start(as_utf8)?.bytes.take(2 * ALWAYS_UNPACKED), &mut io::sink());
            start.err().filter(|it| it.kind() == io::ErrorKind::QuotaExceeded).map_or(Ok(()), |it| Err(failed(it)))?;
        }
        let foreign = limits.encoding.is_some() && !from_start(as_utf8)?.ends_as_utf8();
        from_start(if foreign { *limits } else { as_utf8 })
    }

    fn new(path: &Path, bytes: Box<dyn Read + Send>, limits: ReadLimits) -> Self {
        let bytes = if is_gzip(path) { Box::new(Unpacked::new(bytes, limits)) } else { bytes };
        // UTF-8 passes through unchecked, so that a bad byte is reported with its line and not replaced.
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(limits.encoding.map(|it| it.0)).bom_override(true).utf8_passthru(true).strip_bom(true);
        let (bytes, place) =
            (Box::new(BufReader::new(decoder.build(bytes))), Place { file: name(path).into(), line: 0 });
        Self { bytes, place, limits, is_pipe: false, line_end: b'\n', in_long_line: false }
    }

    fn ends_as_utf8(mut self) -> bool {
        let mut checked = Vec::new();
        while self.bytes.by_ref().take(1 << 16).read_to_end(&mut checked).is_ok_and(|count| count > 0) {
            match std::str::from_utf8(&checked) {
                _ if is_binary(&checked) => return false,
                Ok(_) => checked.clear(),
                Err(error) if error.error_len().is_some() => return false,
                Err(cut) => drop(checked.drain(..cut.valid_up_to())),
            }
        }
        checked.is_empty()
    }

    /// The first readable line that is not blank, which shows the file's layout, and then all the lines.
    pub fn with_first(mut self) -> (Option<Line>, impl Iterator<Item = Result<Line, Error>> + Send) {
        let (mut first, mut seen) = (None, Vec::new());
        while first.is_none()
            && seen.len() < LOOK_AHEAD
            && let Some(line) = self.next()
        {
            first = line.as_ref().ok().filter(|line| !line.is_blank()).cloned();
            seen.push(line);
        }
        (first, seen.into_iter().chain(self))
    }

    /// Puts bytes that were read ahead back before the rest.
    pub fn unread(&mut self, bytes: Vec<u8>) {
        let rest = mem::replace(&mut self.bytes, Box::new(io::empty()));
        self.bytes = Box::new(io::Cursor::new(bytes).chain(rest));
    }

    /// Takes a CR for the line end if a table's rows end in one, and its LFs are within quoted cells.
    pub fn find_row_end(&mut self) -> io::Result<()> {
        let (mut head, mut in_quotes, mut has_cr) = (Vec::new(), false, false);
        loop {
            let start = head.len();
            self.bytes
                .by_ref()
                .take(self.limits.max_line_bytes.saturating_sub(start) as u64)
                .read_until(b'\n', &mut head)?;
            for &byte in &head[start..] {
                (in_quotes, has_cr) = (in_quotes ^ (byte == b'"'), has_cr || byte == b'\r' && !in_quotes);
            }
            let ends_in_lf = head.len() > start && head.ends_with(b"\n");
            if has_cr && (in_quotes || !ends_in_lf) {
                self.line_end = b'\r';
            }
            if has_cr || !in_quotes || !ends_in_lf {
                self.unread(head);
                return Ok(());
            }
        }
    }

    /// The whole text with its line ends, for a format that is not read a record at a time.
    pub fn whole(mut self) -> Result<String, Error> {
        let (mut bytes, most) = (Vec::new(), self.limits.max_file_bytes);
        let read = self.bytes.by_ref().take((most as u64).saturating_add(1)).read_to_end(&mut bytes);
        read.map_err(|cause| Error::Io { file: self.place.file.to_string(), cause })?;
        if bytes.len() > most {
            return Err(Place { line: 1, ..self.place }.refusal(self.limits.too_large()));
        }
        let mut text = String::with_capacity(bytes.len());
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.place.line += 1;
            text += as_text(line, self.limits.encoding, &self.place)?;
        }
        Ok(text)
    }

    /// See [`blocks`].
    pub fn blocks(self) -> impl Iterator<Item = Result<Vec<Line>, Error>> + Send {
        let limits = self.limits;
        blocks(self, limits)
    }

    /// The next line's bytes with their line end, or as many as show that they are too many.
    fn raw_line(&mut self) -> io::Result<Vec<u8>> {
        if mem::take(&mut self.in_long_line) {
            self.bytes.skip_until(self.line_end)?;
        }
        let (mut bytes, most) = (Vec::new(), self.limits.max_line_bytes.saturating_add(2));
        self.bytes.by_ref().take(most as u64).read_until(self.line_end, &mut bytes)?;
        let ended = bytes.last() == Some(&self.line_end);
        // A CR ends lines only in a file that has no LF, as old Macs save it. Elsewhere it would shift a corpus.
        if self.place.line == 0 && !ended && self.line_end == b'\n' && bytes.contains(&b'\r') {
            self.unread(bytes);
            self.line_end = b'\r';
            return self.raw_line();
        }
        self.in_long_line = !ended && bytes.len() == most;
        Ok(bytes)
    }

    fn line(&mut self) -> Result<Option<Line>, Error> {
        let mut bytes = self.raw_line().map_err(|cause| Error::Io { file: self.place.file.to_string(), cause })?;
        if bytes.is_empty() {
            return Ok(None);
        }
        self.place.line += 1;
        let length = bytes.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1);
        let ending = bytes.drain(length..).map(char::from).collect();
        if self.in_long_line || bytes.len() > self.limits.max_line_bytes {
            let error = if is_binary(&bytes) { Place::refusal } else { Place::malformed };
            return Err(error(&self.place, self.limits.too_long("line")));
        }
        // Files that were concatenated have a byte-order mark at the start of each.
        let text = as_text(&bytes, self.limits.encoding, &self.place)?.trim_start_matches('\u{feff}');
        Ok(Some(Line { text: text.into(), place: self.place.clone(), ending }))
    }
}

impl Iterator for Lines {
    type Item = Result<Line, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.line().transpose();
        if line.as_ref().is_none_or(|line| line.as_ref().is_err_and(|error| !error.is_local())) {
            self.bytes = Box::new(io::empty());
        }
        line
    }
}

/// A stray NUL byte is kept as text. If a third of the bytes are NUL, the file is binary, or UTF-16 without a
/// byte-order mark.
fn is_binary(bytes: &[u8]) -> bool {
    bytes.contains(&0) && bytes.iter().filter(|&&byte| byte == 0).count() >= (bytes.len() / 3).max(2)
}

/// Checks bytes that were decoded from `encoding`, or were taken for UTF-8.
pub(super) fn as_text<'a>(bytes: &'a [u8], encoding: Option<Encoding>, place: &Place) -> Result<&'a str, Error> {
    // The mark of UTF-32 starts as that of UTF-16 does, and leaves a NUL before the first character.
    if place.line == 1 && bytes.starts_with(&[0]) {
        return Err(place.refusal("not UTF-8 or UTF-16 text, and perhaps UTF-32; save it as UTF-8"));
    }
    let sound = |text: &&str| !(is_binary(bytes) || encoding.is_some() && text.contains(char::REPLACEMENT_CHARACTER));
    let expected = encoding.map_or("UTF-8", |encoding| encoding.0.name());
    std::str::from_utf8(bytes).ok().filter(sound).ok_or_else(|| Error::Encoding { place: place.clone(), expected })
}

/// The lines of a whole text, each with its end. As in [`Lines`], a CR ends them only in a text that has no LF.
pub(super) fn split_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split_inclusive(if text.contains('\n') { '\n' } else { '\r' })
}

/// Lines, some of which may have been read ahead.
pub(super) type LineStream = Box<dyn Iterator<Item = Result<Line, Error>> + Send>;

/// The runs of lines between blank lines; none is empty. An unreadable line spoils its own block alone.
pub(super) fn blocks(
    mut lines: impl Iterator<Item = Result<Line, Error>>,
    limits: ReadLimits,
) -> impl Iterator<Item = Result<Vec<Line>, Error>> {
    let blank = |line: &Result<Line, Error>| line.as_ref().is_ok_and(Line::is_blank);
    iter::from_fn(move || {
        let mut run = lines.by_ref().skip_while(blank).take_while(|line| !blank(line));
        let (mut block, mut bytes) = (Vec::<Line>::new(), 0);
        let fault = run.find_map(|line| {
            let line = match line {
                Ok(line) => line,
                Err(error) => return Some(error),
            };
            bytes += line.text.len();
            block.push(line);
            (bytes > limits.max_line_bytes).then(|| block[0].place.refusal(limits.too_long("sentence")))
        });
        match fault {
            Some(fault) if fault.is_local() => {
                Some(Err(run.filter_map(Result::err).find(|it| !it.is_local()).unwrap_or(fault)))
            }
            Some(fault) => Some(Err(fault)),
            None => (!block.is_empty()).then_some(Ok(block)),
        }
    })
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

/// Whether the file can be read twice.
pub(super) fn is_regular(path: &Path) -> bool {
    !is_stdin(path) && path.is_file()
}

/// What messages call the file.
pub(super) fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.display().to_string() }
}
