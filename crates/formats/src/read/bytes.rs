//! Readers that guard a file's bytes: against a file that shrinks, one that unpacks without end, and an endless record.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
};

use flate2::read::MultiGzDecoder;

use crate::{Place, ReadLimits};

/// A file whose end is an error if it was cut while it was read.
pub(super) struct Unshrunk {
    file: File,
    length: u64,
    read: u64,
}

impl Unshrunk {
    /// The file is at its start.
    pub fn new(file: File) -> io::Result<Self> {
        Ok(Self { length: file.metadata()?.len(), file, read: 0 })
    }
}

pub(super) fn shrunk() -> io::Error {
    io::Error::other("it shrank while it was being read")
}

impl Read for Unshrunk {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.read += count as u64;
        let is_early = count == 0 && !buffer.is_empty() && self.read < self.length;
        if is_early && self.file.metadata()?.len() < self.length { Err(shrunk()) } else { Ok(count) }
    }
}

/// What a `.gz` stream holds, as far as the limit on compression allows.
pub(super) struct Unpacked<R> {
    /// What is left of its limit shows how many packed bytes have been read.
    decoder: MultiGzDecoder<io::Take<R>>,
    unpacked: u64,
    limits: ReadLimits,
}

impl<R: Read> Unpacked<R> {
    pub fn new(packed: R, limits: ReadLimits) -> Self {
        Self { decoder: MultiGzDecoder::new(packed.take(u64::MAX)), unpacked: 0, limits }
    }
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer)?;
        self.unpacked += count as u64;
        let within = self.limits.check_compression(u64::MAX - self.decoder.get_ref().limit(), self.unpacked);
        within.map(|()| count).map_err(|problem| io::Error::new(io::ErrorKind::QuotaExceeded, problem))
    }
}

/// Bytes that know which line they have got to, for a format whose records are not lines.
pub(super) struct Counted {
    bytes: BufReader<Box<dyn BufRead + Send>>,
    pub place: Place,
    /// How many more may be read for the present record.
    pub allowance: usize,
    /// How many have been read.
    pub position: usize,
}

impl Counted {
    pub fn new(bytes: Box<dyn BufRead + Send>, place: Place) -> Self {
        Self { bytes: BufReader::new(bytes), place: Place { line: 1, ..place }, allowance: 0, position: 0 }
    }
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Counted {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.allowance == 0 { Err(io::ErrorKind::FileTooLarge.into()) } else { self.bytes.fill_buf() }
    }

    fn consume(&mut self, count: usize) {
        self.place.line += self.bytes.buffer().iter().take(count).filter(|&&byte| byte == b'\n').count() as u64;
        (self.allowance, self.position) = (self.allowance.saturating_sub(count), self.position + count);
        self.bytes.consume(count);
    }
}
