//! Where a command's records come from: a file or two of records, or documents.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use birole::{Documents, Entry, Job, Labeller, ReadError, ReadOptions, Records};

use crate::{flags::wrong_usage, limits};

pub type Entries = Box<dyn Iterator<Item = Result<Entry>> + Send>;

pub enum Source {
    /// With the files that they are read from.
    Records(Box<Records>, Vec<PathBuf>),
    Documents(Documents),
}

impl Source {
    /// The records of a file, or of a source and its target.
    pub fn read(files: &[PathBuf], options: &ReadOptions) -> Result<Self> {
        match files {
            [source, target] if [source, target].iter().all(|path| path.as_os_str() == "-") => bail!(wrong_usage(
                "standard input cannot be both source and target; name a file for one, or pipe in `source ||| target` lines"
            )),
            [source] | [source, _] => Ok(Self::Records(
                Box::new(birole::read(source, files.get(1).map(PathBuf::as_path), options)?),
                files.into(),
            )),
            _ => bail!(wrong_usage("give one file, or a source and its target; or say --documents for running text")),
        }
    }

    /// Adds to the records what each of these files has for them.
    pub fn with(
        self,
        sidecars: &[PathBuf],
        add: impl Fn(Records, &Path) -> Result<Records, ReadError>,
    ) -> Result<Self> {
        sidecars.iter().try_fold(self, |source, path| match source {
            Self::Records(records, files) => {
                Ok(Self::Records(Box::new(add(*records, path)?), [files, vec![path.clone()]].concat()))
            }
            Self::Documents(_) => {
                bail!(wrong_usage("trees and links go with sentences; cut the documents with `convert` first"))
            }
        })
    }

    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Records(_, files) => files.clone(),
            Self::Documents(documents) => documents.files().map(Path::to_path_buf).collect(),
        }
    }

    /// How many records there are, if that is known before they are read.
    pub fn total(&self) -> Option<usize> {
        let Self::Records(records, _) = self else { return None };
        records.total().map(|total| total as usize)
    }

    /// The job that gives its records labels, and keeps those that a labelled file has.
    pub fn labelling(&self) -> Job {
        if matches!(self, Self::Records(records, _) if records.may_be_labelled()) { Job::LabelRaw } else { Job::Label }
    }

    /// Each record with its place. Only documents need the `labeller`.
    pub fn entries(self, labeller: impl FnOnce() -> Result<Labeller>) -> Result<Entries> {
        Ok(match self {
            Self::Records(records, _) => Box::new(limits::entries(*records)),
            Self::Documents(documents) => Box::new(documents.read(&labeller()?).map(|entry| Ok(entry?))),
        })
    }
}

/// The input of a command that takes running text too.
#[derive(Debug, clap::Args)]
pub struct Texts {
    /// A file of pairs or of single sentences, or a source and its target; `-` is standard input. With --documents,
    /// any files and folders
    #[arg(required = true, value_name = "INPUT")]
    pub files: Vec<PathBuf>,
    /// The files are running text: plain, Markdown, HTML or .docx. Exactly two files, or folders, are a text and its
    /// translation, whose sentences are aligned
    #[arg(long, conflicts_with_all = ["from", "columns"])]
    documents: bool,
    /// Two documents or folders are no translation of each other
    #[arg(long, conflicts_with_all = ["from", "columns"])]
    unpaired: bool,
    /// Each line of the documents already is a sentence
    #[arg(long, conflicts_with_all = ["from", "columns"])]
    sentence_lines: bool,
}

impl Texts {
    /// Each of the flags for documents says so.
    pub fn are_documents(&self) -> bool {
        self.documents || self.unpaired || self.sentence_lines
    }

    pub fn open(&self, options: &ReadOptions) -> Result<Source> {
        if let Some(folder) = self.files.iter().find(|path| path.is_dir() && !self.are_documents()) {
            bail!("{} is a directory; say --documents to read the running text in it", folder.display());
        }
        if !self.are_documents() {
            return Source::read(&self.files, options);
        }
        let mut documents = Documents::find(&self.files, self.unpaired)?;
        (documents.sentence_lines, documents.tokenized) = (self.sentence_lines, options.tokenized);
        documents.limits = options.limits;
        Ok(Source::Documents(documents))
    }

    /// All that decides the records, besides what the files hold. A document's path is part of its records.
    pub fn settings(&self, options: &ReadOptions) -> String {
        format!("{options:?} {:?}", Some(self).filter(|it| it.are_documents()))
    }
}
