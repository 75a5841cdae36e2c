//! Tunes a trained model's decoder on labelled sentences that it was not trained on.

use std::path::{Path, PathBuf};

use birole_formats::{InputFormat, ReadLimits};

use crate::{
    STARTS,
    checkpoints::Checkpoints,
    corpora::{check_labelled, read_gold},
    dev_set::DevSet,
    weights::Tuner,
};
use birole_decode::{Constraints, Inference};
use birole_learn::Precision;
use birole_pipeline::{
    Ensemble, Error, Monitor,
    model::{Model, Setting},
};

/// The settings of a tuning run. Start from the default and set the fields that should differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// The folder of the model to tune, in place of the built-in model.
    pub model: Option<PathBuf>,
    /// The encoder's folder, in place of the model hub's copy.
    pub encoder: Option<PathBuf>,
    /// The numbers that the encoder multiplies in.
    pub precision: Precision,
    /// The gold's format, where its extension does not say.
    pub format: Option<InputFormat>,
    /// Its encoding and limits.
    pub intake: ReadLimits,
    /// The ensemble to tune.
    pub mix: Ensemble,
    /// The one kind of inference to tune. By default all three are, or for single sentences `Separate`.
    pub inference: Option<Inference>,
    /// The constraints to tune under.
    pub constraints: Constraints,
    /// How many random starts to make.
    pub starts: usize,
    /// What hears of its progress.
    pub monitor: Monitor,
}

impl Default for Tuning {
    fn default() -> Self {
        let (ensemble, constraints) = (Ensemble::default(), Constraints::default());
        Self {
            model: None,
            encoder: None,
            precision: Precision::default(),
            format: None,
            intake: ReadLimits::default(),
            mix: ensemble,
            inference: None,
            constraints,
            starts: STARTS,
            monitor: Monitor::default(),
        }
    }
}

impl Tuning {
    /// Tunes on `gold`, with its translations in `target` if they have a file of their own, and writes the model with
    /// its new weights to the folder `output`.
    ///
    /// Checkpoints go to `output/checkpoints`, and the same call goes on from them.
    pub fn run(&self, gold: &Path, target: Option<&Path>, output: &Path) -> Result<(), Error> {
        let mut records = read_gold(gold, target, self.format, self.intake, &self.monitor)?;
        check_labelled(&records, gold)?;
        let inferences = if records.iter().any(|record| record.target.is_some()) {
            records.retain(|record| record.target.is_some());
            &[Inference::Separate, Inference::Joint, Inference::JointHard][..]
        } else {
            &[Inference::Separate]
        };
        if self.inference.is_some_and(|only| !inferences.contains(&only)) {
            return Err(Error::corpus(gold.display(), "joint inference is tuned on pairs, and this has none"));
        }
        let mut model = Model::open(self.model.as_deref())?;
        model.check_able(self.encoder.as_deref(), self.mix.reads_trees().then_some("views"))?;
        model.set_precision(self.precision);
        let checkpoints = Checkpoints::of(output, &self.monitor)?;
        let encoder = model.open_encoder(self.encoder.as_deref(), self.precision, &self.monitor)?;
        let trees = if self.mix.reads_trees() { self.mix.trees } else { 0 };
        let dev_set = DevSet::new(records, &model.manifest, &encoder, &model.labellers, trees, &self.monitor)?;
        let examples = dev_set.examples(&self.mix, &model.manifest, &model.aligner);
        if examples.is_empty() {
            return Err(Error::corpus(gold.display(), "no predicate here pairs with one on the other side"));
        }
        let rescorers = model.rescorers.get(&self.mix);
        let link_scores = examples.iter().map(|example| rescorers.link_scores(&example.features)).collect();
        let tuner =
            Tuner { examples: &examples, link_scores, rescorers, starts: self.starts, checkpoints: &checkpoints };
        for &inference in inferences.iter().filter(|&&inference| self.inference.is_none_or(|only| only == inference)) {
            tuner.tune(Setting::new(&self.mix, inference, self.constraints), &mut model.manifest.weights)?;
        }
        model.save(output)
    }
}
