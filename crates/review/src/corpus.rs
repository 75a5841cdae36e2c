//! A corpus under review: its records, least sure first, and what has become of each.

use std::{collections::BTreeMap, path::Path};

use birole_record::{Lexicon, Record, json::add_own_field};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Edit, Error, file::Corrections};

/// What a corrected record carries in [`Record::REVIEW`].
#[derive(Serialize, Deserialize)]
struct Stamp {
    /// Its place in the input, from 1.
    record: usize,
    /// The number of its last change among all the corpus's.
    revision: u64,
}

/// A record that has been changed or marked.
struct Touched {
    /// As it stands in the file.
    line: String,
    revision: u64,
    is_reviewed: bool,
    /// Its earlier lines, the latest last.
    history: Vec<String>,
}

/// A record as it now is, and how far the work has got.
#[derive(Debug, Serialize)]
pub struct Shown {
    /// Its position, from 0 for the least sure.
    pub position: usize,
    /// How many records there are.
    pub total: usize,
    /// How many of them are reviewed.
    pub done: usize,
    /// The position of the next that is not, if there is one.
    pub next: Option<usize>,
    /// What an edit must name, to show that it was made on this state of the record.
    pub revision: u64,
    /// Whether it is marked as right.
    pub reviewed: bool,
    /// Whether it has a change to take back.
    pub can_undo: bool,
    /// The record.
    pub record: Record,
}

/// A corpus, and the file that holds those of its records that have been touched.
pub struct Review {
    /// The input's records, as JSON, which takes a fraction of their memory.
    originals: Vec<String>,
    /// The places of those that can be corrected, least sure first.
    order: Vec<usize>,
    touched: BTreeMap<usize, Touched>,
    file: Corrections,
}

fn line_of(record: &Record) -> String {
    serde_json::to_string(record).expect("a record is plain data")
}

fn record_of(line: &str) -> Result<Record, Error> {
    serde_json::from_str(line).map_err(|error| Error::Unfit(error.to_string()))
}

/// The lowest score of any argument. A record without any comes last.
fn sureness(record: &Record) -> f32 {
    let arguments = record.sides().flat_map(|side| &side.frames).flat_map(|frame| &frame.arguments);
    arguments.filter_map(|argument| argument.score).fold(f32::INFINITY, f32::min)
}

impl Review {
    /// Opens labelled `records`, with the corrections that the file `output` already has. Those with an error or no
    /// words are left out.
    pub fn open<E: From<Error>>(records: impl Iterator<Item = Result<Record, E>>, output: &Path) -> Result<Self, E> {
        let (file, saved) = Corrections::open(output)?;
        let (mut originals, mut ranked) = (Vec::new(), Vec::new());
        for record in records {
            let mut record = record?;
            if record.error.is_none() && record.has_words() && record.sides().any(|side| !side.tokens.is_empty()) {
                ranked.push((sureness(&record), originals.len()));
            }
            // An earlier review's marks are dropped, and fields of the user's own move out of their way.
            let was_reviewed = record.extra.get(Record::REVIEW).is_some_and(|it| Stamp::deserialize(it).is_ok());
            for name in [Record::REVIEW, Record::REVIEWED] {
                let own = record.extra.shift_remove(name).filter(|_| !was_reviewed);
                own.into_iter().for_each(|own| add_own_field(&mut record, format!("{name}_"), own));
            }
            originals.push(line_of(&record));
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut this = Self {
            originals,
            order: ranked.into_iter().map(|(_, place)| place).collect(),
            touched: BTreeMap::new(),
            file,
        };
        for (line, number) in saved.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
            this.take_up(line).ok_or_else(|| {
                Error::File(format!("{}:{number}: this is no correction of this input; name the input that it was made from, or another output", output.display()))
            })?;
        }
        Ok(this)
    }

    fn take_up(&mut self, line: &str) -> Option<()> {
        let record = record_of(line).ok()?;
        let Stamp { record: number, revision } = Stamp::deserialize(record.extra.get(Record::REVIEW)?).ok()?;
        let original = self.originals.get(number.checked_sub(1)?)?;
        let mut first = record_of(original)
            .ok()
            .filter(|it| it.sides().map(|side| &side.text).eq(record.sides().map(|side| &side.text)))?;
        // Earlier steps are not stored, so undoing now goes back to the input.
        first.extra.insert(Record::REVIEWED.into(), false.into());
        let touched = Touched {
            line: line.into(),
            revision,
            is_reviewed: !record.is_under_review(),
            history: vec![line_of(&first)],
        };
        self.touched.insert(number - 1, touched).is_none().then_some(())
    }

    /// How many records can be corrected.
    pub fn total(&self) -> usize {
        self.order.len()
    }

    /// Where the work was left: at the record that was last changed, or if that is reviewed, at the next that is not.
    pub fn start(&self) -> usize {
        let last = self.touched.iter().max_by_key(|(_, it)| it.revision).map(|(place, _)| place);
        let position = self.order.iter().position(|place| Some(place) == last).unwrap_or(0);
        self.unreviewed_from(position).unwrap_or(position)
    }

    /// The first position from this one on, and then from the start, whose record is not reviewed.
    fn unreviewed_from(&self, position: usize) -> Option<usize> {
        (position..self.total())
            .chain(0..position)
            .find(|&at| !self.touched.get(&self.order[at]).is_some_and(|it| it.is_reviewed))
    }

    /// The record at a position.
    pub fn show(&self, position: usize) -> Result<Shown, Error> {
        let place = self.order.get(position).ok_or(Error::NoSuchRecord(self.total()))?;
        let touched = self.touched.get(place);
        Ok(Shown {
            position,
            total: self.total(),
            done: self.touched.values().filter(|it| it.is_reviewed).count(),
            next: self.unreviewed_from(position + 1),
            revision: touched.map_or(0, |it| it.revision),
            reviewed: touched.is_some_and(|it| it.is_reviewed),
            can_undo: touched.is_some_and(|it| !it.history.is_empty()),
            record: record_of(touched.map_or(&self.originals[*place], |it| &it.line))?,
        })
    }

    /// Makes an edit on the record at a position, unless that has changed since its `revision`. The change is on the
    /// disk when this returns, and if it cannot be put there it is not made.
    pub fn edit(&mut self, position: usize, revision: u64, edit: Edit, lexicon: &Lexicon) -> Result<Shown, Error> {
        let Shown { mut record, revision: current, reviewed, .. } = self.show(position)?;
        if revision != current {
            return Err(Error::Conflict("this record was changed in another tab, so your change was not made".into()));
        }
        let place = self.order[position];
        let mut history = self.touched.get(&place).map(|it| it.history.clone()).unwrap_or_default();
        record.extra.insert(Record::REVIEWED.into(), reviewed.into());
        if matches!(edit, Edit::Undo) {
            record = record_of(&history.pop().ok_or(Error::Unfit("there is nothing to undo".into()))?)?;
        } else {
            history.push(line_of(&record));
        }
        if let Edit::Review { reviewed } = edit {
            record.extra.insert(Record::REVIEWED.into(), reviewed.into());
        }
        edit.apply(&mut record, lexicon).map_err(Error::Unfit)?;
        let revision = 1 + self.touched.values().map(|it| it.revision).max().unwrap_or(0);
        record.extra.insert(Record::REVIEW.into(), json!(Stamp { record: place + 1, revision }));

        let old = self.touched.insert(
            place,
            Touched { line: line_of(&record), revision, is_reviewed: !record.is_under_review(), history },
        );
        if let Err(error) = self.file.save(self.touched.values().map(|it| it.line.as_str())) {
            self.touched.remove(&place);
            self.touched.extend(old.map(|old| (place, old)));
            return Err(error);
        }
        self.show(position)
    }
}
