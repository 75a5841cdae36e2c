//! PropBank's frame files, which say what each roleset and its numbered roles mean.

use std::{
    ffi::OsStr,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use birole_record::{Alias, Lexicon, NumberedRole, Roleset};
use roxmltree::Node;

use super::tree::{document, named};
use crate::{
    Error, Place,
    read::text::{io_error, name, open_file},
};

const DEEPEST: usize = 64;

/// Reads a `.tar.gz` of frame files, or a folder that holds them itself or under `frames`.
///
/// The rolesets are in the order of their names, however the files were stored. An ill-formed file is left out, and `warn`
/// hears why, unless no other has a roleset.
pub fn read_frame_files(path: &Path, warn: &dyn Fn(&Error)) -> Result<Lexicon, Error> {
    let files = if path.is_dir() { in_folder(path) } else { in_archive(path, open_file(path)?) };
    let mut files = files.map_err(|cause| io_error(path, cause))?;
    files.sort();
    let (mut rolesets, mut faults) = (Vec::new(), Vec::new());
    for (file, bytes) in &files {
        match parse(file, bytes) {
            Ok(found) => rolesets.extend(found),
            Err(fault) => faults.push(fault),
        }
    }
    if rolesets.is_empty() {
        let problem = "it holds no roleset; give a .tar.gz or a folder of PropBank's frame files (*.xml)";
        return Err(faults.into_iter().next().unwrap_or(Error::Unusable { file: name(path), problem }));
    }
    faults.iter().for_each(warn);
    rolesets.sort_by(|a, b| a.id.cmp(&b.id));
    rolesets.dedup_by(|a, b| a.id == b.id);
    Ok(rolesets.into())
}

/// macOS stores a file's attributes beside it as `._name.xml`.
fn is_frame_file(path: &Path) -> bool {
    path.extension() == Some(OsStr::new("xml"))
        && !path.file_name().unwrap_or_default().to_string_lossy().starts_with("._")
}

fn in_folder(folder: &Path) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
    let (inner, mut files) = (folder.join("frames"), Vec::new());
    for entry in fs::read_dir(if inner.is_dir() { &inner } else { folder })? {
        let path = entry?.path();
        if is_frame_file(&path) {
            let bytes = fs::read(&path)?;
            files.push((path, bytes));
        }
    }
    Ok(files)
}

fn in_archive(archive: &Path, bytes: impl Read) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut files = Vec::new();
    for entry in tar::Archive::new(flate2::read::MultiGzDecoder::new(bytes)).entries()? {
        let mut entry = entry?;
        let path = archive.join(entry.path()?);
        if is_frame_file(&path) {
            let mut bytes = Vec::new();
            entry.read_to_end(&mut bytes)?;
            files.push((path, bytes));
        }
    }
    Ok(files)
}

fn parse(file: &Path, bytes: &[u8]) -> Result<Vec<Roleset>, Error> {
    let place = |line| Place { file: name(file).into(), line };
    let xml = str::from_utf8(bytes).map_err(|error| {
        place(bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count() as u64)
            .refusal("a frame file must be UTF-8; save it so")
    })?;
    let document = document(xml, &name(file), DEEPEST)?;
    let unnamed = |node: Node| {
        place(document.text_pos_at(node.range().start).row.into()).malformed("this roleset has no `id`; give it one")
    };
    named(document.root(), "roleset").map(|node| roleset(node).ok_or_else(|| unnamed(node))).collect()
}

fn roleset(node: Node) -> Option<Roleset> {
    let attribute = |node: Node, name| words(node.attribute(name).unwrap_or_default(), " ");
    let aliases = named(node, "alias").filter_map(|alias| {
        let lemma = words(alias.text()?, "_").to_lowercase();
        Some(Alias { lemma, pos: alias.attribute("pos")?.chars().next()? }).filter(|alias| !alias.lemma.is_empty())
    });
    // Some rolesets list modifiers too, with `m` for a number.
    let roles = named(node, "role").filter_map(|role| {
        let number = attribute(role, "n").parse().ok()?;
        Some(NumberedRole { number, function: attribute(role, "f").to_uppercase(), meaning: attribute(role, "descr") })
    });
    let id = node.attribute("id")?.trim().into();
    Some(Roleset { id, meaning: attribute(node, "name"), aliases: aliases.collect(), roles: roles.collect() })
}

fn words(text: &str, separator: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(separator)
}
