//! Trains one network, with progress and checkpoints.

use std::time::{Duration, Instant};

use birole_learn::{Course, Learner, Trainer};
use serde::{Serialize, de::DeserializeOwned};

use super::checkpoints::{Checkpoints, key};
use crate::{Error, Progress};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

/// One run of gradient descent.
#[derive(Clone, Copy)]
pub(super) struct Fit<'a> {
    /// What is trained, for the progress bar and the checkpoint's file.
    pub(super) name: &'a str,
    /// The peak learning rate.
    pub(super) rate: f32,
    /// A checksum of the examples and of the starting weights.
    pub(super) inputs: u32,
}

impl Fit<'_> {
    /// Each epoch lists indices into `examples`.
    pub(super) fn run<L: Learner + Serialize + DeserializeOwned>(
        self,
        start: L,
        examples: &[L::Example<'_>],
        epochs: Vec<Vec<usize>>,
        checkpoints: &Checkpoints,
    ) -> Result<L, Error> {
        let (file, key) = (self.name.replace(' ', "-"), key(&(self.inputs, &epochs, self.rate)));
        let course = Course::new(&start, examples, epochs, self.rate);
        let mut trainer = checkpoints.load(&file, key).unwrap_or_else(|| Trainer::new(start));
        let progress = Progress::new(format!("Training the {}", self.name), trainer.done(), Some(course.steps()));
        let (mut saved, mut mean_loss) = (Instant::now(), None);
        while let Some(loss) = trainer.step(&course) {
            let mean = mean_loss.insert(mean_loss.map_or(loss, |mean: f32| 0.99 * mean + 0.01 * loss));
            progress.note(format!("(loss {mean:.3})"));
            progress.advance(1);
            if saved.elapsed() > CHECKPOINT_INTERVAL || trainer.done() == course.steps() {
                checkpoints.save(&file, key, &trainer)?;
                saved = Instant::now();
            }
        }
        Ok(trainer.finish())
    }
}
