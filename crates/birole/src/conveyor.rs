//! Keeps all threads busy on a stream: batches are under way together, and come back in the order that they went in.

use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use rayon::ThreadPool;

/// How many jobs are under way for each thread. A slow one holds up the output, but not those behind it.
const JOBS_PER_THREAD: usize = 4;

/// A queue of jobs that run in the background.
///
/// ```
/// let mut conveyor = birole::Conveyor::new(None);
/// (1..=3).for_each(|number| conveyor.push(move || number * 10));
/// assert_eq!(Vec::from_iter(std::iter::from_fn(|| conveyor.pop())), [10, 20, 30]);
/// ```
pub struct Conveyor<T> {
    pool: Option<Arc<ThreadPool>>,
    results: VecDeque<mpsc::Receiver<thread::Result<T>>>,
}

impl<T: Send + 'static> Conveyor<T> {
    /// A conveyor on `pool`, or on rayon's global one.
    pub fn new(pool: Option<Arc<ThreadPool>>) -> Self {
        Self { pool, results: VecDeque::new() }
    }

    /// Whether no job is under way.
    pub fn is_empty(&self) -> bool {
        self.results.is_empty()
    }

    /// Whether one more job would only take memory.
    pub fn is_full(&self) -> bool {
        let threads = self.pool.as_deref().map_or_else(rayon::current_num_threads, ThreadPool::current_num_threads);
        self.results.len() >= JOBS_PER_THREAD * threads
    }

    /// Starts a job.
    pub fn push(&mut self, job: impl FnOnce() -> T + Send + 'static) {
        let (sender, receiver) = mpsc::channel();
        let run = move || drop(sender.send(catch_unwind(AssertUnwindSafe(job))));
        match &self.pool {
            Some(pool) => pool.spawn_fifo(run),
            None => rayon::spawn_fifo(run),
        }
        self.results.push_back(receiver);
    }

    /// Waits for the oldest job, if there is one.
    pub fn pop(&mut self) -> Option<T> {
        self.pop_within(Duration::MAX)
    }

    /// As [`Conveyor::pop`], but gives nothing if the job takes longer than `time`. It then stays first in line.
    pub fn pop_within(&mut self, time: Duration) -> Option<T> {
        let result = self.results.front()?.recv_timeout(time).ok()?;
        self.results.pop_front();
        Some(result.unwrap_or_else(|panic| resume_unwind(panic)))
    }
}
