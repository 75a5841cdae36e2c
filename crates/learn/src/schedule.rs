//! The plan of one training run: every batch in order, and the learning rate at each. It is the same on every run,
//! so a checkpoint need only keep how far it got.

use rand::{SeedableRng, seq::SliceRandom};
use rayon::prelude::*;

use crate::{Learner, Random};

/// Sentences are sorted by length within runs of this many, since an LSTM is fastest on sequences of one length.
const SORTED_RUN: usize = 512;
/// The share of the steps over which the rate climbs; it then falls to 0 in a straight line.
const WARM_UP: f32 = 0.05;

/// Batches of examples.
pub struct BatchSchedule<'a, L: Learner> {
    instances: Vec<L::Instance<'a>>,
    batches: Vec<Vec<usize>>,
    peak_rate: f32,
}

impl<'a, L: Learner> BatchSchedule<'a, L> {
    /// Each epoch lists indices into `examples`, which are shuffled here.
    pub fn new(learner: &L, examples: &[L::Example<'a>], epochs: Vec<Vec<usize>>, peak_rate: f32) -> Self {
        let mut random = Random::seed_from_u64(1);
        let instances: Vec<_> = examples.par_iter().map(|&example| learner.instance(example)).collect();
        let length = |index: &usize| L::words(&instances[*index]);
        let mut batches: Vec<Vec<usize>> = Vec::new();
        for mut epoch in epochs {
            epoch.shuffle(&mut random);
            epoch.chunks_mut(SORTED_RUN).for_each(|run| run.sort_by_key(length));
            let first = batches.len();
            let (mut batch, mut words) = (Vec::new(), 0);
            for index in epoch {
                batch.push(index);
                words += length(&index);
                if words >= learner.batch_words() {
                    batches.push(std::mem::take(&mut batch));
                    words = 0;
                }
            }
            batches.extend((!batch.is_empty()).then_some(batch));
            batches[first..].shuffle(&mut random);
        }
        Self { instances, batches, peak_rate }
    }

    /// How many steps it takes.
    pub fn steps(&self) -> usize {
        self.batches.len()
    }

    pub(crate) fn batch(&self, step: usize) -> Option<Vec<&L::Instance<'a>>> {
        Some(self.batches.get(step)?.iter().map(|&index| &self.instances[index]).collect())
    }

    pub(crate) fn rate(&self, step: usize) -> f32 {
        let done = (step as f32 + 0.5) / self.steps() as f32;
        self.peak_rate * (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP))
    }
}
