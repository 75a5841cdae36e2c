//! Trains one network, with progress and checkpoints.

use std::time::{Duration, Instant};

use birole_learn::{BatchSchedule, Learner, Trainer};
use serde::{Serialize, de::DeserializeOwned};

use crate::checkpoints::{Checkpoints, key};
use birole_pipeline::{Error, Task};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);
/// A large network trains at least this many times as long as it takes to save.
const WORK_PER_SAVE: u32 = 100;

/// One run of gradient descent.
#[derive(Clone, Copy)]
pub(crate) struct Fit<'a> {
    /// What is trained, for the progress bar and the checkpoint's file.
    pub(crate) name: &'a str,
    /// The peak learning rate.
    pub(crate) rate: f32,
    /// A checksum of the examples and of the starting weights.
    pub(crate) inputs: u32,
}

impl Fit<'_> {
    /// Each epoch lists indices into `examples`.
    pub(crate) fn run<L: Learner + Serialize + DeserializeOwned>(
        self,
        start: L,
        examples: &[L::Example<'_>],
        epochs: Vec<Vec<usize>>,
        checkpoints: &Checkpoints,
    ) -> Result<L, Error> {
        let (file, key) = (self.name.replace(' ', "-"), key(&(self.inputs, &epochs, self.rate)));
        let schedule = BatchSchedule::new(&start, examples, epochs, self.rate);
        let mut trainer = checkpoints.load(&file, key).unwrap_or_else(|| Trainer::new(start));
        let progress =
            Task::start(&checkpoints.monitor, format!("Training the {}", self.name), trainer.done(), schedule.steps());
        let (mut due, mut mean_loss) = (Instant::now() + CHECKPOINT_INTERVAL, None);
        while let Some(loss) = trainer.step(&schedule) {
            let mean = mean_loss.insert(mean_loss.map_or(loss, |mean: f32| 0.99 * mean + 0.01 * loss));
            progress.advance_with_loss(1, Some(*mean));
            let now = Instant::now();
            if now > due || trainer.done() == schedule.steps() {
                checkpoints.save(&file, key, &trainer)?;
                due = now + CHECKPOINT_INTERVAL.max(now.elapsed() * WORK_PER_SAVE);
            }
        }
        Ok(trainer.finish())
    }
}
