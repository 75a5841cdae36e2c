//! Takes a labeller through a course, a step at a time, with each batch shared among the threads.

use birole_learn::{Adam, Gradients, Matrix, Random, Tape};
use rand::SeedableRng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Course, SpanLabeller, lesson::examine};

const WEIGHT_DECAY: f32 = 0.01;
/// More shares of a batch would each be too small to multiply efficiently.
const MAX_SHARES: usize = 8;

/// A labeller in training. It serialises as a checkpoint, at full precision.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Checkpoint", into = "Checkpoint")]
pub struct Trainer {
    labeller: SpanLabeller,
    adam: Adam,
    done: usize,
    /// One for each share of a batch, kept between steps to save allocating them.
    gradients: Vec<Gradients>,
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    labeller: SpanLabeller,
    exact_params: Vec<Matrix>,
    adam: Adam,
    done: usize,
}

impl From<Trainer> for Checkpoint {
    fn from(Trainer { labeller, adam, done, .. }: Trainer) -> Self {
        Self { exact_params: labeller.params.values().cloned().collect(), labeller, adam, done }
    }
}

impl From<Checkpoint> for Trainer {
    fn from(Checkpoint { mut labeller, exact_params, adam, done }: Checkpoint) -> Self {
        labeller.params = exact_params.into_iter().collect();
        Self { labeller, adam, done, gradients: Vec::new() }
    }
}

impl Trainer {
    /// Starts from `labeller`'s weights.
    pub fn new(labeller: SpanLabeller) -> Self {
        Self { adam: Adam::new(&labeller.params, WEIGHT_DECAY), labeller, done: 0, gradients: Vec::new() }
    }

    /// How many steps it has taken.
    pub fn done(&self) -> usize {
        self.done
    }

    /// Learns from the course's next batch and returns its loss for each word, or nothing at the course's end.
    pub fn step(&mut self, course: &Course<'_>) -> Option<f32> {
        let batch = course.batch(self.done)?;
        let (labeller, shares) = (&self.labeller, rayon::current_num_threads().min(MAX_SHARES));
        self.gradients.resize_with(shares, || Gradients::new(&labeller.params));
        let losses = self.gradients.par_iter_mut().take(batch.len()).enumerate().map(|(share, gradients)| {
            let mut tape =
                Tape::training(&labeller.params, Random::seed_from_u64((self.done * MAX_SHARES + share) as u64));
            examine(labeller, &mut tape, &batch.iter().skip(share).step_by(shares).copied().collect::<Vec<_>>());
            tape.backward(gradients)
        });
        let loss: f32 = losses.sum();
        let (sum, others) = self.gradients.split_first_mut()?;
        sum.absorb(others);
        self.adam.step(&mut self.labeller.params, sum, course.rate(self.done));
        self.done += 1;
        Some(loss / batch.iter().map(|lesson| lesson.sentence.len()).sum::<usize>() as f32)
    }

    /// The labeller as trained so far.
    pub fn finish(self) -> SpanLabeller {
        self.labeller
    }
}
