//! A loaded model, and the jobs that it does.

use std::{
    str::FromStr,
    sync::{Arc, OnceLock},
};

use birole_check::{Checker, Judge};
use birole_pipeline::{
    BATCH, Pipeline,
    model::{Model, Source},
    stages::{language, language_code, prepare::Keep},
};
use birole_record::Language;

use crate::{Aligner, Error, Inference, Options, Record, Side, View, project::project};

/// The statistical aligner learns from one batch at a time, so its batches are large.
const STATISTICAL_BATCH: usize = 50_000;

/// A loaded model and encoder. It takes a second or two to make, so make one and share it: a clone is cheap.
#[derive(Clone)]
pub struct Labeller(pub(crate) Arc<Pipeline>, Arc<OnceLock<Checker>>);

/// What a [`Labeller`] can do to records. It parses from its name in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Job {
    /// [`Labeller::label_all`].
    Label,
    /// [`Labeller::align_all`].
    Align,
    /// [`Labeller::check_all`].
    Check,
    /// [`Labeller::project_all`].
    Project,
    /// [`Labeller::label_all`] on the records that are raw text. Those with frames or tokens keep what they have.
    LabelRaw,
}

impl FromStr for Job {
    type Err = crate::InvalidOption;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let named = [
            ("label", Self::Label),
            ("align", Self::Align),
            ("check", Self::Check),
            ("project", Self::Project),
            ("label_raw", Self::LabelRaw),
        ];
        crate::InvalidOption::choose("job", name, &named)
    }
}

impl Labeller {
    /// Loads the model, as far as the options need it. The encoder is loaded when text first needs it, and downloaded
    /// if it is not in the cache.
    pub fn new(options: Options) -> Result<Self, Error> {
        let folder = options.model.clone();
        Self::load(Source::named(folder.as_deref()), options)
    }

    /// The same for a model in memory, in place of [`Options::model`]. Each of its `files` comes after its name.
    pub fn from_bytes(files: &[(&str, &[u8])], options: Options) -> Result<Self, Error> {
        Self::load(Source::Bytes(files), options)
    }

    fn load(source: Source<'_>, options: Options) -> Result<Self, Error> {
        let model = Model::load(source, options.needs_syntax())?;
        Ok(Self(Arc::new(Pipeline::new(model, options)?), Arc::default()))
    }

    /// How many records to give [`Labeller::run`] at a time, with several calls under way as in an
    /// [`OrderedPool`](crate::OrderedPool). Only the statistical aligner's results depend on it.
    pub fn batch_size(&self) -> usize {
        if self.0.options.mix.aligner == Aligner::Statistical { STATISTICAL_BATCH } else { BATCH }
    }

    /// A checksum of the model's files.
    pub fn model_checksum(&self) -> Result<u32, Error> {
        Ok(self.0.model.checksum)
    }

    /// Labels raw text, with its translation if it has one.
    pub fn label(&self, source: &str, target: Option<&str>) -> Result<Record, Error> {
        let mut record = Record::new("1", Side::raw(source), target.map(Side::raw));
        self.label_all(std::slice::from_mut(&mut record), |_| ())?;
        Ok(record)
    }

    /// Does `job` on records in place, on all threads, and tells `advance` of each few that are done.
    pub fn run(&self, job: Job, records: &mut [Record], advance: impl Fn(usize) + Sync) -> Result<(), Error> {
        match job {
            Job::Label => self.label_all(records, advance),
            Job::Align => self.align_all(records, advance),
            Job::Check => self.check_all(records, advance),
            Job::Project => self.project_all(records, advance),
            Job::LabelRaw => self.label_raw(records, advance),
        }
    }

    fn label_raw(&self, records: &mut [Record], advance: impl Fn(usize) + Sync) -> Result<(), Error> {
        let is_raw = |record: &Record| {
            record.error.is_none() && record.sides().all(|side| side.frames.is_empty() && side.tokens.is_empty())
        };
        let (mut places, labelled): (Vec<_>, Vec<_>) = records.iter_mut().partition(|record| is_raw(record));
        advance(labelled.len());
        labelled.into_iter().filter(|record| record.error.is_none()).for_each(|record| self.tokenize(record));
        let mut raw = Vec::from_iter(places.iter_mut().map(|record| std::mem::take(*record)));
        let outcome = self.label_all(&mut raw, advance);
        places.into_iter().zip(raw).for_each(|(place, record)| *place = record);
        outcome
    }

    /// Labels records in place, on all threads, and tells `advance` of each few that are done.
    ///
    /// Given tokens, trees and word links are kept. A record that is [invalid](Record::validate) or cannot be labelled
    /// gets an `error`, and does not fail the call.
    pub fn label_all(&self, records: &mut [Record], advance: impl Fn(usize) + Sync) -> Result<(), Error> {
        self.0.label(records, &advance)
    }

    /// As [`Labeller::label_all`], but gives each pair only its tokens and word links.
    pub fn align_all(&self, records: &mut [Record], advance: impl Fn(usize) + Sync) -> Result<(), Error> {
        for record in records.iter_mut().filter(|it| it.target.is_none() && it.source.text.trim().is_empty()) {
            record.target = Some(Side::default());
        }
        self.0.align(records, &advance)?;
        require_targets(records, "nothing to align to; give two files, or `source ||| target` lines");
        Ok(())
    }

    /// Labels each side by itself, and gives each pair a [`Check`](crate::Check) of its translation.
    pub fn check_all(&self, records: &mut [Record], advance: impl Fn(usize) + Sync) -> Result<(), Error> {
        let checker = self.checker()?;
        self.0.analyse(records, &self.separately(), Keep::Nothing, &advance, &|record, mut analysis| {
            analysis.label(record);
            if let Some(pair) = &analysis.pair {
                record.check = Some(checker.check(record, pair, self.0.encoder()?)?);
            }
            Ok(())
        })?;
        require_targets(records, &format!("nothing to check against; {GIVE_THE_TRANSLATION}"));
        Ok(())
    }

    /// Carries the frames that each source has over to its target, whose own are replaced.
    pub fn project_all(&self, records: &mut [Record], advance: impl Fn(usize) + Sync) -> Result<(), Error> {
        self.0.analyse(records, &self.separately(), Keep::SourceFrames, &advance, &|record, analysis| {
            project(record, analysis, self.0.model.labellers.span.lexicon());
            Ok(())
        })?;
        require_targets(records, &format!("nothing to project to; {GIVE_THE_TRANSLATION}"));
        Ok(())
    }

    /// Gives tokens to each side that has none, and keeps its frames. This needs no encoder.
    pub fn tokenize(&self, record: &mut Record) {
        let fault = record.sides_mut().filter_map(|side| self.0.tokenize(side).err()).last();
        if fault.is_some() {
            (record.error, record.pairs) = (fault, record.pairs.as_ref().map(|_| Vec::new()));
        }
    }

    /// The checker, which the first call makes.
    fn checker(&self) -> Result<&Checker, Error> {
        if let Some(checker) = self.1.get() {
            return Ok(checker);
        }
        let (model, judge) = (&self.0.model, self.0.model.open_judge::<Judge>()?);
        let width = model.labellers.span.input_width() / model.manifest.pretrained.label_layers.len();
        if judge.as_ref().is_some_and(|judge| judge.width() != width) {
            return Err(Error::model("judge.bin".as_ref(), "it is the judge of another model"));
        }
        Ok(self.1.get_or_init(|| Checker::new(judge, &self.0.options.glossary)))
    }

    /// The options with separate inference, so that neither side's labels are influenced by the other's.
    fn separately(&self) -> Options {
        let mut options = self.0.options.clone();
        (options.inference, options.dump_lp) = (Inference::Separate, None);
        options.mix.views.insert(View::Span);
        options.mix.views.remove(&View::Projection);
        options
    }
}

const GIVE_THE_TRANSLATION: &str = "give the translation too, in a second file or as `source ||| target`";

/// Gives `error` to each sentence that came without its translation.
fn require_targets(records: &mut [Record], error: &str) {
    let lone =
        records.iter_mut().filter(|it| it.error.is_none() && it.target.is_none() && !it.source.text.trim().is_empty());
    lone.for_each(|record| record.error = Some(error.into()));
}

/// The codes of the record's languages other than Chinese and English. Those are labelled with unknown accuracy.
pub fn unmeasured_languages(record: &Record) -> impl Iterator<Item = String> {
    record.sides().filter(|side| !matches!(language(side), Language::Chinese | Language::English)).map(language_code)
}
