//! Takes records from the input through a job to the output, a batch at a time and in order.

use std::sync::mpsc;

use anyhow::bail;
use birole::{Aligner, Progress, Record, Side};
use birole_formats::{Entry, Error, Place, Records};

use crate::output::Output;

/// The most records in a batch, for each thread. A pipe's is what has arrived, so a typed line is answered at once.
const BATCH: usize = 64;
/// The statistical aligner learns from one batch at a time, so its batches are large, and it waits for them.
const STATISTICAL_BATCH: usize = 50_000;
/// Records with an error are named on standard error up to this many.
const NAMED_ERRORS: usize = 5;

/// Runs `job` on all entries. A malformed one keeps its place with an `error`, and fails the command at the end.
pub fn run(
    title: &str,
    mut entries: Records,
    aligner: Aligner,
    mut job: impl FnMut(&mut [Record], &(dyn Fn(usize) + Sync)) -> Result<(), birole::Error>,
    mut output: Output,
) -> anyhow::Result<()> {
    let total = entries.total();
    let waits = aligner == Aligner::Statistical;
    let size = if waits { STATISTICAL_BATCH } else { BATCH * rayon::current_num_threads() };
    let (sender, receiver) = mpsc::sync_channel(size);
    let reader = std::thread::spawn(move || entries.all(|entry| sender.send(entry).is_ok()));

    // A count with no total would only get in the way of someone who is typing.
    let progress = total.map(|total| Progress::new(title, 0, Some(total as usize)));
    let (mut read, mut failed, mut holds_pairs) = (0, 0, false);
    while let Ok(first) = receiver.recv() {
        // A file's batches are always full, so that its output does not depend on how fast it is read.
        let next = || if waits || total.is_some() { receiver.recv().ok() } else { receiver.try_recv().ok() };
        let arrived = std::iter::once(first).chain(std::iter::from_fn(next)).take(size);
        let placed = arrived.zip(read + 1..).map(|(entry, number)| placed(entry, number));
        let (places, mut records): (Vec<Place>, Vec<Record>) = placed.collect::<Result<_, _>>()?;
        read += records.len();
        // An unreadable pair must still have two sides, or all later sentences would shift in props.
        holds_pairs |= records.iter().any(|record| record.target.is_some());
        for record in records.iter_mut().filter(|record| holds_pairs && record.error.is_some()) {
            record.target.get_or_insert_default();
        }
        job(&mut records, &|done| progress.iter().for_each(|progress| progress.advance(done)))?;
        let mut report = || {
            for (place, error) in
                places.iter().zip(&records).filter_map(|(place, record)| Some((place, record.error.as_ref()?)))
            {
                failed += 1;
                if failed <= NAMED_ERRORS {
                    eprintln!("{place}: {}", error.replace(char::is_control, " "));
                }
            }
            output.write(&records)
        };
        match &progress {
            Some(progress) => progress.aside(report)?,
            None => report()?,
        }
    }
    if reader.join().is_err() {
        bail!("reading stopped after record {read}");
    }
    output.finish()?;
    if failed > 0 {
        bail!("{failed} of {read} records could not be done; each keeps its place in the output");
    }
    Ok(())
}

/// The entry's place and record. Only a fault of the whole input is an error.
fn placed(entry: Result<Entry, Error>, number: usize) -> anyhow::Result<(Place, Record)> {
    match entry {
        Ok(entry) if entry.has_words() => Ok((entry.place, entry.record)),
        Ok(entry) => bail!("{}: this file has no words to label; put a column of words first", entry.place),
        Err(Error::Malformed { place, problem }) => {
            let mut record = Record::new(number.to_string(), Side::default(), None);
            record.error = Some(problem);
            Ok((place, record))
        }
        Err(error) => Err(error.into()),
    }
}
