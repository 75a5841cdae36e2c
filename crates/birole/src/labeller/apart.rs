//! The jobs that label a pair's two sides apart, and then do more with them: checking and projecting.

use birole_record::Record;
use rayon::prelude::*;

use super::Labeller;
use crate::{Error, Inference, Options, View, check::check, pipeline::prepare::tokenize, project::project};

impl Labeller {
    /// Labels each side by itself, and gives each pair a [`Check`](crate::Check) of its translation.
    pub fn check_all(&self, records: &mut [Record], advance: impl Fn(usize) + Sync) -> Result<(), Error> {
        self.label_and(records, &self.apart(), advance, |_, record, evidence| {
            record.check = Some(check(record, evidence, self.encoder()?)?);
            Ok(())
        })?;
        records.iter_mut().for_each(|record| needs_target(record, "nothing to check against"));
        Ok(())
    }

    /// Carries the frames that each source has over to its target, whose own are replaced.
    pub fn project_all(&self, records: &mut [Record], advance: impl Fn(usize) + Sync) -> Result<(), Error> {
        let options = self.apart();
        let labelled = records.par_iter_mut().map(|record| {
            record.source.lang = options.langs.first().cloned().or(record.source.lang.take());
            let placed = (record.source.text.chars().count() <= options.max_chars)
                .then(|| tokenize(&mut record.source, &self.model, &self.dictionary));
            (record.source.frames.clone(), placed.and_then(Result::err))
        });
        let labelled: Vec<_> = labelled.collect();
        self.label_and(records, &options, advance, |at, record, evidence| {
            project(record, &labelled[at].0, evidence, self.model.labellers.span.lexicon());
            Ok(())
        })?;
        for (record, (frames, fault)) in records.iter_mut().zip(labelled) {
            needs_target(record, "nothing to project to");
            (record.source.frames, record.error) = (frames, record.error.take().or(fault));
        }
        Ok(())
    }

    /// The options under which neither side's labels are drawn towards the other's.
    fn apart(&self) -> Options {
        let mut options =
            Options { inference: Inference::Separate, keep_predicates: false, dump_lp: None, ..self.options.clone() };
        options.mix.views.insert(View::Span);
        options.mix.views.remove(&View::Projection);
        options
    }
}

/// Gives an error to a sentence that came without its translation.
fn needs_target(record: &mut Record, lack: &str) {
    if record.error.is_none() && record.target.is_none() && !record.source.text.trim().is_empty() {
        record.error = Some(format!("{lack}; give the translation too, in a second file or as `source ||| target`"));
    }
}
