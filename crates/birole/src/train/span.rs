//! The two phases of training the span labeller: long on the monolingual corpora, then short with the pairs.
//!
//! The pairs come last so that the short phase can be run again with some of them held out. On its own training
//! sentences a labeller is nearly always right, and the link model and the decoder's weights would learn nothing.

use std::time::{Duration, Instant};

use birole_learn::{Course, Random, Trainer};
use birole_record::Lexicon;
use birole_views::{Example, SpanLabeller};
use rand::SeedableRng;

use super::checkpoints::{Checkpoints, key};
use crate::{Error, Progress};

const BASE_RATE: f32 = 2e-3;
const FINISH_RATE: f32 = 4e-4;
const FINISH_EPOCHS: usize = 4;
/// For each sentence of the pairs, the short phase goes over this many monolingual ones, so as not to forget those.
const REHEARSED: usize = 2;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

pub(super) struct Phases<'a> {
    /// The monolingual examples, then those of the pairs.
    examples: Vec<Example<'a>>,
    monolingual: usize,
    checkpoints: &'a Checkpoints,
    key: u32,
}

impl<'a> Phases<'a> {
    /// `inputs` is a checksum of whatever else the result depends on.
    pub(super) fn new(
        monolingual: &[Example<'a>],
        paired: &[Example<'a>],
        checkpoints: &'a Checkpoints,
        inputs: u32,
    ) -> Self {
        let examples = [monolingual, paired].concat();
        let key = key(&(inputs, examples.iter().map(|example| example.side).collect::<Vec<_>>()));
        Self { examples, monolingual: monolingual.len(), checkpoints, key }
    }

    pub(super) fn base(&self, lexicon: &Lexicon, epochs: usize) -> Result<SpanLabeller, Error> {
        let labeller = SpanLabeller::new(&self.examples, lexicon.clone());
        self.run("the labeller", labeller, vec![(0..self.monolingual).collect(); epochs], BASE_RATE)
    }

    /// Goes on from `base` with the examples of the pairs whose index `keep` accepts.
    pub(super) fn finish(
        &self,
        name: &str,
        base: &SpanLabeller,
        keep: impl Fn(usize) -> bool,
    ) -> Result<SpanLabeller, Error> {
        let paired = self.monolingual..self.examples.len();
        let paired: Vec<usize> = paired.filter(|index| keep(index - self.monolingual)).collect();
        let mut random = Random::seed_from_u64(0);
        let epochs = (0..FINISH_EPOCHS).map(|_| {
            let rehearsed = (REHEARSED * paired.len()).min(self.monolingual);
            rand::seq::index::sample(&mut random, self.monolingual, rehearsed)
                .into_iter()
                .chain(paired.clone())
                .collect()
        });
        self.run(name, base.clone(), epochs.collect(), FINISH_RATE)
    }

    fn run(&self, name: &str, start: SpanLabeller, epochs: Vec<Vec<usize>>, rate: f32) -> Result<SpanLabeller, Error> {
        let (file, key) = (name.replace(' ', "-"), key(&(self.key, &epochs, rate)));
        let course = Course::new(&start, &self.examples, epochs, rate);
        let mut trainer = self.checkpoints.load(&file, key).unwrap_or_else(|| Trainer::new(start));
        let progress = Progress::new(format!("Training {name}"), trainer.done(), Some(course.steps()));
        let (mut saved, mut mean_loss) = (Instant::now(), None);
        while let Some(loss) = trainer.step(&course) {
            let mean = mean_loss.insert(mean_loss.map_or(loss, |mean: f32| 0.99 * mean + 0.01 * loss));
            progress.note(format!("(loss {mean:.3})"));
            progress.advance(1);
            if saved.elapsed() > CHECKPOINT_INTERVAL || trainer.done() == course.steps() {
                self.checkpoints.save(&file, key, &trainer)?;
                saved = Instant::now();
            }
        }
        Ok(trainer.finish())
    }
}
