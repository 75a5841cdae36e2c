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

/// A thread pool whose results come back in the order that the jobs went in. Each job runs on one thread, but a job that
/// is alone gets all of them.
///
/// ```
/// let mut ordered_pool = birole::OrderedPool::new(None);
/// (1..=3).for_each(|number| ordered_pool.push(move || number * 10));
/// assert_eq!(Vec::from_iter(std::iter::from_fn(|| ordered_pool.pop())), [10, 20, 30]);
/// ```
pub struct OrderedPool<T> {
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

    /// Does jobs until the [`OrderedPool`] is dropped. Each job has its own thread: in a shared rayon pool, work stealing
    /// makes one batch wait for another.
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

impl<T: Send + 'static> OrderedPool<T> {
    /// A pool with as many threads as the given rayon pool, or the global one.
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
        self.jobs.send(Box::new(run)).expect("the pool holds the queue's other end");
        self.results.push_back(receiver);
    }

    /// Waits for the oldest job, if there is one.
    pub fn pop(&mut self) -> Option<T> {
        self.pop_within(Duration::MAX)
    }

    /// As [`OrderedPool::pop`], but gives nothing if the job takes longer than `time`. It then stays first in line.
    pub fn pop_within(&mut self, time: Duration) -> Option<T> {
        let result = self.results.front()?.recv_timeout(time).ok()?;
        self.results.pop_front();
        Some(result.unwrap_or_else(|panic| resume_unwind(panic)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_threads<T: Send + 'static>(threads: usize) -> OrderedPool<T> {
        OrderedPool::new(Some(Arc::new(ThreadPoolBuilder::new().num_threads(threads).build().unwrap())))
    }

    #[test]
    fn a_lone_job_has_all_threads_and_one_beside_it_has_one() {
        let (mut ordered_pool, (release, held)) = (with_threads(3), mpsc::channel());
        ordered_pool.push(rayon::current_num_threads);
        assert_eq!(ordered_pool.pop(), Some(3));

        // The first ends only if the second runs meanwhile.
        ordered_pool.push(move || held.recv_timeout(Duration::from_secs(60)).unwrap());
        ordered_pool.push(move || release.send(rayon::current_num_threads()).map_or(0, |()| 7));
        assert_eq!([ordered_pool.pop(), ordered_pool.pop(), ordered_pool.pop()], [Some(1), Some(7), None]);
    }
}
