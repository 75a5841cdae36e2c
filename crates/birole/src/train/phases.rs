//! The two phases of training a network: long on the monolingual corpora, then short with the pairs.
//!
//! The pairs come last so that the short phase can be run again with some of them held out. On its own training
//! sentences a labeller is nearly always right, and the link model and the decoder's weights would learn nothing.

use std::time::{Duration, Instant};

use birole_learn::{Course, Learner, Random, Trainer};
use rand::SeedableRng;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    FOLDS,
    checkpoints::{Checkpoints, key},
    fold_of,
};
use crate::{Error, Progress};

const BASE_RATE: f32 = 2e-3;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

/// The settings of the short phase.
#[derive(Clone, Copy)]
pub(super) struct Finish {
    pub(super) epochs: usize,
    pub(super) rate: f32,
    /// For each sentence of the pairs, it goes over this many monolingual ones, so as not to forget those.
    pub(super) rehearsed: usize,
}

/// Something trained on everything, and once without each fold of the pairs.
pub(super) struct Folded<T> {
    pub(super) whole: T,
    /// None if there are no pairs.
    pub(super) without: Vec<T>,
}

pub(super) struct Phases<'a, L: Learner> {
    pub(super) name: &'static str,
    /// The monolingual examples, then the two of each pair.
    pub(super) examples: Vec<L::Example<'a>>,
    pub(super) monolingual: usize,
    pub(super) epochs: usize,
    pub(super) finish: Finish,
    pub(super) checkpoints: &'a Checkpoints,
    /// A checksum of the examples, and of whatever else the result depends on.
    pub(super) inputs: u32,
}

impl<'a, L: Learner + Serialize + DeserializeOwned> Phases<'a, L> {
    /// The long phase.
    pub(super) fn base(&self, untrained: L) -> Result<L, Error> {
        self.run("", untrained, vec![(0..self.monolingual).collect(); self.epochs], BASE_RATE)
    }

    /// One pass over `more` examples, amid as many monolingual ones. `inputs` must stand for those too.
    pub(super) fn detour(mut self, stage: &str, base: L, more: Vec<L::Example<'a>>) -> Result<L, Error> {
        let rehearsed = more.len().min(self.monolingual);
        let rehearsed = rand::seq::index::sample(&mut Random::seed_from_u64(0), self.monolingual, rehearsed);
        let epoch = rehearsed.into_iter().chain(self.examples.len()..self.examples.len() + more.len()).collect();
        self.examples.extend(more);
        self.run(stage, base, vec![epoch], self.finish.rate)
    }

    /// The short phase.
    pub(super) fn whole(&self, base: &L) -> Result<L, Error> {
        self.finish(" with all pairs", base, None)
    }

    /// The short phase, and the same without each fold.
    pub(super) fn folded(&self, base: L) -> Result<Folded<L>, Error> {
        if self.examples.len() == self.monolingual {
            return Ok(Folded { whole: base, without: Vec::new() });
        }
        let whole = self.whole(&base)?;
        let without =
            (0..FOLDS).map(|fold| self.finish(&format!(" without part {} of {FOLDS}", fold + 1), &base, Some(fold)));
        Ok(Folded { whole, without: without.collect::<Result<_, _>>()? })
    }

    fn finish(&self, stage: &str, base: &L, held_out: Option<usize>) -> Result<L, Error> {
        // With nothing but pairs, this phase is all the training that there is.
        let alone = Finish { epochs: self.epochs, rate: BASE_RATE, rehearsed: 0 };
        let Finish { epochs, rate, rehearsed } = if self.monolingual == 0 { alone } else { self.finish };
        let paired = self.monolingual..self.examples.len();
        let paired: Vec<usize> =
            paired.filter(|index| Some(fold_of((index - self.monolingual) / 2)) != held_out).collect();
        let mut random = Random::seed_from_u64(0);
        let epochs = (0..epochs).map(|_| {
            let rehearsed = (rehearsed * paired.len()).min(self.monolingual);
            rand::seq::index::sample(&mut random, self.monolingual, rehearsed)
                .into_iter()
                .chain(paired.clone())
                .collect()
        });
        self.run(stage, base.clone(), epochs.collect(), rate)
    }

    fn run(&self, stage: &str, start: L, epochs: Vec<Vec<usize>>, rate: f32) -> Result<L, Error> {
        let (name, inputs) = (format!("{}{stage}", self.name), (self.inputs, self.epochs));
        run(&name, start, &self.examples, epochs, rate, self.checkpoints, inputs)
    }
}

/// Trains with progress and checkpoints. Each epoch lists indices into `examples`; `inputs` stands for those and `start`.
pub(super) fn run<L: Learner + Serialize + DeserializeOwned>(
    name: &str,
    start: L,
    examples: &[L::Example<'_>],
    epochs: Vec<Vec<usize>>,
    rate: f32,
    checkpoints: &Checkpoints,
    inputs: (u32, usize),
) -> Result<L, Error> {
    let (file, key) = (name.replace(' ', "-"), key(&(inputs.0, inputs.1, &epochs, rate)));
    let course = Course::new(&start, examples, epochs, rate);
    let mut trainer = checkpoints.load(&file, key).unwrap_or_else(|| Trainer::new(start));
    let progress = Progress::new(format!("Training the {name}"), trainer.done(), Some(course.steps()));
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
