//! A source file beside its target file. The two advance together, so a fault in one never shifts the other.

use crate::{
    Error,
    read::{Entries, Entry},
};

pub(crate) struct TwoFiles {
    files: [String; 2],
    source: Entries,
    target: Entries,
    paired: u64,
}

impl TwoFiles {
    pub fn new(files: [String; 2], source: Entries, target: Entries) -> Self {
        Self { files, source, target, paired: 0 }
    }
}

impl Iterator for TwoFiles {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match (self.source.next(), self.target.next()) {
            (None, None) => None,
            (Some(source), Some(target)) => {
                self.paired += 1;
                Some(match (source, target) {
                    (Ok(source), Ok(target)) => pair(source, target),
                    (_, Err(error)) if !error.is_local() => Err(error),
                    (Err(error), _) => Err(error),
                    (Ok(source), Err(error)) => Err(error.of_record(&source.record.id)),
                })
            }
            (Some(Err(error)), None) | (None, Some(Err(error))) if !error.is_local() => Some(Err(error)),
            (source, target) => {
                let rests = [source.into_iter().chain(&mut self.source), target.into_iter().chain(&mut self.target)];
                let counts = rests.map(|rest| self.paired + rest.count() as u64);
                Some(Err(Error::UnequalLengths { files: self.files.clone(), counts }))
            }
        }
    }
}

/// Where both give an id, an error or a field of the user's, the source's is kept.
fn pair(mut source: Entry, target: Entry) -> Result<Entry, Error> {
    if let Some(both) = [&source, &target].into_iter().find(|entry| entry.record.target.is_some()) {
        return Err(both.place.malformed("this record has a target of its own; give its file alone"));
    }
    let (record, other) = (&mut source.record, target.record);
    record.target = Some(other.source);
    record.error = record.error.take().or(other.error);
    if record.id.is_empty() {
        record.id = other.id;
    }
    for (name, value) in other.extra {
        record.extra.entry(name).or_insert(value);
    }
    Ok(source)
}

#[cfg(test)]
mod tests {
    use birole_record::Side;

    use super::*;
    use crate::Place;

    #[test]
    fn pipes_of_unequal_length_end_with_both_counts() {
        let entry = Entry::new(&Place { file: "pipe".into(), line: 1 }, Side::raw("Hi"), None);
        let pipe = |length| -> Entries { Box::new(vec![entry.clone(); length].into_iter().map(Ok)) };
        for lengths in [[2, 5], [5, 2]] {
            let read: Vec<_> = TwoFiles::new(["a".into(), "b".into()], pipe(lengths[0]), pipe(lengths[1])).collect();
            let expected = lengths.map(|length| length as u64);
            assert!(
                matches!(read[..], [Ok(_), Ok(_), Err(Error::UnequalLengths { counts, .. })] if counts == expected)
            );
        }
    }
}
