//! The inputs to compare, read whole: nothing is scored until they are known to line up.

use super::{Result, Scoring, ensure};
use crate::{Entry, Input, InputFormat, Record};

/// An input's records.
pub struct Corpus {
    pub name: String,
    pub entries: Vec<Entry>,
}

impl Corpus {
    pub fn read(input: &Input, format: InputFormat, scoring: &Scoring<'_>) -> Result<Self> {
        Ok(Self { name: input.name(), entries: input.read(format, scoring.options.limits)?.collect::<Result<_, _>>()? })
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.entries.iter().map(|entry| &entry.record)
    }

    pub fn has_frames(&self) -> bool {
        self.records().flat_map(Record::sides).any(|side| !side.frames.is_empty())
    }

    /// Says so if some of a system's records carry an `error`, since they lower its recall.
    pub fn warn_of_failures(&self, scoring: &Scoring<'_>) {
        let mut failed = self.entries.iter().filter(|entry| entry.record.error.is_some());
        if let Some(first) = failed.next() {
            let (place, all) = (&first.place, 1 + failed.count());
            scoring.warn(format!("{place}: a record with an error misses everything ({all} in all)"));
        }
    }
}

/// Takes each input's name and its number of records.
pub fn same_length((gold, expected): (&str, usize), (system, found): (&str, usize)) -> Result<()> {
    ensure!(
        expected == found,
        "the files differ in their number of records: {gold} has {expected} and {system} has {found}; \
         score an output made from the gold's sentences, with none left out"
    );
    Ok(())
}
