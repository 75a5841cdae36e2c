//! The files to compare, read whole: nothing is scored until they are known to line up.

use std::path::Path;

use anyhow::{Result, ensure};
use birole_formats::{Entry, InputFormat, Intake, ReadOptions};
use birole_record::Record;

use super::warn;

/// A file of records.
pub struct Corpus {
    pub name: String,
    pub entries: Vec<Entry>,
}

impl Corpus {
    pub fn read(path: &Path, format: InputFormat, intake: Intake) -> Result<Self> {
        let options = ReadOptions { format: Some(format), intake, ..ReadOptions::default() };
        Ok(Self { name: name(path), entries: birole_formats::read(path, None, &options)?.collect::<Result<_, _>>()? })
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.entries.iter().map(|entry| &entry.record)
    }

    pub fn has_frames(&self) -> bool {
        self.records().flat_map(Record::sides).any(|side| !side.frames.is_empty())
    }

    /// Says so if some of a system's records carry an `error`, since they lower its recall.
    pub fn warn_of_failures(&self) {
        let mut failed = self.entries.iter().filter(|entry| entry.record.error.is_some());
        if let Some(first) = failed.next() {
            let (place, all) = (&first.place, 1 + failed.count());
            warn(format_args!("{place}: a record with an error misses everything ({all} in all)"));
        }
    }
}

/// The format that the extension names, or else `from`. Plain lines of text hold nothing to score, so they are none.
pub fn format(path: &Path, from: Option<InputFormat>) -> Result<Option<InputFormat>> {
    let named = InputFormat::from_path(path)?;
    Ok(if named == InputFormat::Lines { from } else { Some(named) })
}

pub fn name(path: &Path) -> String {
    if path.as_os_str() == "-" { "<stdin>".into() } else { path.display().to_string() }
}

/// Takes each file's name and its number of records.
pub fn same_length((gold, expected): (&str, usize), (system, found): (&str, usize)) -> Result<()> {
    ensure!(
        expected == found,
        "the files differ in their number of records: {gold} has {expected} and {system} has {found}; \
         score an output made from the gold's sentences, with none left out"
    );
    Ok(())
}
