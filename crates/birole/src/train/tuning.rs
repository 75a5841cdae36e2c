//! Tunes a trained model's decoder on labelled pairs.

use std::path::{Path, PathBuf};

use birole_decode::shortlist;
use birole_record::{Frame, Record};
use rayon::prelude::*;

use super::{
    STARTS,
    cases::{Case, Proposed},
    checkpoints::Checkpoints,
    corpora::read_gold,
    encode_pairs, orient,
    weights::Tuner,
};
use crate::{
    Constraints, Error, Inference,
    model::{Model, open_encoder},
};

/// The settings of a tuning run. Start from the default and set the fields that should differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// The folder of the model to tune, in place of the built-in model.
    pub model: Option<PathBuf>,
    /// The encoder's folder, in place of the model hub's copy.
    pub encoder: Option<PathBuf>,
    /// The kinds of inference to tune.
    pub inferences: Vec<Inference>,
    /// The constraints to tune them under.
    pub constraints: Constraints,
    /// How many random starts to make.
    pub starts: usize,
    /// Whether the gold frames carry the candidates to tune on. Else the model proposes them, and must not have been
    /// trained on these pairs.
    pub candidates: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            model: None,
            encoder: None,
            inferences: vec![Inference::Separate, Inference::JointHard, Inference::Joint],
            constraints: Constraints::default(),
            starts: STARTS,
            candidates: false,
        }
    }
}

impl Tuning {
    /// Tunes on the labelled pairs in `gold`, and writes the model with its new weights to the folder `output`.
    ///
    /// Checkpoints go to `output/checkpoints`, and the same call goes on from them.
    pub fn run(&self, gold: &Path, output: &Path) -> Result<(), Error> {
        let mut pairs = read_gold(gold)?;
        pairs.retain(|record| record.target.is_some());
        let frames = || pairs.iter().flat_map(Record::sides).flat_map(|side| &side.frames);
        if frames().all(|frame| frame.arguments.is_empty()) {
            return Err(Error::corpus(gold.display(), "tuning needs pairs with their right frames, and this has none"));
        }
        if self.candidates && frames().all(|frame| frame.candidates.is_empty()) {
            return Err(Error::corpus(gold.display(), "no frame here has candidates; leave out --candidates"));
        }
        let mut model = Model::open(self.model.as_deref())?;
        let checkpoints = Checkpoints::of(output)?;
        orient(&mut pairs, &model.manifest);
        let encoded = encode_pairs(&pairs, &open_encoder(self.encoder.as_deref(), Some(&model.manifest))?)?;
        let cases = pairs.par_iter().zip(&encoded).enumerate().flat_map(|(index, (gold, encoded))| {
            let mut proposed = Proposed::new(gold, encoded, &model.span);
            if self.candidates {
                let given = gold.sides().flat_map(|side| &side.frames).map(|frame: &Frame| frame.candidates.clone());
                let frames = proposed.record.sides_mut().flat_map(|side| &mut side.frames);
                frames.zip(given).for_each(|(frame, given)| frame.candidates = shortlist(given));
            }
            proposed.cases(index, encoded, &model.aligner)
        });
        let cases: Vec<Case> = cases.collect();
        if cases.is_empty() {
            return Err(Error::corpus(gold.display(), "no predicate here pairs with one on the other side"));
        }
        let link_scores = cases.iter().map(|case| case.link_scores(&model.links)).collect();
        let tuner = Tuner { cases: &cases, link_scores, starts: self.starts, checkpoints: &checkpoints };
        for &inference in &self.inferences {
            model.manifest.weights.set(inference, self.constraints, tuner.tune(inference, self.constraints)?);
        }
        model.save(output)
    }
}
