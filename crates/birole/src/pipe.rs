//! Streams records through a job.

use std::iter;

use crate::{Error, Job, Labeller, OrderedPool, Record};

/// A batch of this size is work for all threads, so only one is under way at a time.
const LARGE_BATCH: usize = 1000;

impl Labeller {
    /// Does `job` on each record: lazily, in order, and on all threads. It reads a few batches ahead.
    ///
    /// A record that cannot be done comes back with an `error`. A failure of the whole job is the last item.
    ///
    /// ```
    /// use birole::{Job, Labeller, Options, Record, Side};
    ///
    /// let endless = (1..).map(|day| Record::new("", Side::raw(format!("She left on day {day}.")), None));
    /// let second = Labeller::new(Options::default())?.pipe(Job::Label, endless).nth(1).unwrap()?;
    /// assert_eq!(second.source.frames[0].arguments[1].span.text, "on day 2");
    /// # Ok::<(), birole::Error>(())
    /// ```
    pub fn pipe<I: IntoIterator<Item = Record>>(
        &self,
        job: Job,
        records: I,
    ) -> impl Iterator<Item = Result<Record, Error>> + use<I> {
        let (labeller, size) = (self.clone(), self.batch_size());
        let (mut records, mut pool, mut has_failed) = (records.into_iter().fuse(), OrderedPool::new(None), false);
        let batches = iter::from_fn(move || {
            while !has_failed && (pool.is_empty() || !pool.is_full() && size < LARGE_BATCH) {
                let (labeller, mut batch) = (labeller.clone(), Vec::from_iter(records.by_ref().take(size)));
                if batch.is_empty() {
                    break;
                }
                pool.push(move || labeller.run(job, &mut batch, |_| ()).map(|()| batch));
            }
            let batch = if has_failed { None } else { pool.pop() }?;
            has_failed = batch.is_err();
            Some(batch)
        });
        batches.flat_map(|batch| batch.map_or_else(|error| vec![Err(error)], |done| done.into_iter().map(Ok).collect()))
    }
}
