//! Where a model's files come from: a folder, the caller's memory, or the library itself.

use std::{
    borrow::Cow,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use birole_encoder::Bundle;
use serde::de::DeserializeOwned;

use super::{Manifest, file};
use crate::Error;

pub(super) const MANIFEST: &str = "model.json";
pub(super) const TOKENS: &str = "tokens.bin";
pub(super) const ADAPTERS: &str = "adapters.bin";
pub(super) const ENCODER: &str = "encoder.bin";
pub(super) const SPAN: &str = "span.bin";
pub(super) const PARSER: &str = "parser.bin";
pub(super) const TREES: &str = "trees.bin";
pub(super) const LINKS: &str = "links.bin";
pub(super) const JUDGE: &str = "judge.bin";

/// The files of a folder in the library's crate.
macro_rules! built_in {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_bytes!(concat!("../../../birole/", $folder, "/", $name)))),*]
    };
}

/// The built-in models. They are `static`s, since every use of a `const` could put another copy into the binary.
static BASE: &[(&str, &[u8])] = built_in!(
    "model": "model.json", "tokens.bin", "adapters.bin", "span.bin", "parser.bin", "trees.bin", "links.bin", "judge.bin"
);
static SMALL: &[(&str, &[u8])] =
    built_in!("small": "model.json", "tokens.bin", "encoder.bin", "span.bin", "links.bin", "judge.bin");

/// A model's files.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// In a folder.
    Folder(&'a Path),
    /// In memory, each after its name.
    Bytes(&'a [(&'a str, &'a [u8])]),
    /// The same, in the library.
    BuiltIn(&'static [(&'static str, &'static [u8])]),
}

impl<'a> Source<'a> {
    /// The folder, or with none the built-in model `base`. `base` and `small` name the built-in models, unless there is a
    /// folder of that name.
    #[inline(never)]
    pub fn named(folder: Option<&'a Path>) -> Self {
        match folder {
            None => Self::BuiltIn(BASE),
            Some(name) if name.as_os_str() == "base" && !name.is_dir() => Self::BuiltIn(BASE),
            Some(name) if name.as_os_str() == "small" && !name.is_dir() => Self::BuiltIn(SMALL),
            Some(folder) => Self::Folder(folder),
        }
    }

    pub(super) fn parse<T>(self, name: &str, parse: impl Fn(&[u8]) -> Result<T, String>) -> Result<T, Error> {
        parse(&self.read(name, u64::MAX)?).map_err(|problem| Error::model(&self.path(name), problem))
    }

    /// The value in a file.
    pub(super) fn open<T: DeserializeOwned>(self, name: &str) -> Result<T, Error> {
        self.parse(name, |bytes| file::unwrap(bytes))
    }

    /// The encoder that the model holds.
    pub(super) fn bundle(self) -> Result<Bundle<'static>, Error> {
        if let Self::BuiltIn(files) = self
            && let Cow::Borrowed(bytes) = Source::Bytes(files).read(ENCODER, u64::MAX)?
        {
            return file::unwrap(bytes).map_err(|problem| Error::model(ENCODER.as_ref(), problem));
        }
        self.parse(ENCODER, |bytes| file::unwrap(bytes).map(Bundle::into_owned))
    }

    /// Sums up the manifest, and the checksums that the other files start with.
    pub(super) fn checksum(self, manifest: &Manifest) -> Result<u32, Error> {
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(&self.read(MANIFEST, u64::MAX)?);
        let names: &[&str] = if manifest.holds_encoder {
            &[TOKENS, ENCODER, SPAN, LINKS]
        } else {
            &[TOKENS, ADAPTERS, SPAN, PARSER, TREES, LINKS]
        };
        for name in names.iter().chain(manifest.has_judge.then_some(&JUDGE)) {
            checksum.update(&self.read(name, file::HEADER as u64)?);
        }
        Ok(checksum.finalize())
    }

    pub(super) fn path(self, name: &str) -> PathBuf {
        if let Self::Folder(folder) = self { folder.join(name) } else { name.into() }
    }

    /// The first `most` bytes of a file.
    fn read(self, name: &str, most: u64) -> Result<Cow<'a, [u8]>, Error> {
        let path = self.path(name);
        match self {
            Self::Folder(_) => {
                let mut bytes = Vec::new();
                let read = File::open(&path).and_then(|file| file.take(most).read_to_end(&mut bytes));
                read.map(|_| bytes.into()).map_err(|error| Error::model(&path, error))
            }
            Self::Bytes(files) | Self::BuiltIn(files) => match files.iter().find(|(other, _)| *other == name) {
                Some((_, bytes)) => Ok(bytes[..most.min(bytes.len() as u64) as usize].into()),
                None => Err(Error::model(&path, "the file is not among those given")),
            },
        }
    }
}
