//! Finds and reads the corpora to train on.
//!
//! A corpus is a labelled file. A folder of corpora has a subfolder for each, with `train.jsonl`, `train.gold_conll` or
//! `examples.jsonl`, and may hold PropBank's frame files and the subfolders `bitext`, `raw` and `errors`. Beside a corpus, a
//! `.conllu` of the same name (for pairs, `.LANG.conllu`) gives its sentences' natural text, tags and dependencies.

use std::{
    borrow::Cow,
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use birole_formats::{Entry, InputFormat, ReadLimits, ReadOptions, Records};
use birole_record::{Lexicon, Record, Side};
use birole_views::{Predicates, is_verb};

use crate::unlabelled::{self, Unlabelled};
use birole_pipeline::{Error, Monitor, stages::language_code};

/// The name of a corpus in which only some predicates are marked, as in the frame files' examples.
const PARTLY_MARKED: &str = "examples.jsonl";
/// A corpus of verbs may give this share of them an auxiliary's roleset. One that marks all predicates has far more.
const STRAY_SHARE: f64 = 0.03;
/// Published corpora have a few damaged sentences. A file may have one for every so many, which are left out.
const SENTENCES_PER_FAULT: usize = 1000;

pub(crate) struct Corpus {
    pub(crate) name: String,
    pub(crate) records: Vec<Record>,
    /// Which predicates it marks, unless it has just some of them.
    pub(crate) marked: Option<Predicates>,
}

impl Corpus {
    pub(crate) fn sides(&self) -> impl Iterator<Item = &Side> {
        self.records.iter().flat_map(Record::sides)
    }

    pub(crate) fn words(&self) -> usize {
        self.sides().map(|side| side.tokens.len()).sum()
    }

    /// Every nth record, so that they have about `words` words at most.
    pub(crate) fn thinned(&self, words: usize) -> Self {
        self.with_records(self.records.iter().step_by(self.words().div_ceil(words).max(1)).cloned().collect())
    }

    /// Other records under its name, which are marked as its own are.
    pub(crate) fn with_records(&self, records: Vec<Record>) -> Self {
        Self { name: self.name.clone(), records, marked: self.marked }
    }
}

pub(crate) struct Corpora {
    pub(crate) labelled: Vec<Corpus>,
    pub(crate) lexicon: Option<Lexicon>,
    pub(crate) unlabelled: Unlabelled,
    /// Files of translations with marked errors.
    pub(crate) errors: Vec<PathBuf>,
}

impl Corpora {
    pub(crate) fn open(
        paths: &[PathBuf],
        format: Option<InputFormat>,
        limits: ReadLimits,
        frames: Option<&Path>,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let (mut files, mut bitext, mut raw, mut errors) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut frames = frames.map(PathBuf::from);
        for path in paths {
            if !path.is_dir() {
                files.push((path.clone(), format));
                continue;
            }
            let entries = list(path)?;
            for (name, found) in [("bitext", &mut bitext), ("raw", &mut raw)] {
                if let Some(folder) = entries.get(&path.join(name)) {
                    found.extend(unlabelled::among(list(folder)?.iter().map(PathBuf::as_path)));
                }
            }
            if let Some(folder) = entries.get(&path.join("errors")) {
                errors.extend(list(folder)?.into_iter().filter(|file| file_name(file).ends_with(".train.jsonl")));
            }
            let corpus = |folder: &PathBuf| {
                let files = ["train.jsonl", "train.gold_conll", PARTLY_MARKED].map(|name| folder.join(name));
                files.into_iter().find(|file| file.exists())
            };
            let found: Vec<_> = entries.iter().filter_map(corpus).map(|file| (file, None)).collect();
            if found.is_empty() {
                let problem = "no subfolder has a train.jsonl or train.gold_conll; name the labelled files themselves";
                return Err(Error::corpus(path.display(), problem));
            }
            files.extend(found);
            frames = frames.or_else(|| entries.into_iter().find(|entry| file_name(entry).contains("frames")));
        }

        let (mut labelled, mut unlabelled) = (Vec::new(), Vec::new());
        for (file, format) in files {
            let mut records = read_gold(&file, None, format, limits, monitor)?;
            // OntoNotes has whole files without propositions, which would teach that verbs are no predicates.
            if let Err(error) = check_labelled(&records, &file) {
                unlabelled.push(error);
                continue;
            }
            add_trees(&mut records, &file, limits)?;
            records.retain(|record| record.sides().all(|side| !side.tokens.is_empty()));
            labelled.extend((!records.is_empty()).then(|| corpus(&file, records)));
        }
        if labelled.is_empty() {
            return Err(unlabelled
                .pop()
                .unwrap_or_else(|| Error::corpus("the corpora", "they hold no labelled sentence")));
        }
        if let Some(first) = unlabelled.first() {
            monitor.note(format!("Leaving out {} files, the first being {first}", unlabelled.len()));
        }
        let warn = |fault: &birole_formats::Error| monitor.note(format!("warning: leaving out {fault}"));
        let lexicon = frames.map(|path| birole_formats::read_frame_files(&path, &warn)).transpose()?;
        Ok(Self { labelled, lexicon, unlabelled: Unlabelled { bitext, raw }, errors })
    }
}

fn list(folder: &Path) -> Result<BTreeSet<PathBuf>, Error> {
    let entries = std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    entries.map_err(Error::io(folder))
}

fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

fn corpus(file: &Path, records: Vec<Record>) -> Corpus {
    let frames =
        || records.iter().flat_map(Record::sides).flat_map(|side| side.frames.iter().map(move |it| (side, it)));
    let others = frames().filter(|(side, frame)| !is_verb(side, frame)).count();
    let marked =
        if others as f64 > STRAY_SHARE * frames().count() as f64 { Predicates::All } else { Predicates::Verbs };
    Corpus { name: file.display().to_string(), records, marked: (file_name(file) != PARTLY_MARKED).then_some(marked) }
}

pub(crate) fn read(
    path: &Path,
    target: Option<&Path>,
    format: Option<InputFormat>,
    limits: ReadLimits,
) -> Result<Vec<Entry>, Error> {
    Ok(open(path, target, format, limits)?.collect::<Result<_, _>>()?)
}

fn open(path: &Path, target: Option<&Path>, format: Option<InputFormat>, limits: ReadLimits) -> Result<Records, Error> {
    Ok(birole_formats::read(path, target, &ReadOptions { format, limits, ..ReadOptions::default() })?)
}

/// As [`read`], but a rare malformed sentence is reported and left out.
fn read_nearly_all(
    path: &Path,
    target: Option<&Path>,
    format: Option<InputFormat>,
    limits: ReadLimits,
    monitor: &Monitor,
) -> Result<Vec<Entry>, Error> {
    let (mut entries, mut faults) = (Vec::new(), Vec::new());
    for entry in open(path, target, format, limits)? {
        match entry {
            Ok(entry) => entries.push(entry),
            Err(fault) if fault.is_local() => faults.push(fault),
            Err(fault) => return Err(fault.into()),
        }
    }
    if faults.len() > entries.len() / SENTENCES_PER_FAULT {
        return Err(faults.swap_remove(0).into());
    }
    faults.iter().for_each(|fault| monitor.note(format!("Leaving out a sentence: {fault}")));
    Ok(entries)
}

/// Labelled records, each side with its tokens and its bare language code.
pub(crate) fn read_gold(
    path: &Path,
    target: Option<&Path>,
    format: Option<InputFormat>,
    limits: ReadLimits,
    monitor: &Monitor,
) -> Result<Vec<Record>, Error> {
    let entries = read_nearly_all(path, target, format, limits, monitor)?.into_iter();
    let (unfinished, entries): (Vec<_>, Vec<_>) = entries.partition(|entry| entry.record.is_under_review());
    if !unfinished.is_empty() {
        monitor.note(format!(
            "Leaving out {} records of {} that are not marked as reviewed",
            unfinished.len(),
            path.display()
        ));
    }
    let records = entries.into_iter().map(|mut entry| {
        let labelled = entry.record.sides().any(|side| !side.frames.is_empty());
        if !entry.record.has_words()
            || (labelled && entry.record.sides().any(|side| side.tokens.is_empty() && !side.text.trim().is_empty()))
        {
            return Err(Error::corpus(entry.place, "labelled text must come with its tokens and their words"));
        }
        entry.record.sides_mut().for_each(|side| side.lang = Some(language_code(side)));
        Ok(entry.record)
    });
    records.collect()
}

pub(crate) fn check_labelled(records: &[Record], path: &Path) -> Result<(), Error> {
    if records.iter().flat_map(Record::sides).flat_map(|side| &side.frames).all(|frame| frame.arguments.is_empty()) {
        let problem = "it has no labelled arguments; give records, CoNLL-2005 or .gold_conll, \
                       with `format` if the extension does not say which";
        return Err(Error::corpus(path.display(), problem));
    }
    Ok(())
}

fn add_trees(records: &mut [Record], file: &Path, limits: ReadLimits) -> Result<(), Error> {
    let langs: Vec<String> = records.iter().take(1).flat_map(Record::sides).map(language_code).collect();
    for (index, lang) in langs.iter().enumerate() {
        let path = file.with_extension(if langs.len() == 1 { "conllu".into() } else { format!("{lang}.conllu") });
        if !path.exists() {
            continue;
        }
        let trees = read(&path, None, None, limits)?;
        if trees.len() != records.len() {
            let problem = format!("{} trees for {} labelled sentences; give one for each", trees.len(), records.len());
            return Err(Error::corpus(path.display(), problem));
        }
        for (side, tree) in
            records.iter_mut().zip(trees).filter_map(|(record, tree)| Some((record.sides_mut().nth(index)?, tree)))
        {
            add_tree(side, tree)?;
        }
    }
    Ok(())
}

/// Gives `side` the tree's text and tokens, and moves its spans onto them.
fn add_tree(side: &mut Side, Entry { record, place, .. }: Entry) -> Result<(), Error> {
    let tree = record.source;
    if tree.tokens.len() != side.tokens.len() {
        let problem =
            format!("this tree has {} words, and its labelled sentence {}", tree.tokens.len(), side.tokens.len());
        return Err(Error::corpus(place, problem));
    }
    *side = std::mem::take(side).with_words_of(tree);
    Ok(())
}
