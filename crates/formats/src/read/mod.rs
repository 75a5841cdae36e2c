//! One file or two as a stream of records, so that no later stage knows what format they came in.

mod allennlp;
mod argument_rows;
mod bracketed;
mod brackets;
mod cells;
mod columns;
mod companions;
mod conllu;
mod dictionary;
mod entities;
mod frame_files;
mod giza;
mod gold_conll;
mod hanlp;
mod joining;
mod json;
mod jsonl;
mod jsonl_side;
mod lines;
mod ltp;
mod offsets;
mod pharaoh;
mod phrases;
mod props;
mod respelt;
mod sheet;
mod text;
mod tmx;
mod toolkit;
mod translation;
mod tree_checks;
mod trees;
mod two_files;
mod up;

use std::path::Path;

use birole_record::{Record, Side};

use self::{
    companions::{Companion, Ended, Links, Trees},
    text::Lines,
    two_files::TwoFiles,
};
pub use self::{
    dictionary::read_dictionary,
    frame_files::read_frame_files,
    joining::{lacks_text, read_joined},
    pharaoh::{LinkFile, PairLinks, WordLinkSet, read_link_file},
    respelt::respell_first,
    trees::{Parses, TreeFile, read_trees},
};
use crate::{Error, InputFormat, Intake, Place, Which};

/// How to read an input.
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
    pub intake: Intake,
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
    /// The tree files and then the link file, whose links may count the tokens that a tree gave.
    companions: Vec<Box<dyn Companion>>,
    tree_files: usize,
    intake: Intake,
    holds_pairs: bool,
    notes: Vec<String>,
}

impl Records {
    fn new(entries: Entries, intake: Intake) -> Self {
        let (companions, notes) = (Vec::new(), Vec::new());
        Self { entries, given: 0, total: None, companions, tree_files: 0, intake, holds_pairs: false, notes }
    }

    /// Adds the trees that [`read_trees`] finds in a file to one side of each record. Several files take turns:
    /// each one's best tree comes before any second best.
    ///
    /// A raw side takes the tree's words as its tokens. A failed parse adds nothing, and a blank side may have one or
    /// none. A tree that does not fit is an error in its record's place, and unequal counts are one at the end.
    pub fn with_trees(mut self, which: Which, path: &Path) -> Result<Self, Error> {
        self.companions
            .insert(self.tree_files.min(self.companions.len()), Box::new(Trees::open(which, path, &self.intake)?));
        self.tree_files += 1;
        Ok(self)
    }

    /// Gives each record the word links, sure or possible, that [`read_link_file`] finds in a file.
    ///
    /// An A3 file may be in either direction, and a raw side takes its words as tokens. Unequal counts are refused here
    /// for regular files, and at the end for pipes.
    pub fn with_links(mut self, path: &Path) -> Result<Self, Error> {
        if let Some(total) = self.total.filter(|_| text::is_regular(path)) {
            Links::check_count(path, total, &self.intake)?;
        }
        self.companions.push(Box::new(Links::open(path, &self.intake)?));
        Ok(self)
    }

    /// Adds what each companion has for the next record. Its first fault is the one reported.
    fn accompany(&mut self, mut entry: Result<Entry, Error>) -> Result<Entry, Error> {
        let mut fault = None;
        // For each side, the rank of each tree among those of its file.
        let mut ranks = [Vec::new(), Vec::new()];
        let mut note_ranks = |entry: &Result<Entry, Error>| {
            for (side, ranks) in entry.iter().flat_map(|entry| entry.record.sides()).zip(&mut ranks) {
                ranks.extend(0..side.trees.len().saturating_sub(ranks.len()));
            }
        };
        note_ranks(&entry);
        for companion in &mut self.companions {
            match companion.add_to(entry.as_mut().ok().map(|entry| &mut entry.record), self.given) {
                Ok(added) => fault = fault.or(added.err()),
                Err(Ended) => {
                    let error = companion.unequal(self.given + self.entries.by_ref().count() as u64);
                    self.companions.clear();
                    return Err(error);
                }
            }
            note_ranks(&entry);
        }
        for (side, ranks) in entry.iter_mut().flat_map(|entry| entry.record.sides_mut()).zip(ranks) {
            let mut ranked: Vec<_> = ranks.into_iter().zip(side.trees.drain(..)).collect();
            ranked.sort_by_key(|(rank, _)| *rank);
            side.trees.extend(ranked.into_iter().map(|(_, tree)| tree));
        }
        let Entry { record, place } = entry?;
        let deep = record.sides().try_for_each(|side| self.intake.check_depth(tree_checks::depth(side)));
        match fault.or(deep.err().map(|problem| place.malformed(problem))) {
            Some(fault) => Err(fault.of_record(&record.id)),
            None => Ok(Entry { record, place }),
        }
    }

    /// How many records there are, bad ones included. Known for regular files, and not for pipes.
    pub fn total(&self) -> Option<u64> {
        self.total
    }

    /// Whether some record is known to have two sides.
    pub fn holds_pairs(&self) -> bool {
        self.holds_pairs
    }

    /// What the user should know of how the input was understood.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

impl Iterator for Records {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let Some(entry) = self.entries.next() else {
            let longer = self.companions.drain(..).find_map(|mut file| (!file.finish()).then_some(file))?;
            return Some(Err(longer.unequal(self.given)));
        };
        self.given += 1;
        if matches!(entry, Err(Error::UnequalLengths { .. })) {
            self.companions.clear();
        }
        let mut entry = self.accompany(entry);
        if let Ok(Entry { record, .. }) = &mut entry {
            self.holds_pairs |= record.target.is_some();
            if record.id.is_empty() {
                record.id = self.given.to_string();
            }
        }
        Some(entry)
    }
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
    let records = Records::new(Box::new(TwoFiles::new(files, source.entries, target.entries)), options.intake);
    let (total, notes) = (source.total.or(target.total), [source.notes, target.notes].concat());
    Ok(Records { total, notes, holds_pairs: true, ..records })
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
        Some(Ok(entry)) => entry.record,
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
enum Holds {
    Anything,
    OneSide,
}

fn open(path: &Path, options: &ReadOptions, holds: Holds) -> Result<Records, Error> {
    let format = options.format.map_or_else(|| InputFormat::from_path(path), Ok)?;
    let unusable = |problem| Err(Error::Unusable { file: text::name(path), problem });
    if !options.columns.is_empty() && !matches!(format, InputFormat::Tsv | InputFormat::Csv) {
        return unusable("--columns is for tables; say --from csv or --from tsv if this is one");
    }
    let parse = || parse(Lines::open(path, &options.intake)?, format, options, holds);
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
        return unusable("this file holds both languages; give it alone, or use --from lines if it holds one");
    }
    Ok(Records { total: Some(total), holds_pairs, ..parse()? })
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
                up::entries(lines, options.intake)
            }
            (_, lines) => conllu::entries(lines, options.intake),
        },
        InputFormat::Props => props::entries(lines),
        InputFormat::GoldConll => gold_conll::entries(lines),
    };
    Ok(Records { notes, ..Records::new(entries, options.intake) })
}

/// Makes a side of text that came without tokens.
type NewSide = fn(&str) -> Side;
