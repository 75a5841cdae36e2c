//! Finds and reads the corpora to train on.
//!
//! The folder holds PropBank's frame files, and a subfolder for each corpus with `train.jsonl` or `train.gold_conll`.
//! Beside that, `train.conllu` (for pairs, `train.LANG.conllu`) gives the sentences' natural text, tags and trees.

use std::path::{Path, PathBuf};

use birole_formats::{Entry, ReadOptions};
use birole_record::{Lexicon, Record, Side, Span};
use birole_views::{Predicates, is_verb};

use crate::{Error, pipeline::language};

pub(super) struct Corpus {
    pub(super) name: String,
    pub(super) records: Vec<Record>,
    /// Which predicates it marks.
    pub(super) marked: Predicates,
}

impl Corpus {
    /// Its sides that have tokens.
    pub(super) fn sides(&self) -> impl Iterator<Item = &Side> {
        self.records.iter().flat_map(Record::sides).filter(|side| !side.tokens.is_empty())
    }
}

pub(super) struct Corpora {
    pub(super) monolingual: Vec<Corpus>,
    /// All the corpora of pairs, as one.
    pub(super) parallel: Corpus,
    pub(super) lexicon: Lexicon,
}

impl Corpora {
    pub(super) fn open(folder: &Path) -> Result<Self, Error> {
        let paths = std::fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = paths.map_err(Error::io(folder))?;
        paths.sort();
        let (mut monolingual, mut pairs, mut lexicon) = (Vec::new(), Vec::new(), Lexicon::default());
        for path in paths {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if let Some(file) =
                ["train.jsonl", "train.gold_conll"].map(|file| path.join(file)).iter().find(|file| file.exists())
            {
                let mut records = read_gold(file)?;
                add_trees(&mut records, &path)?;
                let (paired, single) = records.into_iter().partition::<Vec<_>, _>(|record| record.target.is_some());
                pairs.extend(paired);
                monolingual.extend((!single.is_empty()).then(|| corpus(name, single)));
            } else if name.contains("frames") {
                lexicon = birole_formats::read_frame_files(&path)?;
            }
        }
        if monolingual.is_empty() || pairs.is_empty() {
            let problem = "training needs a subfolder of labelled sentences and one of labelled pairs, \
                           each with a train.jsonl or train.gold_conll";
            return Err(Error::corpus(folder.display(), problem));
        }
        Ok(Self { monolingual, parallel: corpus("pairs".into(), pairs), lexicon })
    }
}

fn corpus(name: String, records: Vec<Record>) -> Corpus {
    let verbs_only =
        records.iter().flat_map(Record::sides).all(|side| side.frames.iter().all(|frame| is_verb(side, frame)));
    Corpus { name, records, marked: if verbs_only { Predicates::Verbs } else { Predicates::All } }
}

fn read(path: &Path) -> Result<Vec<Entry>, Error> {
    Ok(birole_formats::read(path, None, &ReadOptions::default())?.collect::<Result<_, _>>()?)
}

/// Labelled records, each side with its tokens and its bare language code.
pub(super) fn read_gold(path: &Path) -> Result<Vec<Record>, Error> {
    let records = read(path)?.into_iter().map(|mut entry| {
        if !entry.has_words() || entry.record.sides().any(|side| side.tokens.is_empty() && !side.text.trim().is_empty())
        {
            return Err(Error::corpus(entry.place, "labelled text must come with its tokens and their words"));
        }
        entry.record.sides_mut().for_each(|side| side.lang = Some(language(side)));
        Ok(entry.record)
    });
    records.collect()
}

fn add_trees(records: &mut [Record], folder: &Path) -> Result<(), Error> {
    let langs: Vec<String> = records.iter().take(1).flat_map(Record::sides).map(language).collect();
    for (index, lang) in langs.iter().enumerate() {
        let path = folder.join(if langs.len() == 1 { "train.conllu".into() } else { format!("train.{lang}.conllu") });
        if !path.exists() {
            continue;
        }
        let trees = read(&path)?;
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
    let mut tree = record.source;
    if tree.tokens.len() != side.tokens.len() {
        let problem =
            format!("this tree has {} words, and its labelled sentence {}", tree.tokens.len(), side.tokens.len());
        return Err(Error::corpus(place, problem));
    }
    // The labels' own tags say which predicates are verbs.
    tree.tokens.iter_mut().zip(&mut side.tokens).for_each(|(token, own)| token.xpos = own.xpos.take());
    let moved = |span: &mut Span| *span = tree.span(span.tokens).unwrap_or_default();
    for frame in &mut side.frames {
        moved(&mut frame.predicate);
        frame.arguments.iter_mut().for_each(|argument| moved(&mut argument.span));
    }
    (side.text, side.tokens) = (tree.text, tree.tokens);
    Ok(())
}
