//! A record with the place where it was read.

use birole_record::{Record, Side};

use crate::{Error, Place};

/// A record and where it was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The record.
    pub record: Record,
    /// Its first line; of two files, in the source.
    pub place: Place,
}

impl Entry {
    /// As [`Record::has_words`].
    pub fn has_words(&self) -> bool {
        self.record.has_words()
    }

    /// An entry that is yet to be given its id.
    pub(crate) fn new(place: &Place, source: Side, target: Option<Side>) -> Self {
        Self { record: Record::new("", source, target), place: place.clone() }
    }
}

pub(crate) type Entries = Box<dyn Iterator<Item = Result<Entry, Error>> + Send>;
