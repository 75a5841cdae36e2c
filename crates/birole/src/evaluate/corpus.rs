//! The inputs to compare, a record at a time. The gold is read twice, since what it holds decides how to score.

use std::collections::BTreeSet;

use super::{Result, Scoring, bail};
use crate::{Entry, Input, InputFormat, Place, ReadLimits, Record, Role};

/// What a corpus holds anywhere.
#[derive(Default)]
pub struct Contents {
    pub has_target: bool,
    pub has_frames: bool,
    pub has_candidates: bool,
    pub has_pairs: bool,
    pub has_word_links: bool,
    pub roles: BTreeSet<Role>,
    /// The first record with an `error`, and how many have one.
    pub failed: Option<(Place, usize)>,
    /// The first two languages that each side names.
    langs: [BTreeSet<String>; 2],
}

impl Contents {
    fn add(&mut self, Entry { record, place }: &Entry) {
        self.has_target |= record.target.is_some();
        self.has_pairs |= record.pairs.is_some();
        self.has_word_links |= record.word_links.is_some();
        if record.error.is_some() {
            self.failed.get_or_insert_with(|| (place.clone(), 0)).1 += 1;
        }
        for (side, langs) in record.sides().zip(&mut self.langs) {
            langs.extend(side.lang.clone().filter(|_| langs.len() < 2));
            self.has_frames |= !side.frames.is_empty();
            self.has_candidates |= side.frames.iter().any(|frame| !frame.candidates.is_empty());
            self.roles.extend(side.frames.iter().flat_map(|frame| &frame.arguments).map(|it| it.role.clone()));
        }
    }

    /// A side's language, if every record that names one agrees. A file of one language has it for either side.
    pub fn language(&self, side: usize) -> Option<String> {
        let langs = &self.langs[if self.has_target { side } else { 0 }];
        langs.first().filter(|_| langs.len() == 1).cloned()
    }

    /// Says so if some of a system's records carry an `error`, since they lower its recall.
    pub fn warn_of_failures(&self, scoring: &Scoring<'_>) {
        if let Some((place, all)) = &self.failed {
            scoring.warn(format!("{place}: a record with an error misses everything ({all} in all)"));
        }
    }
}

/// An input's records, once through. It knows what those so far have held.
pub struct Corpus<'a> {
    pub name: String,
    pub contents: Contents,
    entries: Box<dyn Iterator<Item = Result<Entry, crate::ReadError>> + 'a>,
}

impl Corpus<'_> {
    pub fn open(input: &Input, format: InputFormat, limits: ReadLimits) -> Result<Self> {
        Ok(Self { name: input.name(), contents: Contents::default(), entries: Box::new(input.read(format, limits)?) })
    }
}

impl Iterator for Corpus<'_> {
    type Item = Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        // Another system's failure may be just the raw text with an `error`, which the reader takes for the user's own.
        let failed = |mut entry: Entry| {
            let is_raw = entry.record.sides().all(|side| side.tokens.is_empty() && side.frames.is_empty());
            let own = entry.record.extra.get("error_").and_then(|it| it.as_str()).filter(|it| is_raw && !it.is_empty());
            entry.record.error = entry.record.error.take().or(own.map(String::from));
            entry
        };
        Some(self.entries.next()?.map(failed).inspect(|entry| self.contents.add(entry)).map_err(Into::into))
    }
}

/// Gold records that have been looked through.
pub struct Gold<'a> {
    pub name: String,
    pub contents: Contents,
    pub first: Option<Record>,
    source: (&'a Input, InputFormat, ReadLimits),
    /// Those of a pipe, which cannot be read again.
    held: Option<Vec<Entry>>,
}

impl<'a> Gold<'a> {
    pub fn read(input: &'a Input, format: InputFormat, limits: ReadLimits) -> Result<Self> {
        let is_pipe = input.path().is_some_and(|path| path.as_os_str() == "-" || !path.is_file());
        let (mut corpus, mut first, mut held) = (Corpus::open(input, format, limits)?, None, is_pipe.then(Vec::new));
        for entry in &mut corpus {
            let entry = entry?;
            first.get_or_insert_with(|| entry.record.clone());
            held.iter_mut().for_each(|held| held.push(entry.clone()));
        }
        Ok(Self { name: corpus.name, contents: corpus.contents, first, source: (input, format, limits), held })
    }

    pub fn entries(&self) -> Result<Corpus<'_>> {
        let Some(held) = &self.held else { return Corpus::open(self.source.0, self.source.1, self.source.2) };
        Ok(Corpus {
            name: self.name.clone(),
            contents: Contents::default(),
            entries: Box::new(held.iter().cloned().map(Ok)),
        })
    }
}

/// Hands `score` each gold item with those at the same place in the `outputs`. Each comes after its file's name.
///
/// If the files differ in length, that is the error, since it explains any records that did not match.
pub fn side_by_side<T, I: Iterator<Item = Result<T>>>(
    gold: (&str, I),
    outputs: impl IntoIterator<Item = (String, I)>,
    mut score: impl FnMut(T, Vec<T>) -> Result<()>,
) -> Result<()> {
    let mut files = Vec::from_iter(
        [(gold.0.into(), gold.1)].into_iter().chain(outputs).map(|(name, items)| (name, items.fuse(), 0)),
    );
    let mut outcome = Ok(());
    loop {
        let items = files.iter_mut().filter_map(|(_, items, count)| items.next().inspect(|_| *count += 1));
        let mut items = items.collect::<Result<Vec<_>>>()?;
        match items.len() {
            0 => break,
            count if count == files.len() => outcome = outcome.and_then(|()| score(items.remove(0), items)),
            _ => {}
        }
    }
    let (gold, _, expected) = &files[0];
    if let Some((system, _, found)) = files.iter().find(|(.., count)| count != expected) {
        bail!(
            "the files differ in their number of records: {gold} has {expected} and {system} has {found}; \
             score an output made from the gold's sentences, with none left out"
        );
    }
    outcome
}

impl Gold<'_> {
    /// [`side_by_side`] for records.
    pub fn beside<'a>(
        &'a self,
        outputs: &mut [Corpus<'a>],
        score: impl FnMut(Entry, Vec<Entry>) -> Result<()>,
    ) -> Result<()> {
        side_by_side((&self.name, &mut self.entries()?), outputs.iter_mut().map(|it| (it.name.clone(), it)), score)
    }
}
