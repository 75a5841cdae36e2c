//! Labels a file of any format into another, as a stream.
//!
//! `cargo run --release --example label_file examples/pairs.txt pairs.csv`

use std::path::PathBuf;

use birole::{Job, Labeller, Options, ReadOptions, Record};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [input, output] = &Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))[..] else {
        return Err("name the input and the output".into());
    };
    // What cannot be read keeps its place, as a record with an `error`.
    let entries = birole::read(input, None, &ReadOptions::default())?.keeping_places();
    let records =
        entries.map(|entry| entry.map_or_else(|error| Record::failed("", false, error.to_string()), |it| it.record));
    let labeller = Labeller::new(Options::default())?;
    Ok(birole::write(output, None, None, labeller.pipe(Job::Label, records))?)
}
