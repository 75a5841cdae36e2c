//! What every training run does: hold sentences out, train, score and save.

use std::path::{Path, PathBuf};

use birole_pipeline::{Error, InvalidOption, model::Model};

use crate::{
    Training, TrainingReport, TrainingWarning, chain, checkpoints::Checkpoints, corpora::Corpora, distilling,
    fine_tuning, judging, report, split,
};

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
        corpora.errors.extend_from_slice(&self.errors);
        let named = [&self.model, &self.judge, &self.distil, &self.warm_start].into_iter().find_map(Option::as_deref);
        let start = Model::open(named)?;
        if start.bundle.is_some() && self.model.is_none() && self.judge.is_none() {
            let option = if self.distil.is_some() { "distil" } else { "warm_start" };
            let problem = "this needs a model like `base`; to go on from a small one, fine-tune it with `model`";
            return Err(InvalidOption::new(option, problem).into());
        }
        let checkpoints = Checkpoints::of(output, &self.monitor)?;

        let held_out = split::validation(&mut corpora.labelled);
        let score =
            |model: Model| report::score(&self.labeller(model, |options| options.keep_predicates = true)?, &held_out);
        let before = score(start.clone())?;
        let material = judging::Material::of(&corpora);
        let mut model = match (&self.model, &self.judge, &self.distil) {
            (Some(_), ..) => fine_tuning::train(self, start, corpora, &checkpoints)?,
            (_, Some(_), _) => start,
            (_, _, Some(_)) => distilling::train(self, start, corpora, &held_out, &checkpoints)?,
            _ => chain::train(self, start, corpora, &held_out, &checkpoints)?,
        };
        if self.model.is_none() && (self.judge.is_some() || material.has_marked_errors()) {
            model.judge = Some(judging::train(self, &model, material, &held_out, &checkpoints)?);
        } else if model.judge.is_none() && self.model.is_none() {
            self.monitor.note(
                "The model has no judge of translations, since the corpora have no marked errors; `judge` trains one",
            );
        }
        model.save(output)?;
        let after = if self.judge.is_some() { before } else { score(Model::open(Some(output))?)? };
        let mut report = TrainingReport::new(&held_out, before, after, self.model.is_some());
        // A student is expected to fall short of its teacher.
        report.warning.take_if(|warning| *warning == TrainingWarning::Worse && self.distil.is_some());
        Ok(report)
    }
}
