//! One file or two as a stream of records, so that no later stage knows what format they came in.

mod conll;
mod entry;
mod glossary;
mod json;
mod links;
mod normalise;
mod offsets;
mod plain;
mod records;
mod sidecars;
mod tables;
mod text;
mod trees;
mod xml;

use std::path::Path;

use birole_record::{Record, Side, json::NewSide};

pub use self::{
    conll::joining::{lacks_text, read_joined},
    entry::Entry,
    glossary::read_glossary,
    links::{
        LinkFile,
        pair_links::{PairLinks, WordLinkSet},
        read_link_file,
    },
    normalise::normalise_first,
    plain::dictionary::read_dictionary,
    records::Records,
    trees::{TreeFile, parses::Parses, read_trees},
    xml::frame_files::read_frame_files,
};
use self::{
    conll::{conllu, gold_conll, props, up},
    entry::Entries,
    plain::{lines, two_files::TwoFiles},
    tables::sheet,
    text::Lines,
    trees::depth::depth,
    xml::tmx,
};
use crate::{Error, InputFormat, Place, ReadLimits};

/// How to read an input. Set the fields that should differ, and end with `..ReadOptions::default()`.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The format, where the extension is not to decide it.
    pub format: Option<InputFormat>,
    /// Whether spaces part the tokens of text that comes without tokens.
    pub tokenized: bool,
    /// The source's language and the target's, for a file that may hold more.
    pub langs: Vec<String>,
    /// A table's source column and target column, by name or by number from 1.
    pub columns: Vec<String>,
    /// The encoding and the limits.
    pub limits: ReadLimits,
}

/// Reads one file of sentences or pairs, or a source file beside its target file. `-` is standard input.
///
/// Regular files are read through first, so that unequal lengths or a fault of a whole file are refused here.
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
    let mut records = Records::new(Box::new(TwoFiles::new(files, source.entries, target.entries)), options.limits);
    (records.total, records.holds_pairs) = (source.total.or(target.total), true);
    records.notes = [source.notes, target.notes].concat();
    Ok(records)
}

/// Reads one record from JSON, in any shape that a line of a `.jsonl` file may have. `number` is its place, from 1.
///
/// What cannot be read gives a record with an `error`.
pub fn read_json(text: &str, number: u64, options: &ReadOptions) -> Record {
    let place = Place { file: "".into(), line: number };
    let reading =
        json::Reading { format: InputFormat::Jsonl, new_side: new_side(options), langs: options.langs.clone() };
    let first = json::sentences(text, &place, &reading).into_iter().next();
    let mut record = match first {
        Some(Ok(Entry { record, .. })) => {
            match options.limits.check_depth(record.sides().map(depth).fold(0, usize::max)) {
                Ok(()) => record,
                Err(problem) => Record::failed(&record.id, record.target.is_some(), problem),
            }
        }
        Some(Err(Error::Malformed { problem, id, .. })) => Record::failed(id.unwrap_or_default(), false, problem),
        _ => Record::failed("", false, "this holds no sentence"),
    };
    if record.id.is_empty() {
        record.id = number.to_string();
    }
    record
}

fn new_side(options: &ReadOptions) -> NewSide {
    if options.tokenized { |text| Side::tokenized(text) } else { |text| Side::raw(text) }
}

/// What a file may hold.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holds {
    Anything,
    OneSide,
}

fn open(path: &Path, options: &ReadOptions, holds: Holds) -> Result<Records, Error> {
    let format = options.format.map_or_else(|| InputFormat::from_path(path), Ok)?;
    let unusable = |problem| Err(Error::Unusable { file: text::name(path), problem });
    if !options.columns.is_empty() && !matches!(format, InputFormat::Tsv | InputFormat::Csv) {
        return unusable("`columns` is for tables; say `format=csv` or `format=tsv` if this is one");
    }
    let parse = || parse(Lines::open(path, &options.limits)?, format, options, holds);
    if !text::is_regular(path) {
        return parse();
    }
    let (mut total, mut holds_pairs) = (0, false);
    for entry in parse()?.entries {
        match entry {
            Err(error) if !error.is_local() => return Err(error),
            entry => holds_pairs |= entry.is_ok_and(|entry| entry.record.target.is_some()),
        }
        total += 1;
    }
    if holds_pairs && holds == Holds::OneSide {
        return unusable("this file holds both languages; give it alone, or use `format=lines` if it holds one");
    }
    let mut records = parse()?;
    (records.total, records.holds_pairs) = (Some(total), holds_pairs);
    Ok(records)
}

fn parse(lines: Lines, format: InputFormat, options: &ReadOptions, holds: Holds) -> Result<Records, Error> {
    let (side, mut notes) = (new_side(options), Vec::new());
    let entries = match format {
        InputFormat::Lines => lines::entries(lines, side, holds, options.format.is_none())?,
        InputFormat::Tsv | InputFormat::Csv => sheet::entries(lines, format, side, options, &mut notes)?,
        InputFormat::Tmx => tmx::entries(lines, side, &options.langs),
        InputFormat::Jsonl | InputFormat::AllenNlp | InputFormat::HanLp | InputFormat::Ltp => {
            json::entries(lines, json::Reading { format, new_side: side, langs: options.langs.clone() })
        }
        InputFormat::Conllu | InputFormat::Up => match lines.with_first() {
            (first, lines) if format == InputFormat::Up || first.as_ref().is_some_and(up::starts) => {
                up::entries(lines, options.limits)
            }
            (_, lines) => conllu::entries(lines, options.limits),
        },
        InputFormat::Props => props::entries(lines),
        InputFormat::GoldConll => gold_conll::entries(lines),
    };
    let mut records = Records::new(entries, options.limits);
    records.notes = notes;
    Ok(records)
}
