//! The stream of an input's records, with what its sidecar files add to each.

use std::{path::Path, sync::Arc};

use birole_record::Record;

use super::{
    Entries, Entry,
    sidecars::{Ended, Links, Sidecar, Trees},
    survey::Survey,
    text,
    trees::depth::depth,
};
use crate::{Error, Place, ReadLimits, Which};

/// The records of an input, in order, each parsed when it is asked for.
///
/// A record that cannot be read gives one error in its place. Reading may go on after it, and nothing later is shifted.
pub struct Records {
    pub(super) entries: Entries,
    given: u64,
    pub(super) total: Option<u64>,
    /// The tree files and then the link file, whose links may count the tokens that a tree gave.
    sidecars: Vec<Box<dyn Sidecar>>,
    tree_files: usize,
    limits: ReadLimits,
    pub(super) holds_pairs: bool,
    pub(super) may_be_labelled: bool,
    pub(super) notes: Vec<String>,
    /// Open until the first records have been seen.
    pub(super) survey: Option<Survey>,
    listener: Option<Box<Listener>>,
}

type Listener = dyn Fn(&str) + Send;

impl Records {
    pub(crate) fn new(entries: Entries, limits: ReadLimits) -> Self {
        let (sidecars, notes) = (Vec::new(), Vec::new());
        Self {
            entries,
            given: 0,
            total: None,
            sidecars,
            tree_files: 0,
            limits,
            holds_pairs: false,
            may_be_labelled: true,
            notes,
            survey: None,
            listener: None,
        }
    }

    /// Records that are already in memory. Errors give each one's place as `name` and its number, from 1.
    pub fn from_records(name: &str, records: Vec<Record>) -> Self {
        let (file, total): (Arc<str>, _) = (name.into(), Some(records.len() as u64));
        let holds_pairs = records.iter().any(|record| record.target.is_some());
        let entries = records.into_iter().zip(1..).map(move |(record, line)| {
            let place = Place { file: file.clone(), line };
            record.validate().map_err(|error| place.malformed(error.to_string()).of_record(&record.id))?;
            Ok(Entry { record, place })
        });
        Self { total, holds_pairs, ..Self::new(Box::new(entries), ReadLimits::default()) }
    }

    /// The same records, with one that has an `error` in the place of each that cannot be read. Only a fault of the
    /// whole input is then an error itself.
    pub fn keeping_places(mut self) -> impl Iterator<Item = Result<Entry, Error>> + Send {
        (1_u64..).map_while(move |number| {
            Some(match self.next()? {
                Err(Error::Malformed { place, problem, id }) => {
                    // An unreadable pair must still have two sides, or all later sentences would shift in props.
                    let record = Record::failed(id.unwrap_or(number.to_string()), self.holds_pairs, problem);
                    Ok(Entry { record, place })
                }
                entry => entry,
            })
        })
    }

    /// Adds the trees that [`read_trees`](crate::read_trees) finds in a file to one side of each record. Several files take turns:
    /// each one's best tree comes before any second best.
    ///
    /// A raw side takes the tree's words as its tokens. A failed parse adds nothing, and a blank side may have one or
    /// none. A tree that does not fit is an error in its record's place, and unequal counts are one at the end.
    pub fn with_trees(mut self, which: Which, path: &Path) -> Result<Self, Error> {
        self.sidecars
            .insert(self.tree_files.min(self.sidecars.len()), Box::new(Trees::open(which, path, &self.limits)?));
        self.tree_files += 1;
        Ok(self)
    }

    /// Gives each record the word links, sure or possible, that [`read_link_file`](crate::read_link_file) finds in a file.
    ///
    /// An A3 file may be in either direction, and a raw side takes its words as tokens. Unequal counts are refused here
    /// for regular files, and at the end for pipes.
    pub fn with_links(mut self, path: &Path) -> Result<Self, Error> {
        if let Some(total) = self.total.filter(|_| text::is_regular(path)) {
            Links::check_count(path, total, &self.limits)?;
        }
        self.sidecars.push(Box::new(Links::open(path, &self.limits)?));
        Ok(self)
    }

    /// Adds what each sidecar file has for the next record. If several fail, the first error is the one reported.
    fn add_sidecars(&mut self, mut entry: Result<Entry, Error>) -> Result<Entry, Error> {
        let mut fault = None;
        // For each side, the rank of each tree among those of its file.
        let mut ranks = [Vec::new(), Vec::new()];
        let mut note_ranks = |entry: &Result<Entry, Error>| {
            for (side, ranks) in entry.iter().flat_map(|entry| entry.record.sides()).zip(&mut ranks) {
                ranks.extend(0..side.trees.len().saturating_sub(ranks.len()));
            }
        };
        note_ranks(&entry);
        for sidecar in &mut self.sidecars {
            match sidecar.add_to(entry.as_mut().ok().map(|entry| &mut entry.record), self.given) {
                Ok(added) => fault = fault.or(added.err()),
                Err(Ended) => {
                    let error = sidecar.unequal(self.given + self.entries.by_ref().count() as u64);
                    self.sidecars.clear();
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
        match fault.or(check_limits(&record, &self.limits).err().map(|problem| place.malformed(problem))) {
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

    /// Whether it holds frames; or for a pipe, whether its format is one for them.
    #[doc(hidden)]
    pub fn may_be_labelled(&self) -> bool {
        self.may_be_labelled
    }

    /// What the user should know of how the input was understood. Its first records may add to these as they are read.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Tells `listener` the [notes](Self::notes), and then each new one.
    pub fn with_listener(self, listener: impl Fn(&str) + Send + 'static) -> Self {
        self.notes.iter().for_each(|note| listener(note));
        Self { listener: Some(Box::new(listener)), ..self }
    }

    fn end_survey(&mut self) {
        for note in self.survey.take().into_iter().flat_map(Survey::notes) {
            self.listener.iter().for_each(|listener| listener(&note));
            self.notes.push(note);
        }
    }
}

/// Checks what the limits say of a whole record.
pub(super) fn check_limits(record: &Record, limits: &ReadLimits) -> Result<(), String> {
    record.sides().try_for_each(|side| limits.check_depth(depth(side)))?;
    limits.bounds().check(record)
}

impl Iterator for Records {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let Some(entry) = self.entries.next() else {
            self.end_survey();
            let longer = self.sidecars.drain(..).find_map(|mut file| (!file.finish()).then_some(file))?;
            return Some(Err(longer.unequal(self.given)));
        };
        self.given += 1;
        if matches!(entry, Err(Error::UnequalLengths { .. })) {
            self.sidecars.clear();
        }
        let mut entry = self.add_sidecars(entry);
        if let Ok(Entry { record, .. }) = &mut entry {
            self.holds_pairs |= record.target.is_some();
            if record.id.is_empty() {
                record.id = self.given.to_string();
            }
            if self.survey.as_mut().is_some_and(|survey| survey.add(record)) {
                self.end_survey();
            }
        }
        Some(entry)
    }
}
