//! One file or two as a stream of records, so that no later stage knows what format they came in.

mod brackets;
mod conllu;
mod frame_files;
mod gold_conll;
mod jsonl;
mod jsonl_side;
mod lines;
mod offsets;
mod pharaoh;
mod phrases;
mod props;
mod text;
mod tsv;
mod two_files;

use std::{io::Seek, path::Path};

use birole_record::{Record, Side};

pub use self::{
    frame_files::read_frame_files,
    pharaoh::{WordLinkSet, read_word_links},
};
use self::{text::Lines, two_files::TwoFiles};
use crate::{Error, InputFormat, Place};

/// How to read an input.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The format, where the extension is not to decide it.
    pub format: Option<InputFormat>,
    /// Whether spaces part the tokens of text that comes without tokens.
    pub tokenized: bool,
}

/// A record and where it was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The record.
    pub record: Record,
    /// Its first line; of two files, in the source.
    pub place: Place,
}

impl Entry {
    /// False when the input gave tokens without their words, as a plain props file does.
    /// Such a record can be scored but not labelled.
    pub fn has_words(&self) -> bool {
        self.record.sides().all(|side| side.tokens.iter().all(|token| !token.text.is_empty()))
    }

    /// An entry that is yet to be given its id.
    fn new(place: &Place, source: Side, target: Option<Side>) -> Self {
        Self { record: Record::new("", source, target), place: place.clone() }
    }
}

type Entries = Box<dyn Iterator<Item = Result<Entry, Error>> + Send>;

/// The records of an input, in order, each parsed when it is asked for.
///
/// A record that cannot be read gives one error in its place. Reading may go on after it, and nothing later is shifted.
pub struct Records {
    entries: Entries,
    given: u64,
    total: Option<u64>,
}

impl Records {
    /// How many records there are, bad ones included. Known for regular files, and not for pipes.
    pub fn total(&self) -> Option<u64> {
        self.total
    }
}

impl Iterator for Records {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut entry = self.entries.next()?;
        self.given += 1;
        if let Ok(Entry { record, .. }) = &mut entry
            && record.id.is_empty()
        {
            record.id = self.given.to_string();
        }
        Some(entry)
    }
}

/// Reads one file of sentences or pairs, or a source file beside its target file. `-` is standard input.
///
/// Two regular files of unequal length are refused here, and pipes when the shorter one ends.
/// A side may have frames and no tokens, if a record gave them by `chars` alone: their token ranges are then empty.
pub fn read(source: &Path, target: Option<&Path>, options: &ReadOptions) -> Result<Records, Error> {
    let Some(target) = target else { return open(source, options, Holds::Anything) };
    let files = [source, target].map(text::name);
    if text::is_stdin(source) && text::is_stdin(target) {
        let problem = "it cannot be both source and target; name a file for one, or pipe in `source ||| target` lines";
        return Err(Error::Unusable { file: text::name(source), problem });
    }
    let (source, target) = (open(source, options, Holds::OneSide)?, open(target, options, Holds::OneSide)?);
    if let (Some(sources), Some(targets)) = (source.total, target.total)
        && sources != targets
    {
        return Err(Error::UnequalLengths { files, counts: [sources, targets] });
    }
    let entries = Box::new(TwoFiles::new(files, source.entries, target.entries));
    Ok(Records { entries, given: 0, total: source.total.or(target.total) })
}

/// What a file may hold.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Anything,
    OneSide,
}

fn open(path: &Path, options: &ReadOptions, holds: Holds) -> Result<Records, Error> {
    let format = options.format.map_or_else(|| InputFormat::from_path(path), Ok)?;
    if format == InputFormat::Tsv && holds == Holds::OneSide {
        let problem = "a TSV file holds both languages; give it alone, or use --from lines if it holds one";
        return Err(Error::Unusable { file: text::name(path), problem });
    }
    let parse = |lines| parse(lines, format, options, holds);
    if text::is_stdin(path) {
        return Ok(Records { entries: parse(Lines::open(path)?)?, given: 0, total: None });
    }
    let failed = |cause| text::io_error(path, cause);
    let mut file = text::open_file(path)?;
    let mut total = None;
    if file.metadata().map_err(failed)?.is_file() {
        total = Some(parse(Lines::new(path, file.try_clone().map_err(failed)?))?.count() as u64);
        file.rewind().map_err(failed)?;
    }
    Ok(Records { entries: parse(Lines::new(path, file))?, given: 0, total })
}

fn parse(lines: Lines, format: InputFormat, options: &ReadOptions, holds: Holds) -> Result<Entries, Error> {
    let side: NewSide = if options.tokenized { |text| Side::tokenized(text) } else { |text| Side::raw(text) };
    Ok(match format {
        InputFormat::Lines => lines::entries(lines, side, holds, options.format.is_none())?,
        InputFormat::Tsv => tsv::entries(lines, side)?,
        InputFormat::Jsonl => jsonl::entries(lines, side),
        InputFormat::Conllu => conllu::entries(lines),
        InputFormat::Props => props::entries(lines),
        InputFormat::GoldConll => gold_conll::entries(lines),
    })
}

/// Makes a side of text that came without tokens.
type NewSide = fn(&str) -> Side;
