//! One file or two as a stream of records, so that no later stage knows what format they came in.

mod brat;
mod bytes;
mod conll;
mod documents;
mod entry;
mod glossary;
mod json;
mod links;
mod normalise;
mod offsets;
mod plain;
mod po;
mod records;
mod sidecars;
mod subtitles;
mod survey;
mod tables;
mod text;
mod trees;
mod unwrap;
mod xml;
mod zipped;

use std::path::Path;

use birole_record::{Record, Side, json::NewSide};

pub use self::{
    conll::joining::{lacks_text, read_joined},
    documents::{
        Document, Paragraph,
        files::{DocumentFiles, find_documents},
    },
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
    unwrap::append,
    xml::frame_files::read_frame_files,
};
use self::{
    conll::{conllu, gold_conll, props, up},
    entry::Entries,
    plain::{lines, two_files::TwoFiles},
    records::check_limits,
    survey::Survey,
    tables::{sheet, xlsx},
    text::Lines,
    xml::{tmx, xliff},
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
/// Two files of subtitles are matched by time.
pub fn read(source: &Path, target: Option<&Path>, options: &ReadOptions) -> Result<Records, Error> {
    let mut records = match target {
        Some(target) => open_two(source, target, options)?,
        None => open(source, options, Holds::Anything)?,
    };
    let paths = Vec::from_iter([source].into_iter().chain(target));
    let mut survey = Survey::default();
    for (path, file) in paths.iter().zip(&mut survey.line_files).filter(|_| options.format.is_none()) {
        if documents::is_markup(path) {
            let name = text::name(path);
            records.notes.push(format!(
                "each line of {name} is taken for a text, markup and all; say `documents` for its prose"
            ));
        } else if InputFormat::from_path(path)? == InputFormat::Lines {
            *file = Some(text::name(path));
        }
    }
    let names = Vec::from_iter(paths.iter().map(|path| text::name(path)));
    survey.unnamed_pair = (options.langs.len() < 2).then(|| names.join(" and "));
    records.survey = Some(survey);
    Ok(records)
}

fn open_two(source: &Path, target: &Path, options: &ReadOptions) -> Result<Records, Error> {
    let files = [source, target].map(text::name);
    if text::is_stdin(source) && text::is_stdin(target) {
        let problem = "it cannot be both source and target; name a file for one, or pipe in `source ||| target` lines";
        return Err(Error::Unusable { file: text::name(source), problem });
    }
    let is_subtitles = |path| matches!(format_of(path, options), Ok(InputFormat::Srt | InputFormat::Vtt));
    if is_subtitles(source) && is_subtitles(target) {
        let files = [Lines::open(source, &options.limits)?, Lines::open(target, &options.limits)?];
        return subtitles::paired(files, new_side(options));
    }
    let (source, target) = (open(source, options, Holds::OneSide)?, open(target, options, Holds::OneSide)?);
    if let (Some(sources), Some(targets)) = (source.total, target.total)
        && sources != targets
    {
        return Err(Error::UnequalLengths { files, counts: [sources, targets] });
    }
    let mut records = Records::new(Box::new(TwoFiles::new(files, source.entries, target.entries)), options.limits);
    (records.total, records.holds_pairs) = (source.total.or(target.total), true);
    records.may_be_labelled = source.may_be_labelled && target.may_be_labelled;
    records.notes = [source.notes, target.notes].concat();
    Ok(records)
}

/// Reads one record from JSON, in any shape that a line of a `.jsonl` file may have. `number` is its place, from 1.
///
/// What cannot be read gives a record with an `error`.
pub fn read_json(text: &str, number: u64, options: &ReadOptions) -> Record {
    let place = Place { file: "".into(), line: number };
    let first = json::sentences(text, &place, &json::Reading::new(InputFormat::Jsonl, options)).into_iter().next();
    let mut record = match first {
        Some(Ok(Entry { record, .. })) => match check_limits(&record, &options.limits) {
            Ok(()) => record,
            Err(problem) => Record::failed(&record.id, record.target.is_some(), problem),
        },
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

fn format_of(path: &Path, options: &ReadOptions) -> Result<InputFormat, Error> {
    options.format.map_or_else(|| InputFormat::from_path(path), Ok)
}

fn open(path: &Path, options: &ReadOptions, holds: Holds) -> Result<Records, Error> {
    let (mut format, mut notes) = (format_of(path, options)?, Vec::new());
    // Excel saves tab-separated text as `.txt`.
    let may_be_table = format == InputFormat::Lines && options.format.is_none() && holds == Holds::Anything;
    if may_be_table && text::is_regular(path) && sheet::is_tab_separated(Lines::open(path, &options.limits)?, options) {
        format = InputFormat::Tsv;
        notes.push(format!(
            "{} is read as tab-separated columns; say `format=lines` if each line is one text",
            text::name(path)
        ));
    }
    let unusable = |problem| Err(Error::Unusable { file: text::name(path), problem });
    if !options.columns.is_empty() && !matches!(format, InputFormat::Tsv | InputFormat::Csv | InputFormat::Xlsx) {
        return unusable("`columns` is for tables; say `format=csv` or `format=tsv` if this is one");
    }
    let parse = || parse(path, format, options, holds);
    if !text::is_regular(path) {
        return parse();
    }
    let (mut total, mut holds_pairs, mut holds_frames) = (0_u64, false, false);
    for entry in parse()?.entries {
        match entry {
            Err(error) if !error.is_local() => return Err(error),
            Err(_) => {}
            Ok(Entry { record, .. }) => {
                holds_pairs |= record.target.is_some();
                holds_frames |= record.sides().any(|side| !side.frames.is_empty());
            }
        }
        total += 1;
    }
    if holds_pairs && holds == Holds::OneSide {
        return unusable("this file holds both languages; give it alone, or use `format=lines` if it holds one");
    }
    let mut records = parse()?;
    let (mut entries, mut left, file) = (records.entries, total, text::name(path));
    records.entries = Box::new(std::iter::from_fn(move || {
        let entry = entries.next();
        let is_early = entry.is_none() && std::mem::take(&mut left) > 0;
        left = left.saturating_sub(1);
        entry.or_else(|| is_early.then(|| Err(Error::Io { file: file.clone(), cause: bytes::shrunk() })))
    }));
    (records.total, records.holds_pairs, records.may_be_labelled) = (Some(total), holds_pairs, holds_frames);
    records.notes.extend(notes);
    Ok(records)
}

fn parse(path: &Path, format: InputFormat, options: &ReadOptions, holds: Holds) -> Result<Records, Error> {
    let (side, limits, mut notes) = (new_side(options), options.limits, Vec::new());
    let lines = || Lines::open(path, &limits);
    let entries = match format {
        InputFormat::Lines => lines::entries(lines()?, side, holds, options.format.is_none())?,
        InputFormat::Tsv | InputFormat::Csv => sheet::entries(lines()?, format, options, &mut notes)?,
        InputFormat::Xlsx => xlsx::entries(path, options, &mut notes)?,
        InputFormat::Tmx => tmx::entries(lines()?, side, &options.langs),
        InputFormat::Xliff => xliff::entries(lines()?, side, &options.langs),
        InputFormat::Po => po::entries(lines()?, side, &options.langs),
        InputFormat::Srt | InputFormat::Vtt => subtitles::entries(lines()?, side)?,
        InputFormat::Jsonl | InputFormat::AllenNlp | InputFormat::HanLp | InputFormat::Ltp => {
            json::entries(lines()?, json::Reading::new(format, options))?
        }
        InputFormat::Conllu | InputFormat::Up => match lines()?.with_first() {
            (first, lines) if format == InputFormat::Up || first.as_ref().is_some_and(up::starts) => {
                up::entries(lines, limits)
            }
            (_, lines) => conllu::entries(lines, limits),
        },
        InputFormat::Props => props::entries(lines()?),
        InputFormat::GoldConll => gold_conll::entries(lines()?),
        InputFormat::Brat => brat::entries(path, side, &limits, &mut notes)?,
    };
    let mut records = Records::new(entries, limits);
    records.notes = notes;
    records.may_be_labelled =
        format.holds_roles() && !matches!(format, InputFormat::Conllu | InputFormat::Csv | InputFormat::Xlsx);
    Ok(records)
}
