//! How the library tells a front end what a long job is doing. The library itself prints nothing.

use std::{
    fmt,
    panic::{RefUnwindSafe, UnwindSafe},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

/// Something that a user may want to see.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A sentence, such as that a corpus was left out.
    Note(&'a str),
    /// A task has started or got further. It has ended when `done` reaches `total`, or another task reports.
    #[non_exhaustive]
    Progress {
        /// What is being done, such as `Training the parser`.
        task: &'a str,
        /// The steps that are done, counting those of a run that this one resumes.
        done: u64,
        /// All its steps.
        total: u64,
        /// The running mean of the loss, if the task is training.
        loss: Option<f32>,
    },
    /// A file of the encoder is being downloaded.
    #[non_exhaustive]
    Download {
        /// The file and its encoder.
        file: &'a str,
        /// The bytes that are here.
        done: u64,
        /// Its size in bytes.
        total: u64,
    },
}

type Listener = dyn Fn(Event<'_>) + Send + Sync;

/// Receives [`Event`]s, from any thread. The default drops them.
#[derive(Clone, Default)]
pub struct Monitor(Option<Arc<Listener>>);

// The library keeps no state in the listener, so a panic cannot leave it any that is half changed.
impl UnwindSafe for Monitor {}
impl RefUnwindSafe for Monitor {}

impl Monitor {
    /// Hands each event to `listener`.
    pub fn new(listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(listener)))
    }

    pub(crate) fn send(&self, event: Event<'_>) {
        self.0.iter().for_each(|listener| listener(event));
    }

    /// Sends an [`Event::Note`].
    pub fn note(&self, text: impl AsRef<str>) {
        self.send(Event::Note(text.as_ref()));
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Monitor")
    }
}

/// Counts the steps of one task, and reports them.
pub struct Task<'a> {
    monitor: &'a Monitor,
    name: String,
    done: AtomicU64,
    total: u64,
}

impl<'a> Task<'a> {
    /// A task of `total` steps, `done` of which an earlier run took.
    pub fn start(monitor: &'a Monitor, name: impl Into<String>, done: usize, total: usize) -> Self {
        let task = Self { monitor, name: name.into(), done: AtomicU64::new(done as u64), total: total as u64 };
        task.advance(0);
        task
    }

    /// Counts `steps` more as done.
    pub fn advance(&self, steps: usize) {
        self.advance_with_loss(steps, None);
    }

    /// The same in training.
    pub fn advance_with_loss(&self, steps: usize, loss: Option<f32>) {
        let done = self.done.fetch_add(steps as u64, Ordering::Relaxed) + steps as u64;
        self.monitor.send(Event::Progress { task: &self.name, done, total: self.total, loss });
    }
}
