//! The settings of a training run, and what every run does: hold sentences out, train, score and save.

use std::path::{Path, PathBuf};

use birole_formats::{InputFormat, Intake};

use super::{STARTS, TrainingReport, chain, checkpoints::Checkpoints, corpora::Corpora, fine_tuning, report, split};
use crate::{Error, Labeller, Options, Precision, model::Model};

/// The settings of a training run. Start from the default and set the fields that should differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Training {
    /// A model to fine-tune: a folder, or `base` for the built-in one. Only its `span` view then learns, and the
    /// fields from `warm_start` on are not used.
    pub model: Option<PathBuf>,
    /// The encoder's folder, in place of the model hub's copy.
    pub encoder: Option<PathBuf>,
    /// The numbers that the encoder multiplies in.
    pub precision: Precision,
    /// The format of the corpora that are named as files, where their extension does not say.
    pub format: Option<InputFormat>,
    /// The corpora's encoding and limits.
    pub intake: Intake,
    /// PropBank frame files, as a folder or a `.tar.gz`.
    pub frames: Option<PathBuf>,
    /// How many times the `span` view goes over the corpora while the encoder stays as it is.
    pub epochs: usize,
    /// A model, named like `model`, whose `span` view and adapters the whole chain starts from.
    pub warm_start: Option<PathBuf>,
    /// Files of translations without labels, beside those among the corpora. Word links in them are learnt.
    pub bitext: Vec<PathBuf>,
    /// Files of sentences or pairs for the teacher to label, beside those among the corpora.
    pub raw: Vec<PathBuf>,
    /// How many times it goes over them while the encoder is tuned with it, in place of the last two thirds of `epochs`.
    pub encoder_epochs: usize,
    /// How many random starts tuning makes.
    pub starts: usize,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            model: None,
            warm_start: None,
            raw: Vec::new(),
            encoder: None,
            precision: Precision::default(),
            format: None,
            intake: Intake::default(),
            frames: None,
            bitext: Vec::new(),
            epochs: 10,
            encoder_epochs: 8,
            starts: STARTS,
        }
    }
}

impl Training {
    /// As [`Training::run_with_report`], for a caller that needs no report.
    pub fn run(&self, corpora: &[PathBuf], output: &Path) -> Result<(), Error> {
        self.run_with_report(corpora, output).map(drop)
    }

    /// Trains a model and writes it to the folder `output`, with progress on standard error. Each of `corpora` is a
    /// labelled file or a folder of corpora. What they cannot teach is taken from the built-in model.
    ///
    /// Checkpoints go to `output/checkpoints`, and the same call goes on from them.
    pub fn run_with_report(&self, corpora: &[PathBuf], output: &Path) -> Result<TrainingReport, Error> {
        let mut corpora = Corpora::open(corpora, self.format, self.intake, self.frames.as_deref())?;
        corpora.bitext.extend(self.bitext.iter().map(|path| (path.clone(), None)));
        corpora.raw.extend(self.raw.iter().map(|path| (path.clone(), None)));
        let start = Model::open(self.model.as_deref().or(self.warm_start.as_deref()))?;
        let checkpoints = Checkpoints::of(output)?;

        let held_out = split::validation(&mut corpora.labelled);
        let score = |model: Model| report::score(&self.labeller(model, Options::default()), &held_out);
        let before = score(start.clone())?;
        let model = match self.model {
            Some(_) => fine_tuning::train(self, start, corpora, &checkpoints)?,
            None => chain::train(self, start, corpora, &held_out, &checkpoints)?,
        };
        model.save(output)?;
        let after = score(Model::open(Some(output))?)?;
        Ok(TrainingReport::new(&held_out, before, after))
    }

    /// A labeller with this run's encoder and precision.
    pub(super) fn labeller(&self, model: Model, options: Options) -> Labeller {
        Labeller::with_model(model, Options { encoder: self.encoder.clone(), precision: self.precision, ..options })
    }
}
