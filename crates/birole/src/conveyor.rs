//! Keeps all threads busy on a stream: batches are under way together, and come back in the order that they went in.

use std::{
    cell::LazyCell,
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::SeqCst},
        mpsc,
    },
    thread,
    time::Duration,
};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// How many jobs are under way for each thread. A slow one holds up the output, but not those behind it.
const JOBS_PER_THREAD: usize = 4;

type Job = Box<dyn FnOnce() + Send>;

/// A queue of jobs that run in the background, each on one thread. A job that is alone gets all of a pool's.
///
/// ```
/// let mut conveyor = birole::Conveyor::new(None);
/// (1..=3).for_each(|number| conveyor.push(move || number * 10));
/// assert_eq!(Vec::from_iter(std::iter::from_fn(|| conveyor.pop())), [10, 20, 30]);
/// ```
pub struct Conveyor<T> {
    jobs: mpsc::Sender<Job>,
    shared: Arc<Shared>,
    workers: usize,
    results: VecDeque<mpsc::Receiver<thread::Result<T>>>,
}

struct Shared {
    pool: Option<Arc<ThreadPool>>,
    jobs: Mutex<mpsc::Receiver<Job>>,
    unfinished: AtomicUsize,
}

impl Shared {
    fn threads(&self) -> usize {
        self.pool.as_deref().map_or_else(rayon::current_num_threads, ThreadPool::current_num_threads)
    }

    /// Does jobs until the conveyor is gone. In one pool, they would steal bits of each other and then wait for those.
    fn work(&self) {
        let own = LazyCell::new(|| ThreadPoolBuilder::new().num_threads(1).build().ok());
        while let Some(job) = self.jobs.lock().ok().and_then(|jobs| jobs.recv().ok()) {
            let own = (self.unfinished.load(SeqCst) > 1).then(|| own.as_ref()).flatten();
            match own.or(self.pool.as_deref()) {
                Some(pool) => pool.install(job),
                None => rayon::scope(|_| job()),
            }
        }
    }
}

impl<T: Send + 'static> Conveyor<T> {
    /// A conveyor with as many threads as `pool`, or rayon's global one.
    pub fn new(pool: Option<Arc<ThreadPool>>) -> Self {
        let (jobs, receiver) = mpsc::channel();
        let shared = Arc::new(Shared { pool, jobs: Mutex::new(receiver), unfinished: AtomicUsize::new(0) });
        Self { jobs, shared, workers: 0, results: VecDeque::new() }
    }

    /// Whether no job is under way.
    pub fn is_empty(&self) -> bool {
        self.results.is_empty()
    }

    /// Whether one more job would only take memory.
    pub fn is_full(&self) -> bool {
        self.results.len() >= JOBS_PER_THREAD * self.shared.threads()
    }

    /// Starts a job.
    pub fn push(&mut self, job: impl FnOnce() -> T + Send + 'static) {
        let ((sender, receiver), shared) = (mpsc::channel(), self.shared.clone());
        let unfinished = shared.unfinished.fetch_add(1, SeqCst) + 1;
        if self.workers < unfinished.min(shared.threads()) {
            let shared = shared.clone();
            thread::spawn(move || shared.work());
            self.workers += 1;
        }
        let run = move || {
            let result = catch_unwind(AssertUnwindSafe(job));
            shared.unfinished.fetch_sub(1, SeqCst);
            drop(sender.send(result));
        };
        self.jobs.send(Box::new(run)).expect("the conveyor holds the queue's other end");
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

#[cfg(test)]
mod tests {
    use super::*;

    fn with_threads<T: Send + 'static>(threads: usize) -> Conveyor<T> {
        Conveyor::new(Some(Arc::new(ThreadPoolBuilder::new().num_threads(threads).build().unwrap())))
    }

    #[test]
    fn a_lone_job_has_all_threads_and_one_beside_it_has_one() {
        let (mut conveyor, (release, held)) = (with_threads(3), mpsc::channel());
        conveyor.push(rayon::current_num_threads);
        assert_eq!(conveyor.pop(), Some(3));

        // The first ends only if the second runs meanwhile.
        conveyor.push(move || held.recv_timeout(Duration::from_secs(60)).unwrap());
        conveyor.push(move || release.send(rayon::current_num_threads()).map_or(0, |()| 7));
        assert_eq!([conveyor.pop(), conveyor.pop(), conveyor.pop()], [Some(1), Some(7), None]);
    }
}
