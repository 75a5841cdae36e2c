//! Finds and reads the corpora to train on.
//!
//! A corpus is a labelled file. A folder of corpora has a subfolder for each, with `train.jsonl` or `train.gold_conll`,
//! and may hold PropBank's frame files and a subfolder `bitext`. Beside a corpus, a `.conllu` of the same name (for pairs, `.LANG.conllu`) gives
//! its sentences' natural text, tags and dependencies.

use std::{
    borrow::Cow,
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use birole_formats::{Entry, InputFormat, Intake, ReadOptions};
use birole_record::{Lexicon, Record, Side};
use birole_views::{Predicates, is_verb};

use super::bitext;
use crate::{Error, pipeline::language};

pub(super) struct Corpus {
    pub(super) name: String,
    pub(super) records: Vec<Record>,
    /// Which predicates it marks.
    pub(super) marked: Predicates,
}

impl Corpus {
    pub(super) fn sides(&self) -> impl Iterator<Item = &Side> {
        self.records.iter().flat_map(Record::sides)
    }
}

pub(super) struct Corpora {
    pub(super) monolingual: Vec<Corpus>,
    /// All the corpora of pairs, as one.
    pub(super) parallel: Corpus,
    pub(super) lexicon: Option<Lexicon>,
    pub(super) bitext: Vec<bitext::Files>,
}

impl Corpora {
    pub(super) fn open(
        paths: &[PathBuf],
        format: Option<InputFormat>,
        intake: Intake,
        frames: Option<&Path>,
    ) -> Result<Self, Error> {
        let (mut files, mut bitext, mut frames) = (Vec::new(), Vec::new(), frames.map(PathBuf::from));
        for path in paths {
            if !path.is_dir() {
                files.push((path.clone(), format));
                continue;
            }
            let entries = list(path)?;
            if let Some(folder) = entries.get(&path.join("bitext")) {
                bitext.extend(bitext::among(list(folder)?.iter().map(PathBuf::as_path)));
            }
            let corpus = |folder: &PathBuf| {
                ["train.jsonl", "train.gold_conll"].map(|name| folder.join(name)).into_iter().find(|file| file.exists())
            };
            let found: Vec<_> = entries.iter().filter_map(corpus).map(|file| (file, None)).collect();
            if found.is_empty() {
                let problem = "no subfolder has a train.jsonl or train.gold_conll; name the labelled files themselves";
                return Err(Error::corpus(path.display(), problem));
            }
            files.extend(found);
            frames = frames.or_else(|| entries.into_iter().find(|entry| file_name(entry).contains("frames")));
        }

        let (mut monolingual, mut pairs, mut unlabelled) = (Vec::new(), Vec::new(), Vec::new());
        for (file, format) in files {
            let mut records = read_gold(&file, None, format, intake)?;
            // OntoNotes has whole files without propositions, which would teach that verbs are no predicates.
            if let Err(error) = check_labelled(&records, &file) {
                unlabelled.push(error);
                continue;
            }
            add_trees(&mut records, &file, intake)?;
            records.retain(|record| record.sides().all(|side| !side.tokens.is_empty()));
            let (paired, single) = records.into_iter().partition::<Vec<_>, _>(|record| record.target.is_some());
            pairs.extend(paired);
            monolingual.extend((!single.is_empty()).then(|| corpus(file.display().to_string(), single)));
        }
        if monolingual.is_empty() && pairs.is_empty() {
            return Err(unlabelled
                .pop()
                .unwrap_or_else(|| Error::corpus("the corpora", "they hold no labelled sentence")));
        }
        if let Some(first) = unlabelled.first() {
            eprintln!("Leaving out {} files, the first being {first}", unlabelled.len());
        }
        let lexicon = frames.map(|path| birole_formats::read_frame_files(&path)).transpose()?;
        Ok(Self { monolingual, parallel: corpus("the pairs".into(), pairs), lexicon, bitext })
    }
}

fn list(folder: &Path) -> Result<BTreeSet<PathBuf>, Error> {
    let entries = std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    entries.map_err(Error::io(folder))
}

fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

fn corpus(name: String, records: Vec<Record>) -> Corpus {
    let verbs_only =
        records.iter().flat_map(Record::sides).all(|side| side.frames.iter().all(|frame| is_verb(side, frame)));
    Corpus { name, records, marked: if verbs_only { Predicates::Verbs } else { Predicates::All } }
}

fn read(path: &Path, target: Option<&Path>, format: Option<InputFormat>, intake: Intake) -> Result<Vec<Entry>, Error> {
    Ok(birole_formats::read(path, target, &ReadOptions { format, intake, ..ReadOptions::default() })?
        .collect::<Result<_, _>>()?)
}

/// Labelled records, each side with its tokens and its bare language code.
pub(super) fn read_gold(
    path: &Path,
    target: Option<&Path>,
    format: Option<InputFormat>,
    intake: Intake,
) -> Result<Vec<Record>, Error> {
    let records = read(path, target, format, intake)?.into_iter().map(|mut entry| {
        let labelled = entry.record.sides().any(|side| !side.frames.is_empty());
        if !entry.has_words()
            || (labelled && entry.record.sides().any(|side| side.tokens.is_empty() && !side.text.trim().is_empty()))
        {
            return Err(Error::corpus(entry.place, "labelled text must come with its tokens and their words"));
        }
        entry.record.sides_mut().for_each(|side| side.lang = Some(language(side)));
        Ok(entry.record)
    });
    records.collect()
}

pub(super) fn check_labelled(records: &[Record], path: &Path) -> Result<(), Error> {
    if records.iter().flat_map(Record::sides).flat_map(|side| &side.frames).all(|frame| frame.arguments.is_empty()) {
        let problem = "it has no labelled arguments; give records, CoNLL-2005 or .gold_conll, \
                       with --from if the extension does not say which";
        return Err(Error::corpus(path.display(), problem));
    }
    Ok(())
}

fn add_trees(records: &mut [Record], file: &Path, intake: Intake) -> Result<(), Error> {
    let langs: Vec<String> = records.iter().take(1).flat_map(Record::sides).map(language).collect();
    for (index, lang) in langs.iter().enumerate() {
        let path = file.with_extension(if langs.len() == 1 { "conllu".into() } else { format!("{lang}.conllu") });
        if !path.exists() {
            continue;
        }
        let trees = read(&path, None, None, intake)?;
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
