//! Takes records from the input through a job to the output, in order. Reading, the job and writing overlap.

use std::{
    iter,
    ops::Range,
    sync::{Arc, mpsc},
    thread,
};

use anyhow::{Result, ensure};
use birole::{Entry, OrderedPool, Place, Progress, Record};

use crate::{limits::Faults, output::Output, source::Entries};

/// A batch of this size is a job for all threads, and is worth waiting for.
const LARGE_BATCH: usize = 1000;

/// What becomes of the records that are done.
pub trait Sink {
    /// Writes what comes of a record, and counts it.
    fn take(&mut self, record: &Record, output: &mut Output) -> Result<()>;

    /// Writes what it has held back, since no more records are in sight.
    fn pause(&mut self, _: &mut Output) {}

    fn end(self, _: &mut Output) -> Result<()>
    where
        Self: Sized,
    {
        Ok(())
    }
}

/// Writes the records that the function keeps.
impl<F: FnMut(&Record) -> bool> Sink for F {
    fn take(&mut self, record: &Record, output: &mut Output) -> Result<()> {
        if self(record) { output.write(record) } else { output.count(record) }
    }
}

pub struct Stream {
    pub title: &'static str,
    /// The places of the records to do, from 0.
    pub wanted: Range<usize>,
    /// How many there are in all, if that is known.
    pub total: Option<usize>,
    /// Whether they come from regular files, so that none is long in coming.
    pub are_files: bool,
    /// The most records in a batch. A pipe's is what has arrived, so that a typed line is answered at once.
    pub batch: usize,
    pub strict: bool,
}

impl Stream {
    /// Runs `job` on the wanted records that `output` does not yet have.
    pub fn run(
        self,
        entries: Entries,
        job: impl Fn(&mut [Record], &(dyn Fn(usize) + Sync)) -> Result<(), birole::Error> + Send + Sync + 'static,
        mut sink: impl Sink,
        mut output: Output,
    ) -> Result<()> {
        let Self { title, wanted, total, are_files, batch, strict } = self;
        // A batch is done whole, even if only part of it is to be written, since the statistical aligner learns from
        // all its records.
        let first = wanted.start + output.tally().records;
        let batches = first / batch * batch..wanted.end.checked_next_multiple_of(batch).unwrap_or(usize::MAX);
        let total = total.map(|total| batches.end.min(total) - wanted.start / batch * batch);
        // A count with no total would only get in the way of someone who is typing.
        let done = batches.start - wanted.start / batch * batch;
        let progress = Arc::new(are_files.then(|| Progress::new(title, done, total)));

        let (sender, receiver) = mpsc::sync_channel(batch);
        let (mut place, mut placed) = (batches.start, placed(entries).take(batches.end).enumerate());
        let reader = thread::spawn(move || {
            placed.all(|(at, it)| (at < batches.start && it.is_ok()) || sender.send(it).is_ok());
        });
        let (job, mut ordered_pool, mut faults) = (Arc::new(job), OrderedPool::new(None), Faults::new(strict));
        let (waits, mut fault) = (are_files || batch >= LARGE_BATCH, None);
        loop {
            while fault.is_none() && (ordered_pool.is_empty() || !ordered_pool.is_full() && batch < LARGE_BATCH) {
                let next = |wait: bool| if wait { receiver.recv().ok() } else { receiver.try_recv().ok() };
                let Some(one) = next(waits || ordered_pool.is_empty()) else { break };
                let arrived = iter::once(one).chain(iter::from_fn(|| next(waits))).take(batch);
                let sound = arrived.map_while(|it| it.map_err(|error| fault = Some(error)).ok());
                let (places, mut records): (Vec<Place>, Vec<Record>) = sound.unzip();
                let (job, progress) = (job.clone(), progress.clone());
                ordered_pool.push(move || {
                    let advance = |done| progress.iter().for_each(|progress| progress.advance(done));
                    job(&mut records, &advance).map(|()| (places, records))
                });
            }
            let Some(finished) = ordered_pool.pop() else { break };
            let (places, records) = finished?;
            let mut write = || {
                for (at, record) in places.iter().zip(&records) {
                    if (first..wanted.end).contains(&place) {
                        faults.note(at, record)?;
                        sink.take(record, &mut output)?;
                    }
                    place += 1;
                }
                if !waits && ordered_pool.is_empty() {
                    sink.pause(&mut output);
                }
                output.flush()
            };
            match &*progress {
                Some(progress) => progress.aside(write)?,
                None => write()?,
            }
        }
        if let Some(fault) = fault {
            return Err(fault);
        }
        ensure!(reader.join().is_ok(), "reading stopped after record {place}");
        sink.end(&mut output)?;
        output.finish()
    }
}

fn placed(entries: Entries) -> impl Iterator<Item = Result<(Place, Record)>> {
    entries.map(|entry| {
        let entry: Entry = entry?;
        ensure!(
            entry.record.has_words(),
            "{}: this file has no words to label; add them, or join it to its treebank with `convert`",
            entry.place
        );
        Ok((entry.place, entry.record))
    })
}
