//! Running text as records: a sentence each, or for a document and its translation a group of sentences from both.

mod aligning;
mod sentences;

use std::{
    iter,
    path::{Path, PathBuf},
};

use aligning::Aligning;
use birole_formats::{Document, DocumentFiles, find_documents};
use sentences::Sentences;

use crate::{Entry, Error, Labeller, Place, ReadError, ReadLimits, Record};

type Entries = Box<dyn Iterator<Item = Result<Entry, Error>> + Send>;

/// Documents in plain text, Markdown, HTML or `.docx`, and how to read them.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let paths = ["a.zh", "a.en"].map(|name| folder.path().join(name));
/// std::fs::write(&paths[0], "法院驳回了上诉。律师很失望。")?;
/// std::fs::write(&paths[1], "The court rejected\nthe appeal. The lawyer\nwas disappointed.")?;
///
/// let labeller = birole::Labeller::new(birole::Options::default())?;
/// let first = birole::Documents::find(&paths, false)?.read(&labeller).next().unwrap()?.record;
/// assert_eq!(first.source.text, "法院驳回了上诉。");
/// assert_eq!(first.target.unwrap().text, "The court rejected the appeal.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Documents {
    found: DocumentFiles,
    /// Whether each line already is a sentence.
    pub sentence_lines: bool,
    /// Whether spaces part the text's tokens.
    pub tokenized: bool,
    /// The encoding and the limits.
    pub limits: ReadLimits,
}

impl Documents {
    /// The documents in these files and folders. Exactly two paths are a text and its translation, unless they are
    /// `unpaired`, and the files of two folders are matched by name.
    pub fn find(paths: &[PathBuf], unpaired: bool) -> Result<Self, ReadError> {
        Ok(Self {
            found: find_documents(paths, unpaired)?,
            sentence_lines: false,
            tokenized: false,
            limits: ReadLimits::default(),
        })
    }

    /// All their files.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.found.files.iter().flatten().flatten().map(PathBuf::as_path)
    }

    /// The records, lazily and in order, with raw text and each side's [`Origin`](crate::Origin). The `labeller` cuts
    /// the sentences, aligns those of pairs, and tells its monitor of texts that are no translation of each other.
    ///
    /// Among several documents, one that cannot be read gives a record with an `error`.
    pub fn read(self, labeller: &Labeller) -> impl Iterator<Item = Result<Entry, Error>> + Send + use<> {
        let (labeller, files, mut has_failed) = (labeller.clone(), self.found.files.clone(), false);
        self.found.notes.iter().for_each(|note| labeller.0.options.monitor.note(format!("Note: {note}")));
        let entries = files.into_iter().flat_map(move |paths| {
            self.entries(&paths, &labeller).unwrap_or_else(|error| {
                let file = paths.iter().flatten().next().map(|path| path.display().to_string()).unwrap_or_default();
                let record = Record::failed("", self.found.are_paired, error.to_string());
                let is_alone = self.found.files.len() == 1;
                Box::new(iter::once(if is_alone {
                    Err(error.into())
                } else {
                    Ok(Entry { record, place: Place { file: file.into(), line: 1 } })
                }))
            })
        });
        entries.zip(1_u64..).map_while(move |(mut entry, number)| {
            entry.iter_mut().for_each(|entry| entry.record.id = number.to_string());
            (!std::mem::replace(&mut has_failed, entry.is_err())).then_some(entry)
        })
    }

    /// The records of one document, or of one and its translation.
    fn entries(&self, paths: &[Option<PathBuf>; 2], labeller: &Labeller) -> Result<Entries, ReadError> {
        let sentences = |side: usize| {
            let document = paths[side].as_deref().map(|path| Document::read(path, self.sentence_lines, &self.limits));
            Ok::<_, ReadError>(Sentences::of(document.transpose()?, &labeller.0, side, self))
        };
        let source = sentences(0)?;
        if self.found.are_paired {
            return Ok(Box::new(Aligning::new([source, sentences(1)?], labeller.0.clone())));
        }
        let count = source.count();
        let entry = move |nth: usize| Entry {
            record: Record::new("", source.side(nth..nth + 1), None),
            place: source.place(nth),
        };
        Ok(Box::new((0..count).map(entry).map(Ok)))
    }
}
