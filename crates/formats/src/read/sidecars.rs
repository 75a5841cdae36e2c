//! Tree and link files that are read beside the records. Each advances once for every record, whatever goes wrong
//! with another, so that a fault costs one record and shifts none.

use std::{iter::Peekable, path::Path};

use birole_record::{Record, Side};

use super::{
    links::pair_links::PairLinks,
    links::{LinkFile, read_link_file},
    normalise, text,
    trees::parses::Parses,
    trees::{TreeFile, read_trees},
};
use crate::{Error, Place, ReadLimits, Which};

/// The file ended before the records did.
pub(super) struct Ended;

/// A file that has something for each record.
pub(super) trait Sidecar: Send {
    /// Adds to the record with this number what the file has for it. An unreadable record is passed as nothing.
    fn add_to(&mut self, record: Option<&mut Record>, number: u64) -> Result<Result<(), Error>, Ended>;

    /// Reads to the end, and is true if no sentence was left over.
    fn finish(&mut self) -> bool;

    /// The error for an input of so many records, once the file has been read to its end.
    fn unequal(&self, records: u64) -> Error;
}

pub(super) struct Trees {
    file: String,
    which: Which,
    sentences: Peekable<TreeFile>,
    read: u64,
    /// How many blank sentences there have been since the last tree. Some parsers write `(())` for each, and some write
    /// nothing.
    blanks: usize,
    /// How many failed parses since the last tree are not yet assigned to a sentence.
    failures: usize,
    /// How many spare blank lines since the last tree may yet be failed parses.
    spare_lines: usize,
}

impl Trees {
    pub fn open(which: Which, path: &Path, limits: &ReadLimits) -> Result<Self, Error> {
        let sentences = read_trees(path, limits)?.peekable();
        Ok(Self { file: text::name(path), which, sentences, read: 0, blanks: 0, failures: 0, spare_lines: 0 })
    }

    /// Skips failed parses: at most one for each blank sentence, and one for the present sentence.
    fn pass_failures(&mut self) {
        let is_failure = |parses: &Result<Parses, Error>| parses.as_ref().is_ok_and(|parses| parses.words.is_empty());
        while self.failures <= self.blanks
            && let Some(Ok(failure)) = self.sentences.next_if(is_failure)
        {
            if failure.is_blank_line {
                self.spare_lines += 1;
            } else {
                self.failures += 1;
                self.read += 1;
            }
        }
    }

    /// The trees of a side that is not blank, or `None` if its parse failed. A `(())` could belong to an earlier blank
    /// sentence or to this one, so the words of the next tree decide.
    fn next_for(&mut self, side: Option<&Side>) -> Result<Option<Result<Parses, Error>>, Ended> {
        self.pass_failures();
        let fits = |next: &Result<Parses, Error>| match (next, side) {
            (Ok(parses), Some(side)) => normalise::fit(&parses.words, side).is_ok(),
            _ => true,
        };
        if self.failures > self.blanks || self.failures > 0 && !self.sentences.peek().is_some_and(fits) {
            self.failures -= 1;
            return Ok(None);
        }
        if self.spare_lines > 0 && !self.sentences.peek().is_some_and(fits) {
            (self.spare_lines, self.read) = (self.spare_lines - 1, self.read + 1);
            return Ok(None);
        }
        let next = self.sentences.next().ok_or(Ended)?;
        (self.blanks, self.failures, self.spare_lines, self.read) = (0, 0, 0, self.read + 1);
        Ok(Some(next))
    }
}

impl Sidecar for Trees {
    fn add_to(&mut self, record: Option<&mut Record>, number: u64) -> Result<Result<(), Error>, Ended> {
        let (side, name) = match (record, self.which) {
            (None, _) => return self.next_for(None).map(|_| Ok(())),
            (Some(record), Which::Source) => (Some(&mut record.source), "source"),
            (Some(Record { target: None, source, .. }), Which::Target) if !normalise::is_blank(source) => {
                let Some(parses) = self.next_for(None)? else { return Ok(Ok(())) };
                let problem = format!("sentence {number} has no target for this tree; give its translation too");
                return Ok(parses.and_then(|parses| Err(parses.place.malformed(problem))));
            }
            (Some(record), Which::Target) => (record.target.as_mut(), "target"),
        };
        let Some(side) = side.filter(|side| !normalise::is_blank(side)) else {
            self.blanks += 1;
            return Ok(Ok(()));
        };
        let Some(parses) = self.next_for(Some(side))? else { return Ok(Ok(())) };
        Ok(parses.and_then(|Parses { place, words, trees, .. }| {
            normalise::adopt(&words, side).map_err(|difference| {
                place.malformed(format!(
                    "the tree does not fit the {name} of sentence {number}: {difference}; \
                     parse the same sentences, in the same order and with the same tokens"
                ))
            })?;
            side.trees.extend(trees);
            Ok(())
        }))
    }

    fn finish(&mut self) -> bool {
        self.pass_failures();
        let left = self.sentences.by_ref().filter(|it| !it.as_ref().is_ok_and(|it| it.is_blank_line)).count() as u64;
        self.read += left;
        left == 0 && self.failures <= self.blanks
    }

    fn unequal(&self, records: u64) -> Error {
        Error::UnequalCounts { file: self.file.clone(), holds: "trees", sentences: self.read, records }
    }
}

pub(super) struct Links {
    file: String,
    pairs: LinkFile,
    read: u64,
}

impl Links {
    pub fn open(path: &Path, limits: &ReadLimits) -> Result<Self, Error> {
        Ok(Self { file: text::name(path), pairs: read_link_file(path, limits)?, read: 0 })
    }

    /// A Pharaoh file that has lost a line may still fit every pair, shifted, so its lines are counted before any is
    /// used.
    pub fn check_count(path: &Path, records: u64, limits: &ReadLimits) -> Result<(), Error> {
        let mut links = Self::open(path, limits)?;
        for pair in links.pairs.by_ref() {
            pair.err().filter(|error| !error.is_local()).map_or(Ok(()), Err)?;
            links.read += 1;
        }
        if links.read == records { Ok(()) } else { Err(links.unequal(records)) }
    }
}

impl Sidecar for Links {
    fn add_to(&mut self, record: Option<&mut Record>, number: u64) -> Result<Result<(), Error>, Ended> {
        let links = self.pairs.next().ok_or(Ended)?;
        self.read += 1;
        Ok(record.map_or(Ok(()), |record| link(links?, record, number)))
    }

    fn finish(&mut self) -> bool {
        let left = self.pairs.by_ref().count() as u64;
        self.read += left;
        left == 0
    }

    fn unequal(&self, records: u64) -> Error {
        Error::UnequalCounts { file: self.file.clone(), holds: "links", sentences: self.read, records }
    }
}

fn link(PairLinks { place, links, words }: PairLinks, record: &mut Record, number: u64) -> Result<(), Error> {
    let Record { source, target: Some(target), .. } = record else {
        return Err(place.malformed(format!("sentence {number} has no target to link to; give its translation too")));
    };
    let mut links = [links.sure, links.possible].concat();
    if let Some(words) = words
        && adopt_either_way(words, [source, target], &place, number)?
    {
        links.iter_mut().for_each(|link| *link = (link.1, link.0));
    }
    let (sources, targets) = (source.tokens.len(), target.tokens.len());
    if let Some((i, j)) = links.iter().find(|&&(i, j)| i >= sources || j >= targets) {
        let is_raw = |side: &Side| side.tokens.is_empty() && !normalise::is_blank(side);
        let remedy = match is_raw(source) || is_raw(target) {
            true => "raw text has none, so give the tokenised text that was aligned and say `tokenized`",
            false => "links count from 0, source first",
        };
        return Err(place.malformed(format!(
            "the link {i}-{j} does not fit sentence {number}, whose source has {sources} tokens and target {targets}; \
             {remedy}"
        )));
    }
    links.sort_unstable();
    record.word_links = Some(links);
    Ok(())
}

/// GIZA++ is run in both directions, and the words show which this is. True if they fit with the target first.
fn adopt_either_way(
    mut words: [Vec<String>; 2],
    sides: [&mut Side; 2],
    place: &Place,
    number: u64,
) -> Result<bool, Error> {
    let fitting = |first: usize| (0..2).filter(|&at| normalise::fit(&words[first ^ at], sides[at]).is_ok()).count();
    let turned = fitting(1) > fitting(0);
    if turned {
        words.reverse();
    }
    for ((words, side), name) in words.iter().zip(sides).zip(["source", "target"]) {
        normalise::adopt(words, side).map_err(|difference| {
            place.malformed(format!(
                "this pair does not fit the {name} of sentence {number}: {difference}; \
                 align the same sentences, in the same order and with the same tokens"
            ))
        })?;
    }
    Ok(turned)
}
