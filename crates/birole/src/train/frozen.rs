//! Trains the `span` view alone, on vectors from an encoder that stays as it is.

use birole_learn::Random;
use birole_views::SpanLabeller;
use rand::SeedableRng;

use super::{
    checkpoints::{Checkpoints, fingerprint, key},
    fit::Fit,
    targets::Target,
    vectors::CachedEncoder,
};
use crate::Error;

/// One such training.
pub(super) struct Frozen<'a> {
    /// What is trained, for the progress bar and the checkpoint's file.
    pub(super) name: &'a str,
    pub(super) rate: f32,
    pub(super) epochs: usize,
    /// Each epoch sees all of these, with `repeats` copies of each.
    pub(super) targets: &'a [Target<'a>],
    pub(super) repeats: usize,
    /// What must not be forgotten. Each epoch sees another sample of these.
    pub(super) rehearsal: &'a [Target<'a>],
    /// The size of that sample.
    pub(super) rehearsed: usize,
    /// A checksum of the encoder with its adapters.
    pub(super) encoder: u32,
}

impl<'a> Frozen<'a> {
    /// Plain epochs over `targets`, whose vectors come from `encoder`.
    pub(super) fn new(
        name: &'a str,
        rate: f32,
        epochs: usize,
        targets: &'a [Target<'a>],
        encoder: &CachedEncoder<'_>,
    ) -> Self {
        Self { name, rate, epochs, targets, repeats: 1, rehearsal: &[], rehearsed: 0, encoder: encoder.fingerprint }
    }

    pub(super) fn train(&self, start: SpanLabeller, checkpoints: &Checkpoints) -> Result<SpanLabeller, Error> {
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
            &Vec::from_iter(all().map(Target::example)),
            epochs.collect(),
            checkpoints,
        )
    }
}
