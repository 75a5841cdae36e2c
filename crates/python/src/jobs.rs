//! The jobs that need no loaded labeller: combining, scoring and training. Each takes Python's keywords as a dict.

use std::{num::NonZeroUsize, path::PathBuf};

use birole::{Combiner, Evaluation, Input, InvalidOption, Merge, Pairing, Precision, Rule, Training};
use pyo3::prelude::*;
use serde_json::json;

use crate::{
    errors::{exception, value_error},
    files::{Reader, from_json, limits, parse},
};

/// A path, or a name and records as JSON.
#[derive(FromPyObject)]
pub enum Given {
    File(PathBuf),
    Records(String, Vec<String>),
}

impl From<Given> for Input {
    fn from(given: Given) -> Self {
        match given {
            Given::File(path) => Self::File(path),
            Given::Records(name, texts) => {
                Self::Records(name, texts.iter().zip(1..).map(|(it, nth)| from_json(it, nth)).collect())
            }
        }
    }
}

fn parse_all<T: std::str::FromStr<Err: ToString>>(names: &[String]) -> PyResult<Vec<T>> {
    names.iter().map(|name| name.parse().map_err(value_error)).collect()
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Combining {
    format: Option<String>,
    merge: String,
    threshold: Option<f64>,
    with: Vec<String>,
    without: Vec<String>,
    constrain_agreed: bool,
    model: Option<PathBuf>,
    encoding: Option<String>,
}

#[pyfunction]
pub fn combine(py: Python<'_>, inputs: Vec<Given>, options: Combining) -> PyResult<Reader> {
    let (merge, format) = (options.merge.parse::<Merge>().map_err(value_error)?, parse(options.format.as_deref())?);
    let rules = merge.rules().with_switches(&parse_all::<Rule>(&options.with)?, &parse_all(&options.without)?);
    let mut combiner = py.detach(|| Combiner::new(merge, options.model.as_deref())).map_err(exception)?;
    combiner.rules = rules.map_err(InvalidOption::contradicted).map_err(exception)?;
    combiner.threshold = options.threshold.unwrap_or(combiner.threshold);
    combiner.constrain_agreed = options.constrain_agreed;
    let inputs = Vec::from_iter(inputs.into_iter().map(|input| (input.into(), format)));
    let limits = limits(options.encoding.as_deref())?;
    Ok(Reader::new(py.detach(|| combiner.combine_inputs(&inputs, limits)).map_err(exception)?))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Evaluating {
    format: Option<String>,
    encoding: Option<String>,
    trees: bool,
    end_to_end: bool,
    side: Option<String>,
    paired: Option<String>,
    roles: Option<Vec<String>>,
    merge_modifiers: bool,
    errors: bool,
    word_links: bool,
    one_based: bool,
    partial_gold: bool,
    against: Option<Given>,
    samples: NonZeroUsize,
    seed: u64,
}

/// The scores as JSON.
#[pyfunction]
pub fn evaluate(py: Python<'_>, gold: Given, system: Given, options: Evaluating) -> PyResult<String> {
    let mut it = Evaluation::default();
    (it.format, it.limits) = (parse(options.format.as_deref())?, limits(options.encoding.as_deref())?);
    (it.trees, it.end_to_end, it.side) = (options.trees, options.end_to_end, parse(options.side.as_deref())?);
    let whose =
        |name: String| InvalidOption::choose("paired", &name, &[("system", Pairing::System), ("gold", Pairing::Gold)]);
    it.paired = options.paired.map(whose).transpose().map_err(exception)?;
    it.roles = options.roles.as_deref().map(parse_all).transpose()?;
    (it.merge_modifiers, it.errors) = (options.merge_modifiers, options.errors);
    (it.word_links, it.one_based, it.partial_gold) = (options.word_links, options.one_based, options.partial_gold);
    (it.against, it.samples, it.seed) = (options.against.map(Into::into), options.samples, options.seed);
    it.monitor = birole_cli::monitor();
    Ok(py.detach(|| it.run(&gold.into(), &system.into())).map_err(exception)?.json.to_string())
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Learning {
    model: Option<PathBuf>,
    warm_start: Option<PathBuf>,
    distil: Option<PathBuf>,
    student_encoder: Option<PathBuf>,
    judge: Option<PathBuf>,
    errors: Vec<PathBuf>,
    format: Option<String>,
    encoding: Option<String>,
    frames: Option<PathBuf>,
    bitext: Vec<PathBuf>,
    raw: Vec<PathBuf>,
    epochs: Option<NonZeroUsize>,
    encoder_epochs: Option<usize>,
    starts: Option<NonZeroUsize>,
    encoder: Option<PathBuf>,
    precision: String,
}

/// Trains, and gives the report as JSON.
#[pyfunction]
pub fn train(py: Python<'_>, corpora: Vec<PathBuf>, output: PathBuf, options: Learning) -> PyResult<String> {
    let mut it = Training::default();
    (it.model, it.warm_start, it.encoder) = (options.model, options.warm_start, options.encoder);
    (it.format, it.intake) = (parse(options.format.as_deref())?, limits(options.encoding.as_deref())?);
    (it.distil, it.student_encoder) = (options.distil, options.student_encoder);
    (it.judge, it.errors) = (options.judge, options.errors);
    (it.frames, it.bitext, it.raw) = (options.frames, options.bitext, options.raw);
    (it.epochs, it.starts) =
        (options.epochs.map_or(it.epochs, Into::into), options.starts.map_or(it.starts, Into::into));
    it.encoder_epochs = options.encoder_epochs.unwrap_or(it.encoder_epochs);
    it.precision = InvalidOption::choose("precision", &options.precision, &Precision::NAMED).map_err(exception)?;
    it.monitor = birole_cli::monitor();
    let report = crate::engine::interruptibly(py, move || it.run_with_report(&corpora, &output))?.map_err(exception)?;
    let warning = report.advice();
    Ok(json!({"held_out": report.held_out, "before": report.before, "after": report.after, "warning": warning})
        .to_string())
}
