//! What every training run does: hold sentences out, train, score and save.

use std::path::{Path, PathBuf};

use birole_pipeline::{Error, InvalidOption, model::Model};

use crate::{Training, TrainingReport, TrainingWarning, chain, checkpoints::Checkpoints, corpora::Corpora, distilling, fine_tuning, report, split};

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
        corpora.unlabelled.bitext.extend(self.bitext.iter().map(|path| (path.clone(), None)));
        corpora.unlabelled.raw.extend(self.raw.iter().map(|path| (path.clone(), None)));
        let start = Model::open(self.model.as_deref().or(self.distil.as_deref()).or(self.warm_start.as_deref()))?;
        if start.bundle.is_some() && self.model.is_none() {
            let option = if self.distil.is_some() { "distil" } else { "warm_start" };
            let problem = "this needs a model like `base`; to go on from a small one, fine-tune it with `model`";
            return Err(InvalidOption::new(option, problem).into());
        }
        let checkpoints = Checkpoints::of(output, &self.monitor)?;

        let held_out = split::validation(&mut corpora.labelled);
        let score = |model: Model| {
            let encoder = self.encoder.clone().filter(|_| model.bundle.is_none() || self.distil.is_none());
            report::score(&self.labeller(model, |it| (it.keep_predicates, it.encoder) = (true, encoder))?, &held_out)
        };
        let before = score(start.clone())?;
        let model = match (&self.model, &self.distil) {
            (Some(_), _) => fine_tuning::train(self, start, corpora, &checkpoints)?,
            (None, Some(_)) => distilling::train(self, start, corpora, &held_out, &checkpoints)?,
            (None, None) => chain::train(self, start, corpora, &held_out, &checkpoints)?,
        };
        model.save(output)?;
        let after = score(Model::open(Some(output))?)?;
        let mut report = TrainingReport::new(&held_out, before, after, self.model.is_some());
        // A student is expected to fall short of its teacher.
        report.warning.take_if(|warning| *warning == TrainingWarning::Worse && self.distil.is_some());
        Ok(report)
    }
}
