//! The settings of a training run.

use std::path::PathBuf;

use birole_formats::{InputFormat, ReadLimits};

use crate::STARTS;
use birole_learn::Precision;
use birole_pipeline::{Error, Monitor, Options, Pipeline, model::Model};

/// The settings of a training run. Start from the default and set the fields that should differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Training {
    /// A model to fine-tune: a folder, or `base` or `small` for a built-in one. Only its `span` view then learns, and the
    /// fields from `warm_start` on are not used.
    pub model: Option<PathBuf>,
    /// The encoder's folder, in place of the model hub's copy.
    pub encoder: Option<PathBuf>,
    /// The numbers that the encoder multiplies in.
    pub precision: Precision,
    /// The format of the corpora that are named as files, where their extension does not say.
    pub format: Option<InputFormat>,
    /// The corpora's encoding and limits.
    pub intake: ReadLimits,
    /// PropBank frame files, as a folder or a `.tar.gz`.
    pub frames: Option<PathBuf>,
    /// How many times the `span` view goes over the corpora while the encoder stays as it is.
    pub epochs: usize,
    /// A model, named like `model`, whose `span` view and adapters the whole chain starts from.
    pub warm_start: Option<PathBuf>,
    /// A model like `base`, to teach a small one that holds its own encoder. `warm_start` may then name a small model
    /// to go on from, and `epochs` is not used.
    pub distil: Option<PathBuf>,
    /// The folder of the encoder that a small model starts from, in place of the model hub's copy.
    pub student_encoder: Option<PathBuf>,
    /// A model whose judge of translations alone is to be trained.
    pub judge: Option<PathBuf>,
    /// Files of translations with marked errors for the judge, beside those among the corpora.
    pub errors: Vec<PathBuf>,
    /// Files of translations without labels, beside those among the corpora. Word links in them are learnt.
    pub bitext: Vec<PathBuf>,
    /// Files of sentences or pairs for the teacher to label, beside those among the corpora.
    pub raw: Vec<PathBuf>,
    /// How many times it goes over them while the encoder is tuned with it, in place of the last two thirds of `epochs`.
    pub encoder_epochs: usize,
    /// How many random starts tuning makes.
    pub starts: usize,
    /// What hears of its progress.
    pub monitor: Monitor,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            model: None,
            warm_start: None,
            distil: None,
            judge: None,
            errors: Vec::new(),
            student_encoder: None,
            raw: Vec::new(),
            encoder: None,
            precision: Precision::default(),
            format: None,
            intake: ReadLimits::default(),
            frames: None,
            bitext: Vec::new(),
            epochs: 10,
            encoder_epochs: 8,
            starts: STARTS,
            monitor: Monitor::default(),
        }
    }
}

impl Training {
    /// A pipeline with this run's encoder and precision, and the other options as `adjust` sets them.
    pub(crate) fn labeller(&self, model: Model, adjust: impl FnOnce(&mut Options)) -> Result<Pipeline, Error> {
        let mut options = Options::default();
        (options.encoder, options.precision, options.monitor) =
            (self.encoder.clone(), self.precision, self.monitor.clone());
        // In distilling, the encoder's folder is the teacher's.
        options.encoder.take_if(|_| self.distil.is_some() && model.bundle.is_some());
        adjust(&mut options);
        Pipeline::new(model, options)
    }
}
