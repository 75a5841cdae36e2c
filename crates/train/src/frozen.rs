//! Trains the `span` view alone, on vectors from an encoder that stays as it is.

use birole_learn::Random;
use birole_views::SpanLabeller;
use rand::SeedableRng;

use crate::{
    checkpoints::{Checkpoints, fingerprint, key},
    fit::Fit,
    labelled::LabelledSentence,
    vectors::CachedEncoder,
};
use birole_pipeline::Error;

/// One such training.
pub(crate) struct Frozen<'a> {
    /// What is trained, for the progress bar and the checkpoint's file.
    pub(crate) name: &'a str,
    pub(crate) rate: f32,
    pub(crate) epochs: usize,
    /// Each epoch sees all of these, with `repeats` copies of each.
    pub(crate) targets: &'a [LabelledSentence<'a>],
    pub(crate) repeats: usize,
    /// What must not be forgotten. Each epoch sees another sample of these.
    pub(crate) rehearsal: &'a [LabelledSentence<'a>],
    /// The size of that sample.
    pub(crate) rehearsed: usize,
    /// A checksum of the encoder with its adapters.
    pub(crate) encoder: u32,
}

impl<'a> Frozen<'a> {
    /// Plain epochs over `targets`, whose vectors come from `encoder`.
    pub(crate) fn new(
        name: &'a str,
        rate: f32,
        epochs: usize,
        targets: &'a [LabelledSentence<'a>],
        encoder: &CachedEncoder<'_>,
    ) -> Self {
        Self { name, rate, epochs, targets, repeats: 1, rehearsal: &[], rehearsed: 0, encoder: encoder.fingerprint }
    }

    pub(crate) fn train(&self, start: SpanLabeller, checkpoints: &Checkpoints) -> Result<SpanLabeller, Error> {
        let Self { name, rate, targets, rehearsal, .. } = *self;
        let all = || rehearsal.iter().chain(targets);
        let mut random = Random::seed_from_u64(0);
        let epochs = (0..self.epochs).map(|_| {
            let sample = rand::seq::index::sample(&mut random, rehearsal.len(), self.rehearsed.min(rehearsal.len()));
            let own = (0..self.repeats * targets.len()).map(|nth| rehearsal.len() + nth % targets.len());
            sample.into_iter().chain(own).collect()
        });
        let inputs = key(&(self.encoder, fingerprint(&start), Vec::from_iter(all().map(|target| target.side))));
        Fit { name, rate, inputs }.run(
            start,
            &Vec::from_iter(all().map(LabelledSentence::example)),
            epochs.collect(),
            checkpoints,
        )
    }
}
