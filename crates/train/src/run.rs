//! What every training run does: hold sentences out, train, score and save.

use std::path::{Path, PathBuf};

use birole_pipeline::{Error, model::Model};

use crate::{Training, TrainingReport, chain, checkpoints::Checkpoints, corpora::Corpora, fine_tuning, report, split};

impl Training {
    /// As [`Training::run_with_report`], for a caller that needs no report.
    pub fn run(&self, corpora: &[PathBuf], output: &Path) -> Result<(), Error> {
        self.run_with_report(corpora, output).map(drop)
    }

    /// Trains a model and writes it to the folder `output`. Each of `corpora` is a
    /// labelled file or a folder of corpora. What they cannot teach is taken from the built-in model.
    ///
    /// Checkpoints go to `output/checkpoints`, and the same call goes on from them.
    pub fn run_with_report(&self, corpora: &[PathBuf], output: &Path) -> Result<TrainingReport, Error> {
        let mut corpora = Corpora::open(corpora, self.format, self.intake, self.frames.as_deref(), &self.monitor)?;
        corpora.bitext.extend(self.bitext.iter().map(|path| (path.clone(), None)));
        corpora.raw.extend(self.raw.iter().map(|path| (path.clone(), None)));
        let start = Model::open(self.model.as_deref().or(self.warm_start.as_deref()))?;
        let checkpoints = Checkpoints::of(output, &self.monitor)?;

        let held_out = split::validation(&mut corpora.labelled);
        let score =
            |model: Model| report::score(&self.labeller(model, |options| options.keep_predicates = true)?, &held_out);
        let before = score(start.clone())?;
        let model = match self.model {
            Some(_) => fine_tuning::train(self, start, corpora, &checkpoints)?,
            None => chain::train(self, start, corpora, &held_out, &checkpoints)?,
        };
        model.save(output)?;
        let after = score(Model::open(Some(output))?)?;
        Ok(TrainingReport::new(&held_out, before, after, self.model.is_some()))
    }
}
