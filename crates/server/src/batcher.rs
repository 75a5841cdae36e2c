//! The queue before the model. Records of requests that wait together share a batch, and the requests take turns, so
//! that a long list does not hold up a single sentence.

use std::{
    collections::VecDeque,
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use axum::http::StatusCode;
use birole::{Job, Labeller, Record};
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::mpsc;

use crate::failure::Failure;

/// While another batch is under way, so that the server is busy anyway, a small one waits this long to fill.
const LINGER: Duration = Duration::from_millis(1);
/// The statistical aligner learns from its batch, which it wants this large. One client's text must not change
/// another's links, so then each request is a batch.
const LEARNING_BATCH: usize = 1000;

/// Where a finished record goes, with its place in its request.
type Reply = mpsc::UnboundedSender<(usize, Result<Record, Failure>)>;

struct Request {
    job: Job,
    records: VecDeque<(usize, Record)>,
    reply: Reply,
}

struct Batch {
    job: Job,
    /// For each record, its place in its request and where it goes.
    replies: Vec<(usize, Reply)>,
    records: Vec<Record>,
}

#[derive(Default)]
struct Queue {
    requests: VecDeque<Request>,
    /// How many records are in batches, and how many batches those are.
    running: usize,
    batches: usize,
}

impl Queue {
    /// How many records wait, once those of clients that have gone are dropped.
    fn waiting(&mut self) -> usize {
        self.requests.retain(|request| !request.reply.is_closed());
        self.requests.iter().map(|request| request.records.len()).sum()
    }

    /// Up to `size` records for the first request's job: one from each request in turn, or all from the first.
    fn take(&mut self, size: usize, is_shared: bool) -> Option<Batch> {
        let (job, mut replies, mut records) = (self.requests.front()?.job, Vec::new(), Vec::new());
        while records.len() < size
            && (is_shared || records.is_empty())
            && let Some(at) = self.requests.iter().position(|it| it.job == job)
        {
            let mut request = self.requests.remove(at)?;
            for (place, record) in request.records.drain(..if is_shared { 1 } else { request.records.len() }) {
                replies.push((place, request.reply.clone()));
                records.push(record);
            }
            self.requests.extend((!request.records.is_empty()).then_some(request));
        }
        (self.running, self.batches) = (self.running + records.len(), self.batches + 1);
        Some(Batch { job, replies, records })
    }
}

#[derive(Clone)]
pub(crate) struct Batcher {
    shared: Arc<(Mutex<Queue>, Condvar)>,
    most: usize,
}

impl Batcher {
    /// Starts a worker for each thread. They last as long as the process.
    pub fn start(labeller: &Labeller, most: usize) -> io::Result<Self> {
        let this = Self { shared: Arc::default(), most };
        for _ in 0..rayon::current_num_threads() {
            let (this, labeller) = (this.clone(), labeller.clone());
            let own = ThreadPoolBuilder::new().num_threads(1).build().map_err(io::Error::other)?;
            thread::Builder::new().spawn(move || {
                loop {
                    this.work(&labeller, &own)
                }
            })?;
        }
        Ok(this)
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.shared.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many records wait or are being done.
    pub fn load(&self) -> usize {
        let mut queue = self.queue();
        queue.waiting() + queue.running
    }

    /// Refuses a request of so many records, if it could never be queued.
    pub fn check_size(&self, count: usize) -> Result<(), Failure> {
        let message = || format!("{count} records, and the limit is {} (--max-queue); send them in parts", self.most);
        if count > self.most { Err(Failure::new(StatusCode::PAYLOAD_TOO_LARGE, message())) } else { Ok(()) }
    }

    /// Does `job` on the records. If the future is dropped, those that still wait are not done.
    pub async fn run(&self, job: Job, records: Vec<Record>) -> Result<Vec<Record>, Failure> {
        let ((reply, mut replies), mut done) = (mpsc::unbounded_channel(), vec![Record::default(); records.len()]);
        if !records.is_empty() {
            let mut queue = self.queue();
            if queue.waiting() + queue.running + records.len() > self.most {
                let message =
                    format!("the queue is full at its limit of {} records (--max-queue); try again soon", self.most);
                return Err(Failure::new(StatusCode::TOO_MANY_REQUESTS, message));
            }
            queue.requests.push_back(Request { job, records: records.into_iter().enumerate().collect(), reply });
            self.shared.1.notify_all();
        }
        for _ in 0..done.len() {
            let (place, record) = replies.recv().await.ok_or_else(|| Failure::internal("the request was lost"))?;
            done[place] = record?;
        }
        Ok(done)
    }

    /// Waits for a batch, and does it: on its `own` thread, or on all if there is nothing else to do.
    fn work(&self, labeller: &Labeller, own: &ThreadPool) {
        let (size, wake) = (labeller.batch_size(), &self.shared.1);
        let mut queue =
            wake.wait_while(self.queue(), |queue| queue.waiting() == 0).unwrap_or_else(PoisonError::into_inner);
        if queue.batches > 0 {
            queue = wake
                .wait_timeout_while(queue, LINGER, |queue| queue.waiting() < size)
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
        // The waiting records are shared evenly among the workers that are free.
        let share = queue.waiting().div_ceil(rayon::current_num_threads().saturating_sub(queue.batches).max(1));
        let Some(Batch { job, replies, mut records }) = queue.take(share.clamp(1, size), size < LEARNING_BATCH) else {
            return;
        };
        let is_alone = queue.batches == 1 && queue.requests.is_empty();
        drop(queue);

        let mut run = || labeller.run(job, &mut records, |_| ()).map_err(Failure::internal);
        let outcome =
            catch_unwind(AssertUnwindSafe(|| if is_alone { rayon::scope(|_| run()) } else { own.install(run) }));
        let outcome =
            outcome.unwrap_or_else(|_| Err(Failure::internal("labelling failed; the server's log has the cause")));
        let mut queue = self.queue();
        (queue.running, queue.batches) = (queue.running - records.len(), queue.batches - 1);
        drop(queue);
        for ((place, reply), record) in replies.into_iter().zip(records) {
            reply.send((place, outcome.clone().map(|()| record))).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_for_one_job_share_a_batch_in_turns() {
        let (reply, _replies) = mpsc::unbounded_channel();
        let request = |job, name: &str, count| {
            let records = (0..count).map(|nth| (nth, Record::failed(format!("{name}{nth}"), false, ""))).collect();
            Request { job, records, reply: reply.clone() }
        };
        let requests = [request(Job::Label, "a", 9), request(Job::Check, "b", 1), request(Job::Label, "c", 1)].into();
        let mut queue = Queue { requests, ..Queue::default() };
        let mut ids = |is_shared| {
            Vec::from_iter(queue.take(4, is_shared).unwrap().records.into_iter().map(|record| record.id)).join(" ")
        };
        assert_eq!([ids(true), ids(true), ids(false)], ["a0 c0 a1 a2", "b0", "a3 a4 a5 a6 a7 a8"]);
    }
}
