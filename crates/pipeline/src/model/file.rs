//! The wrapping of a model's binary files: a magic string, the format version and a checksum, then the value.

use std::{io::Write, path::Path};

use birole_tokens::Tokenizer;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::Error;

/// The version of all of a model's files. A change to any stored type raises it, and needs a migration.
///
/// Since format 2 the manifest describes the encoder, the tokenizer ends with a vocabulary, the word aligner says how
/// many layers it has, and the adapters may start at any layer, not just the third. A model may also hold
/// its whole encoder in place of adapters, a parser and tree views, it may have a judge, and weights may be in 8 bits.
pub(crate) const FORMAT: u32 = 2;
const MAGIC: &[u8] = b"birole\n";
const DAMAGED: &str = "the file is cut off or damaged";
/// The bytes before the value.
pub const HEADER: usize = MAGIC.len() + 2 * size_of::<u32>();

/// Refuses a format that this release does not know.
pub(crate) fn check_format(format: u32) -> Result<(), String> {
    match format {
        1..=FORMAT => Ok(()),
        _ => Err(format!("it is in model format {format}, and this release reads up to {FORMAT}; upgrade birole")),
    }
}

/// The bytes of a file that holds `value`.
pub fn wrap(value: &impl Serialize) -> Vec<u8> {
    with_header(&postcard::to_stdvec(value).expect("stored types have no part that postcard refuses"))
}

pub(super) fn with_header(body: &[u8]) -> Vec<u8> {
    [MAGIC, &FORMAT.to_le_bytes(), &crc32fast::hash(body).to_le_bytes(), body].concat()
}

/// The value in a file, or what is wrong with the file.
pub fn unwrap<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, String> {
    decode(checked(bytes)?.1)
}

/// A tokenizer of format 1 gets an empty vocabulary.
pub(super) fn unwrap_tokenizer(bytes: &[u8]) -> Result<Tokenizer, String> {
    const EMPTY_MAP: &[u8] = &[0];
    match checked(bytes)? {
        (1, body) => decode(&[body, EMPTY_MAP].concat()),
        (_, body) => decode(body),
    }
}

/// A word aligner of format 1 has three layers, without their count in front.
pub(super) fn unwrap_links<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    match checked(bytes)? {
        (1, body) => decode(&[&[3], body].concat()),
        (_, body) => decode(body),
    }
}

/// The file's format and its body, if its header is sound.
pub(super) fn checked(bytes: &[u8]) -> Result<(u32, &[u8]), String> {
    let rest = bytes.strip_prefix(MAGIC).ok_or("the file is damaged, or is no part of a birole model")?;
    let (format, rest) = rest.split_first_chunk().ok_or(DAMAGED)?;
    let format = u32::from_le_bytes(*format);
    check_format(format)?;
    let (checksum, body) = rest.split_first_chunk().ok_or(DAMAGED)?;
    if u32::from_le_bytes(*checksum) == crc32fast::hash(body) { Ok((format, body)) } else { Err(DAMAGED.into()) }
}

fn decode<'a, T: Deserialize<'a>>(body: &'a [u8]) -> Result<T, String> {
    postcard::from_bytes(body).map_err(|error| format!("{DAMAGED} ({error})"))
}

/// Replaces `path` in one step, so that a kill leaves the old file or the new one.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let write = || {
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(Error::io(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cut_and_every_changed_byte_is_refused() {
        let bytes = wrap(&vec![1.5_f32, 2.5]);
        assert_eq!(unwrap::<Vec<f32>>(&bytes).unwrap(), [1.5, 2.5]);
        for at in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[at] ^= 1;
            assert!(unwrap::<Vec<f32>>(&bytes[..at]).is_err() && unwrap::<Vec<f32>>(&changed).is_err(), "byte {at}");
        }
    }

    #[test]
    fn a_later_format_asks_for_an_upgrade() {
        let mut bytes = wrap(&0);
        bytes[MAGIC.len()] += 1;
        assert!(unwrap::<i32>(&bytes).unwrap_err().contains("upgrade birole"));
    }
}
