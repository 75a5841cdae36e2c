//! A loaded model with its threads, and streams of batches through it. No call holds the GIL while it waits.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use birole::{Conveyor, Error, Labeller, Record};
use birole_formats::{ReadOptions, read_json};
use pyo3::{
    exceptions::{PyOSError, PyRuntimeError, PyValueError},
    prelude::*,
};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How often a wait looks for Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(50);

pub fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// Nearly all that stops a whole job is a file that is missing or wrong.
fn job_error(error: Error) -> PyErr {
    match error {
        Error::Threads(_) => PyRuntimeError::new_err(error.to_string()),
        _ => PyOSError::new_err(error.to_string()),
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn start(threads: usize) -> PyResult<(u32, Arc<ThreadPool>)> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    Ok((std::process::id(), Arc::new(pool.map_err(|error| job_error(Error::Threads(error.to_string())))?)))
}

#[pyclass(frozen)]
pub struct Engine {
    labeller: Arc<Labeller>,
    reading: Arc<ReadOptions>,
    /// With the process that it was started in.
    pool: Mutex<(u32, Arc<ThreadPool>)>,
}

#[pymethods]
impl Engine {
    /// Takes flags of `label`. With 0 threads there is one for each core.
    #[new]
    fn new(py: Python<'_>, flags: Vec<String>, threads: usize) -> PyResult<Self> {
        let ((options, reading), pool) = (birole_cli::options(&flags).map_err(value_error)?, start(threads)?);
        let labeller = py.detach(|| pool.1.install(|| Labeller::new(options))).map_err(job_error)?;
        Ok(Self { labeller: Arc::new(labeller), reading: Arc::new(reading), pool: Mutex::new(pool) })
    }

    fn batch_size(&self) -> usize {
        self.labeller.batch_size()
    }

    fn stream(&self, job: &str) -> PyResult<Stream> {
        let work: Work = match job {
            "label" => |labeller, records| labeller.label_all(records, |_| ()),
            "check" => |labeller, records| labeller.check_all(records, |_| ()),
            "project" => |labeller, records| labeller.project_all(records, |_| ()),
            _ => return Err(value_error(format!("{job:?} is no job; use label, check or project"))),
        };
        let mut pool = lock(&self.pool);
        if pool.0 != std::process::id() {
            // A fork has the pool but not its threads, so it can neither use it nor stop it.
            let fresh = start(pool.1.current_num_threads())?;
            std::mem::forget(std::mem::replace(&mut *pool, fresh));
        }
        let conveyor = Mutex::new(Conveyor::new(Some(pool.1.clone())));
        Ok(Stream { labeller: self.labeller.clone(), reading: self.reading.clone(), work, conveyor })
    }
}

type Work = fn(&Labeller, &mut [Record]) -> Result<(), Error>;

#[pyclass(frozen)]
pub struct Stream {
    labeller: Arc<Labeller>,
    reading: Arc<ReadOptions>,
    work: Work,
    conveyor: Mutex<Conveyor<Result<Vec<String>, Error>>>,
}

#[pymethods]
impl Stream {
    /// Starts on records, of which the first has this number.
    fn push(&self, records: Vec<String>, first: u64) {
        let (labeller, reading, work) = (self.labeller.clone(), self.reading.clone(), self.work);
        lock(&self.conveyor).push(move || {
            let mut records =
                Vec::from_iter(records.iter().zip(first..).map(|(it, number)| read_json(it, number, &reading)));
            work(&labeller, &mut records)?;
            Ok(records.iter().map(|record| serde_json::to_string(record).expect("a record is plain data")).collect())
        });
    }

    fn is_full(&self) -> bool {
        lock(&self.conveyor).is_full()
    }

    /// The oldest batch. There is none if the stream is empty, or if it is not done and we are not to `wait`.
    fn pop(&self, py: Python<'_>, wait: bool) -> PyResult<Option<Vec<String>>> {
        loop {
            let done = py.detach(|| lock(&self.conveyor).pop_within(if wait { PATIENCE } else { Duration::ZERO }));
            if done.is_some() || !wait || lock(&self.conveyor).is_empty() {
                return done.transpose().map_err(job_error);
            }
            py.check_signals()?;
        }
    }
}
