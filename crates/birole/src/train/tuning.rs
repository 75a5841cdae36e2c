//! Tunes a trained model's decoder on labelled sentences that it was not trained on.

use std::path::{Path, PathBuf};

use birole_formats::{InputFormat, Intake};

use super::{
    STARTS,
    cases::Trial,
    checkpoints::Checkpoints,
    corpora::{check_labelled, read_gold},
    weights::Tuner,
};
use crate::{
    Constraints, Error, Inference, Mix, Precision,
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
    pub intake: Intake,
    /// The mix to tune.
    pub mix: Mix,
    /// The one kind of inference to tune. By default all three are, or for single sentences `Separate`.
    pub inference: Option<Inference>,
    /// The constraints to tune under.
    pub constraints: Constraints,
    /// How many random starts to make.
    pub starts: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        let (mix, constraints) = (Mix::default(), Constraints::default());
        Self {
            model: None,
            encoder: None,
            precision: Precision::default(),
            format: None,
            intake: Intake::default(),
            mix,
            inference: None,
            constraints,
            starts: STARTS,
        }
    }
}

impl Tuning {
    /// Tunes on `gold`, with its translations in `target` if they have a file of their own, and writes the model with
    /// its new weights to the folder `output`.
    ///
    /// Checkpoints go to `output/checkpoints`, and the same call goes on from them.
    pub fn run(&self, gold: &Path, target: Option<&Path>, output: &Path) -> Result<(), Error> {
        let mut records = read_gold(gold, target, self.format, self.intake)?;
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
        let checkpoints = Checkpoints::of(output)?;
        let encoder = model.open_encoder(self.encoder.as_deref(), self.precision)?;
        let trees = if self.mix.reads_trees() { self.mix.trees } else { 0 };
        let trial = Trial::new(records, &model.manifest, &encoder, &model.labellers, trees)?;
        let cases = trial.cases(&self.mix, &model.manifest, &model.aligner);
        if cases.is_empty() {
            return Err(Error::corpus(gold.display(), "no predicate here pairs with one on the other side"));
        }
        let judge = model.judges.get(&self.mix);
        let link_scores = cases.iter().map(|case| judge.link_scores(&case.features)).collect();
        let tuner = Tuner { cases: &cases, link_scores, judge, starts: self.starts, checkpoints: &checkpoints };
        for &inference in inferences.iter().filter(|&&inference| self.inference.is_none_or(|only| only == inference)) {
            tuner.tune(Setting::new(&self.mix, inference, self.constraints), &mut model.manifest.weights)?;
        }
        model.save(output)
    }
}
