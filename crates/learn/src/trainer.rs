//! Takes a network through a schedule, a step at a time, with each batch shared among the threads.

use rand::SeedableRng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Adam, BatchSchedule, Gradients, Matrix, Params, Precision, Random, Tape};

const WEIGHT_DECAY: f32 = 0.01;
/// The most threads that a batch is split among. Smaller parts would be too small to multiply efficiently.
const MAX_SHARES: usize = 8;

/// A network that learns from sentences.
pub trait Learner: Clone + Sync {
    /// A sentence with its gold analysis.
    type Example<'a>: Copy + Sync;
    /// An example as the network's right answers.
    type Instance<'a>: Send + Sync;

    /// Its weights.
    fn params(&self) -> &Params;
    /// Its weights, to change.
    fn params_mut(&mut self) -> &mut Params;
    /// Works out an example's targets, once for a whole schedule.
    fn instance<'a>(&self, example: Self::Example<'a>) -> Self::Instance<'a>;
    /// The length of an instance's sentence.
    fn words(instance: &Self::Instance<'_>) -> usize;
    /// Runs on `instances` and puts all its losses on the tape.
    fn add_losses(&self, tape: &mut Tape<'_>, instances: &[&Self::Instance<'_>]);

    /// About how many words a batch holds.
    fn batch_words(&self) -> usize {
        600
    }

    /// How fast each of its matrices learns, as a share of the schedule's rate.
    fn rate_shares(&self) -> Vec<f32> {
        vec![1.0; self.params().values().len()]
    }
}

/// A network in training. It serialises as a checkpoint, at full precision.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Checkpoint<L>", into = "Checkpoint<L>")]
pub struct Trainer<L: Learner> {
    learner: L,
    adam: Adam,
    done: usize,
    /// One for each share of a batch, kept between steps to save allocating them.
    gradients: Vec<Gradients>,
}

#[derive(Serialize, Deserialize)]
struct Checkpoint<L> {
    learner: L,
    exact_params: Vec<Matrix>,
    is_in_8_bits: bool,
    adam: Adam,
    done: usize,
}

impl<L: Learner> From<Trainer<L>> for Checkpoint<L> {
    fn from(Trainer { learner, adam, done, .. }: Trainer<L>) -> Self {
        let is_in_8_bits = learner.params().precision() == Precision::Int8;
        Self { exact_params: learner.params().values().cloned().collect(), is_in_8_bits, learner, adam, done }
    }
}

impl<L: Learner> From<Checkpoint<L>> for Trainer<L> {
    fn from(Checkpoint { mut learner, exact_params, is_in_8_bits, adam, done }: Checkpoint<L>) -> Self {
        learner.params_mut().set_values(exact_params);
        learner.params_mut().set_precision(if is_in_8_bits { Precision::Int8 } else { Precision::F32 });
        Self { learner, adam, done, gradients: Vec::new() }
    }
}

impl<L: Learner> Trainer<L> {
    /// Starts from `learner`'s weights.
    pub fn new(learner: L) -> Self {
        Self { adam: Adam::new(learner.params(), WEIGHT_DECAY), learner, done: 0, gradients: Vec::new() }
    }

    /// How many steps it has taken.
    pub fn done(&self) -> usize {
        self.done
    }

    /// Learns from the schedule's next batch and returns its loss for each word, or nothing at the schedule's end.
    pub fn step(&mut self, schedule: &BatchSchedule<'_, L>) -> Option<f32> {
        let batch = schedule.batch(self.done)?;
        let (learner, shares) = (&self.learner, rayon::current_num_threads().min(MAX_SHARES));
        learner.params().repack();
        self.gradients.resize_with(shares, || Gradients::new(learner.params()));
        let losses = self.gradients.par_iter_mut().take(batch.len()).enumerate().map(|(share, gradients)| {
            let mut tape =
                Tape::training(learner.params(), Random::seed_from_u64((self.done * MAX_SHARES + share) as u64));
            learner.add_losses(&mut tape, &batch.iter().skip(share).step_by(shares).copied().collect::<Vec<_>>());
            tape.backward(gradients)
        });
        let loss: f32 = losses.sum();
        let (sum, others) = self.gradients.split_first_mut()?;
        sum.absorb(others);
        let (rate, shares) = (schedule.rate(self.done), self.learner.rate_shares());
        self.adam.step(self.learner.params_mut(), sum, |matrix| rate * shares[matrix]);
        self.done += 1;
        Some(loss / batch.iter().map(|instance| L::words(instance)).sum::<usize>() as f32)
    }

    /// The network as trained so far.
    pub fn finish(self) -> L {
        self.learner
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Embedding;

    /// Learns each number's own class, through dropout.
    #[derive(Clone, Serialize, Deserialize)]
    struct Table(Params, Embedding);

    impl Learner for Table {
        type Example<'a> = usize;
        type Instance<'a> = usize;

        fn params(&self) -> &Params {
            &self.0
        }

        fn params_mut(&mut self) -> &mut Params {
            &mut self.0
        }

        fn instance<'a>(&self, example: Self::Example<'a>) -> Self::Instance<'a> {
            example
        }

        fn words(_: &usize) -> usize {
            1
        }

        fn add_losses(&self, tape: &mut Tape<'_>, instances: &[&usize]) {
            let scores = self.1.lookup(tape, instances.iter().map(|&&instance| instance));
            let scores = tape.dropout(scores, 0.2);
            tape.classify(scores, 1.0, |row, class| *instances[row] == class);
        }
    }

    #[test]
    fn a_run_that_goes_through_checkpoints_ends_with_the_same_weights() {
        let mut params = Params::default();
        let embedding = Embedding::new(&mut params, 3, 3, 0.1, &mut Random::seed_from_u64(0));
        let untrained = Table(params, embedding);
        let schedule = BatchSchedule::new(&untrained, &[0, 1, 2], vec![vec![0, 1, 2]; 10], 0.1);
        let [unbroken, resumed] = [false, true].map(|stops| {
            let mut trainer = Trainer::new(untrained.clone());
            while trainer.step(&schedule).is_some() {
                if stops {
                    trainer = postcard::from_bytes(&postcard::to_stdvec(&trainer).unwrap()).unwrap();
                }
            }
            Vec::from_iter(trainer.finish().0.values().cloned())
        });
        assert_eq!(unbroken, resumed);
        assert!(!unbroken.iter().eq(untrained.0.values()));
    }
}
