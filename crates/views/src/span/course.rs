//! The plan of one training run: every batch in order, and the learning rate at each. It is the same on every run,
//! so a checkpoint need only keep how far it got.

use birole_learn::Random;
use rand::{SeedableRng, seq::SliceRandom};
use rayon::prelude::*;

use super::{Example, SpanLabeller, lesson::Lesson};

const BATCH_WORDS: usize = 600;
/// Sentences are sorted by length within runs of this many, since an LSTM is fastest on sequences of one length.
const SORTED_RUN: usize = 512;
/// The share of the steps over which the rate climbs; it then falls to 0 in a straight line.
const WARM_UP: f32 = 0.05;

/// Batches of examples.
pub struct Course<'a> {
    lessons: Vec<Lesson<'a>>,
    batches: Vec<Vec<usize>>,
    peak_rate: f32,
}

impl<'a> Course<'a> {
    /// Each epoch lists indices into `examples`, which are shuffled here.
    pub fn new(labeller: &SpanLabeller, examples: &[Example<'a>], epochs: Vec<Vec<usize>>, peak_rate: f32) -> Self {
        let mut random = Random::seed_from_u64(1);
        let length = |index: &usize| examples[*index].sentence.len();
        let mut batches: Vec<Vec<usize>> = Vec::new();
        for mut epoch in epochs {
            epoch.shuffle(&mut random);
            epoch.chunks_mut(SORTED_RUN).for_each(|run| run.sort_by_key(length));
            let first = batches.len();
            let (mut batch, mut words) = (Vec::new(), 0);
            for index in epoch {
                batch.push(index);
                words += length(&index);
                if words >= BATCH_WORDS {
                    batches.push(std::mem::take(&mut batch));
                    words = 0;
                }
            }
            batches.extend((!batch.is_empty()).then_some(batch));
            batches[first..].shuffle(&mut random);
        }
        Self {
            lessons: examples.par_iter().map(|&example| Lesson::new(labeller, example)).collect(),
            batches,
            peak_rate,
        }
    }

    /// How many steps it takes.
    pub fn steps(&self) -> usize {
        self.batches.len()
    }

    pub(super) fn batch(&self, step: usize) -> Option<Vec<&Lesson<'a>>> {
        Some(self.batches.get(step)?.iter().map(|&index| &self.lessons[index]).collect())
    }

    pub(super) fn rate(&self, step: usize) -> f32 {
        let done = (step as f32 + 0.5) / self.steps() as f32;
        self.peak_rate * (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP))
    }
}
