//! A loaded model with its threads, and streams of batches through it. No call holds the GIL while it waits.

use std::{
    iter,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use birole::{Documents, Error, Job, Labeller, Options, OrderedPool, ReadOptions, read_json};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{
    errors::{exception, value_error},
    files::{Reader, from_json, limits},
};

/// How often a wait looks for Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(50);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn start(threads: usize) -> PyResult<(u32, Arc<ThreadPool>)> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    Ok((std::process::id(), Arc::new(pool.map_err(|error| exception(Error::Threads(error.to_string())))?)))
}

/// Runs a long job on a thread of its own, so that Ctrl-C is heard. The job then goes on until it or the process ends.
pub fn interruptibly<T: Send + 'static>(py: Python<'_>, job: impl FnOnce() -> T + Send + 'static) -> PyResult<T> {
    let mut pool = OrderedPool::new(Some(start(0)?.1));
    pool.push(job);
    let pool = Mutex::new(pool);
    loop {
        match py.detach(|| lock(&pool).pop_within(PATIENCE)) {
            Some(done) => return Ok(done),
            None => py.check_signals()?,
        }
    }
}

#[pyclass(frozen)]
pub struct Engine {
    labeller: Labeller,
    reading: Arc<ReadOptions>,
    /// With the process that it was started in.
    pool: Mutex<(u32, Arc<ThreadPool>)>,
}

#[pymethods]
impl Engine {
    /// Takes the library's options as JSON. With 0 threads there is one for each core.
    #[new]
    fn new(py: Python<'_>, options: &str, tokenized: bool, threads: usize) -> PyResult<Self> {
        let options = serde_json::from_str::<serde_json::Value>(options).and_then(serde_json::from_value);
        let (mut options, pool): (Options, _) = (options.map_err(value_error)?, start(threads)?);
        options.monitor = birole_cli::monitor();
        let reading = Arc::new(ReadOptions { tokenized, langs: options.langs.clone(), ..ReadOptions::default() });
        let labeller = py.detach(|| pool.1.install(|| Labeller::new(options))).map_err(exception)?;
        Ok(Self { labeller, reading, pool: Mutex::new(pool) })
    }

    fn batch_size(&self) -> usize {
        self.labeller.batch_size()
    }

    fn stream(&self, job: &str) -> PyResult<Stream> {
        let job = job.parse().map_err(value_error)?;
        let ordered_pool = Mutex::new(OrderedPool::new(Some(self.pool()?)));
        Ok(Stream { labeller: self.labeller.clone(), reading: self.reading.clone(), job, ordered_pool })
    }

    /// A labelled record's events, as a JSON list.
    fn events(&self, py: Python<'_>, record: &str) -> PyResult<String> {
        py.detach(|| serde_json::to_string(&self.labeller.events(&from_json(record, 1)))).map_err(value_error)
    }

    fn documents(
        &self,
        paths: Vec<PathBuf>,
        unpaired: bool,
        sentence_lines: bool,
        encoding: Option<&str>,
    ) -> PyResult<Reader> {
        let mut documents = Documents::find(&paths, unpaired).map_err(exception)?;
        (documents.sentence_lines, documents.tokenized) = (sentence_lines, self.reading.tokenized);
        documents.limits = limits(encoding)?;
        let (mut entries, pool) = (documents.read(&self.labeller), self.pool()?);
        Ok(Reader::new(iter::from_fn(move || pool.install(|| entries.next()))))
    }
}

impl Engine {
    fn pool(&self) -> PyResult<Arc<ThreadPool>> {
        let mut pool = lock(&self.pool);
        if pool.0 != std::process::id() {
            // After a fork, the child has the pool but not its threads, so it can neither use the pool nor drop it.
            let fresh = start(pool.1.current_num_threads())?;
            std::mem::forget(std::mem::replace(&mut *pool, fresh));
        }
        Ok(pool.1.clone())
    }
}

#[pyclass(frozen)]
pub struct Stream {
    labeller: Labeller,
    reading: Arc<ReadOptions>,
    job: Job,
    ordered_pool: Mutex<OrderedPool<Result<Vec<String>, Error>>>,
}

#[pymethods]
impl Stream {
    /// Starts on records, of which the first has this number.
    fn push(&self, records: Vec<String>, first: u64) {
        let (labeller, reading, job) = (self.labeller.clone(), self.reading.clone(), self.job);
        lock(&self.ordered_pool).push(move || {
            let mut records =
                Vec::from_iter(records.iter().zip(first..).map(|(it, number)| read_json(it, number, &reading)));
            labeller.run(job, &mut records, |_| ())?;
            Ok(records.iter().map(crate::files::to_json).collect())
        });
    }

    fn is_full(&self) -> bool {
        lock(&self.ordered_pool).is_full()
    }

    /// The oldest batch. There is none if the stream is empty, or if it is not done and we are not to `wait`.
    fn pop(&self, py: Python<'_>, wait: bool) -> PyResult<Option<Vec<String>>> {
        loop {
            let done = py.detach(|| lock(&self.ordered_pool).pop_within(if wait { PATIENCE } else { Duration::ZERO }));
            if done.is_some() || !wait || lock(&self.ordered_pool).is_empty() {
                return done.transpose().map_err(exception);
            }
            py.check_signals()?;
        }
    }
}
