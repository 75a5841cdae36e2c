//! The formats through their public interface, on small files.

mod brat;
mod columns;
mod documents;
mod frame_files;
mod limits;
mod lines;
mod misread;
mod office;
mod records;
mod round_trip;
mod sidecars;
mod tables;
mod tmx;
mod toolkits;
mod translators;
mod trees;
mod up;
mod writers;

use std::{fs, path::PathBuf};

use birole_formats::{Error, OutputFormat, ReadLimits, ReadOptions, Records, Writer, read};
use birole_record::{Record, Side};

/// A temporary folder of inputs.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn file(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, bytes).unwrap();
        path
    }

    fn read(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<Records, Error> {
        read(&self.file(name, bytes), None, &ReadOptions::default())
    }
}

fn all(entries: Records) -> Vec<Record> {
    entries.map(|entry| entry.unwrap().record).collect()
}

fn records(name: &str, bytes: impl AsRef<[u8]>) -> Vec<Record> {
    all(Folder::new().read(name, bytes).unwrap())
}

/// Checks that reading the file fails at `line`, with a message that holds `words`.
#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, line: u64, words: &str) {
    let read = Folder::new().read(name, bytes).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let message = read.unwrap_err().to_string();
    assert!(message.contains(&format!("{name}:{line}: ")) && message.contains(words), "{message}");
}

/// Each record's texts, or its error.
fn outcomes(name: &str, bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Vec<String> {
    let folder = Folder::new();
    let entries =
        read(&folder.file(name, bytes), None, options).map_or_else(|error| vec![Err(error)], Iterator::collect);
    let outcomes = entries.into_iter().map(|entry| match entry {
        Ok(entry) => texts(&[entry.record]).concat().join(" | "),
        Err(error) => error.to_string().rsplit_once(name).unwrap().1.into(),
    });
    outcomes.collect()
}

/// The notes on a file, once it has been read.
fn notes(name: &str, bytes: impl AsRef<[u8]>) -> String {
    let mut records = Folder::new().read(name, bytes).unwrap();
    records.by_ref().for_each(drop);
    records.notes().join("\n")
}

fn seed(name: &str) -> String {
    fs::read_to_string(format!("{}/../../fuzz/seeds/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn texts(records: &[Record]) -> Vec<Vec<&str>> {
    records.iter().map(|record| record.sides().map(|side| side.text.as_str()).collect()).collect()
}

/// Each frame as `predicate ROLE=text ...`.
fn frames(side: &Side) -> Vec<String> {
    let mut frames = Vec::new();
    for frame in &side.frames {
        let arguments = frame.arguments.iter().map(|argument| format!(" {}={}", argument.role, argument.span.text));
        frames.push(frame.predicate.text.clone() + &arguments.collect::<String>());
    }
    frames
}

fn writer(format: OutputFormat) -> Writer<Vec<u8>> {
    Writer::new(Vec::new(), format)
}

fn written(mut writer: Writer<Vec<u8>>, records: &[Record]) -> String {
    writer.begin().unwrap();
    records.iter().for_each(|record| writer.write(record).unwrap());
    writer.end().unwrap();
    String::from_utf8(writer.into_inner()).unwrap()
}
