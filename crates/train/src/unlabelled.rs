//! Reads text without labels: translations, which teach word links, and raw text for the teacher to label.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use birole_formats::{ReadLimits, ReadOptions};
use birole_record::{Language, Record};
use birole_tokens::Tokenizer;
use rayon::prelude::*;

use birole_pipeline::{
    Error,
    stages::{language, language_code},
};

/// A longer side is seldom a close translation, and costs much.
const MAX_TOKENS: usize = 80;

/// A file, or a source file and its target file.
pub(crate) type Files = (PathBuf, Option<PathBuf>);

/// The files of text without labels.
#[derive(Clone)]
pub(crate) struct Unlabelled {
    /// Translations, which teach word links.
    pub(crate) bitext: Vec<Files>,
    /// Sentences or pairs for the teacher to label.
    pub(crate) raw: Vec<Files>,
}

impl Unlabelled {
    /// All the bitext's records, and those of each raw file, less any with a sentence that must stay `unseen`.
    pub(crate) fn read<'a>(
        &self,
        unseen: impl Iterator<Item = &'a Record>,
        limits: ReadLimits,
        tokenizer: &Tokenizer,
    ) -> Result<(Vec<Record>, Vec<Vec<Record>>), Error> {
        let unseen: HashSet<&str> = unseen.flat_map(Record::sides).map(|side| side.text.as_str()).collect();
        let is_free = |record: &Record| record.sides().all(|side| !unseen.contains(side.text.as_str()));
        let read_all = |files: &[Files], only_pairs| -> Result<Vec<Vec<Record>>, Error> {
            let each = files.iter().map(|file| read(file, only_pairs, limits, tokenizer));
            each.map(|records| Ok(records?.into_iter().filter(is_free).collect())).collect()
        };
        Ok((read_all(&self.bitext, true)?.into_iter().flatten().collect(), read_all(&self.raw, false)?))
    }
}

/// The translation memories, tables and records among `paths`, and each `.zh` file that has an `.en` beside it.
pub(crate) fn among<'a>(paths: impl Iterator<Item = &'a Path>) -> impl Iterator<Item = Files> {
    paths.filter_map(|path| match path.extension()?.to_ascii_lowercase().to_str()? {
        "tmx" | "tsv" | "jsonl" => Some((path.into(), None)),
        code if code == Language::Chinese.code() => Some(path.with_extension(Language::English.code()))
            .filter(|it| it.exists())
            .map(|english| (path.into(), Some(english))),
        _ => None,
    })
}

/// The usable records, with tokens and bare language codes. Word links on given tokens are kept, sorted.
fn read(
    (source, target): &Files,
    only_pairs: bool,
    limits: ReadLimits,
    tokenizer: &Tokenizer,
) -> Result<Vec<Record>, Error> {
    let mut records = Vec::new();
    for entry in birole_formats::read(source, target.as_deref(), &ReadOptions { limits, ..ReadOptions::default() })? {
        let entry = entry?;
        if only_pairs && entry.record.target.is_none() && !entry.record.source.text.trim().is_empty() {
            return Err(Error::corpus(entry.place, "this has no translation; give `bitext` a file of pairs"));
        }
        records.push(entry.record);
    }
    records.par_iter_mut().for_each(|record| {
        let tokens_given = record.sides().all(|side| !side.tokens.is_empty());
        (record.word_links, record.pairs) = (record.word_links.take().filter(|_| tokens_given), None);
        record.word_links.iter_mut().for_each(|links| links.sort_unstable());
        for side in record.sides_mut() {
            side.frames.clear();
            side.lang = Some(language_code(side));
            if side.tokens.is_empty() {
                side.tokens = tokenizer.tokenize(&side.text, language(side));
            }
        }
    });
    records.retain(|record| record.sides().all(|side| (1..=MAX_TOKENS).contains(&side.tokens.len())));
    Ok(records)
}
