//! Which documents some paths stand for, and which of them translate each other.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use birole_record::Language;
use walkdir::WalkDir;

use super::is_markup;
use crate::{
    Error,
    format::extension,
    language::{named, words},
    read::text::{io_error, is_stdin, name},
};

/// The documents that some paths stand for, in order.
#[derive(Debug, Default)]
pub struct DocumentFiles {
    /// Each source with its translation. A file of two folders may lack either, and unpaired ones are all sources.
    pub files: Vec<[Option<PathBuf>; 2]>,
    /// Whether they are pairs.
    pub are_paired: bool,
    /// What the user should know of files that were left out or left alone.
    pub notes: Vec<String>,
}

/// Finds the documents in `paths`, which are files or folders. Exactly two are a text and its translation, unless
/// they are `unpaired`.
pub fn find_documents(paths: &[PathBuf], unpaired: bool) -> Result<DocumentFiles, Error> {
    let mut found = DocumentFiles { are_paired: paths.len() == 2 && !unpaired, ..DocumentFiles::default() };
    let lists = paths.iter().map(|path| listed(path, &mut found.notes)).collect::<Result<Vec<_>, _>>()?;
    let unusable = |problem| Err(Error::Unusable { file: name(&paths[1]), problem });
    found.files = match (paths, &lists[..]) {
        _ if paths.iter().filter(|path| is_stdin(path)).count() > 1 => {
            return unusable("standard input can be read only once");
        }
        ([source, target], [sources, targets]) if found.are_paired => match [source, target].map(|it| it.is_dir()) {
            [true, true] => matched([source, target], [sources, targets]),
            [false, false] => vec![[source, target].map(|path| Some(path.clone()))],
            _ => {
                return unusable(
                    "a text and its translation are two files or two folders; say `unpaired` if these are not that",
                );
            }
        },
        _ => lists.concat().into_iter().map(|path| [Some(path), None]).collect(),
    };
    let lone =
        Vec::from_iter(found.files.iter().filter(|pair| found.are_paired && pair.contains(&None)).flatten().flatten());
    if let Some(first) = lone.first() {
        found.notes.push(format!(
            "the other folder has no match by name for {}{}; such files' sentences get an empty side",
            name(first),
            and_more(lone.len())
        ));
    }
    Ok(found)
}

fn and_more(count: usize) -> String {
    if count > 1 { format!(" and {} more", count - 1) } else { String::new() }
}

/// A file by itself, or a folder's documents at any depth, by name.
fn listed(path: &Path, notes: &mut Vec<String>) -> Result<Vec<PathBuf>, Error> {
    if is_stdin(path) || !path.metadata().map_err(|cause| io_error(path, cause))?.is_dir() {
        return Ok(vec![path.into()]);
    }
    // Word keeps `~$name.docx` beside a file that is open.
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !entry.file_name().to_string_lossy().starts_with(['.', '~']) && entry.file_name() != "__MACOSX"
    };
    let (mut documents, mut others) = (Vec::new(), Vec::new());
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown) {
        let entry =
            entry.map_err(|error| io_error(error.path().unwrap_or(path), std::io::Error::other(error.to_string())))?;
        let extension = extension(entry.path());
        let is_document =
            is_markup(entry.path()) || ["", "txt", "text"].contains(&&*extension) || named(&extension).is_some();
        if entry.file_type().is_file() {
            if is_document { &mut documents } else { &mut others }.push(entry.into_path());
        }
    }
    if documents.is_empty() {
        return Err(Error::Unusable {
            file: name(path),
            problem: "this folder holds no .txt, .md, .html or .docx file",
        });
    }
    notes.extend(others.first().map(|first| {
        format!("passing over {}{}, not being documents by their extensions", name(first), and_more(others.len()))
    }));
    Ok(documents)
}

/// The files of two folders in pairs: those with the very same name, and then those whose names differ only in their
/// extensions and their marks of language.
fn matched(folders: [&PathBuf; 2], lists: [&Vec<PathBuf>; 2]) -> Vec<[Option<PathBuf>; 2]> {
    let mut by_name = BTreeMap::<&Path, [Option<PathBuf>; 2]>::new();
    for (side, (folder, list)) in folders.iter().zip(lists).enumerate() {
        list.iter().for_each(|path| {
            by_name.entry(path.strip_prefix(folder).unwrap_or(path)).or_default()[side] = Some(path.clone())
        });
    }
    let mut by_stem = BTreeMap::<_, Vec<_>>::new();
    by_name.into_iter().for_each(|(name, pair)| by_stem.entry(stem(name)).or_default().push(pair));
    let pairs = by_stem.into_values().flat_map(|group| match &group[..] {
        [[Some(source), None], [None, Some(target)]] | [[None, Some(target)], [Some(source), None]] => {
            vec![[source, target].map(|path| Some(path.clone()))]
        }
        _ => group,
    });
    pairs.collect()
}

/// A name's folder and its words, without its extension or a language at either end: `a` for `a.zh-CN.md` and `en_a.txt`.
fn stem(name: &Path) -> (PathBuf, Vec<String>) {
    let mut words = words(&name.file_stem().unwrap_or_default().to_string_lossy());
    let is_language = |word: &String| Language::code_named(word).is_some();
    let tag = (1..words.len()).find(|&at| is_language(&words[at]) && named(&words[at..].join(" ")).is_some());
    words.truncate(tag.unwrap_or(words.len()));
    if words.len() > 1 && is_language(&words[0]) {
        words.remove(0);
    }
    (name.parent().unwrap_or(name).into(), words)
}
