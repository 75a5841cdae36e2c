//! Scores an output against gold data, and decides from the inputs whether roles, word links or checks are meant.

mod against;
mod checks;
mod comparable;
mod corpus;
mod error_report;
mod role_report;
mod roles;
mod trees;
mod word_links;

use birole_score::Bootstrap;

use self::corpus::{Corpus, Gold};
use crate::{Error, Input, InputFormat, InvalidOption, Monitor, Pairing, ReadLimits, Role, Which};

type Result<T, E = Error> = std::result::Result<T, E>;

/// Returns [`Error::Incomparable`] with this message.
macro_rules! bail {
    ($($message:tt)*) => { return Err(crate::Error::Incomparable(format!($($message)*))) };
}

/// The same, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            crate::evaluate::bail!($($message)*);
        }
    };
}
use {bail, ensure};

/// A bootstrap holds one number for each sample, and more would change no digit that is shown.
const MOST_SAMPLES: usize = 1_000_000;
/// The sides' names, in a record's order.
const SIDES: [&str; 2] = ["source", "target"];

/// How to score. The default scores roles as CoNLL-2005's `srl-eval.pl` does, with predicate pairs and argument links
/// where the gold has them. Start from it and set the fields that should differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// The format of files whose extension names none. Without it, those hold word links in Pharaoh form.
    pub format: Option<InputFormat>,
    /// The files' encoding and limits.
    pub limits: ReadLimits,
    /// Whether to score the best trees instead: brackets, attachments, and how many gold arguments survive pruning.
    pub trees: bool,
    /// For an output made from raw text: compare characters, and count a false predicate's arguments as wrong.
    pub end_to_end: bool,
    /// The one side to score. An input with one side is taken to hold that one.
    pub side: Option<Which>,
    /// Score only the predicates that are in a pair, as Zhuang and Zong do.
    pub paired: Option<Pairing>,
    /// The only roles to score; `ARGM` stands for all modifiers.
    pub roles: Option<Vec<Role>>,
    /// Whether every `ARGM-x` counts as one role.
    pub merge_modifiers: bool,
    /// Whether to add where the F1 goes: kinds of mistake, confused roles, the candidates' best F1, and calibration.
    pub errors: bool,
    /// Whether to score the word links of records, and not their roles.
    pub word_links: bool,
    /// Whether the gold's Pharaoh links count from 1.
    pub one_based: bool,
    /// For gold that covers only some words: count a link only if both its tokens are in some gold link.
    pub partial_gold: bool,
    /// A second output, to test the system's lead over by a paired bootstrap.
    pub against: Option<Input>,
    /// How many test sets the bootstrap draws, up to a million.
    pub samples: std::num::NonZeroUsize,
    /// The seed of its draws.
    pub seed: u64,
    /// What hears of anything that makes the scores doubtful.
    pub monitor: Monitor,
}

impl Default for Evaluation {
    fn default() -> Self {
        Self {
            format: None,
            limits: ReadLimits::default(),
            trees: false,
            end_to_end: false,
            side: None,
            paired: None,
            roles: None,
            merge_modifiers: false,
            errors: false,
            word_links: false,
            one_based: false,
            partial_gold: false,
            against: None,
            samples: const { std::num::NonZeroUsize::new(10_000).unwrap() },
            seed: 1,
            monitor: Monitor::default(),
        }
    }
}

/// The same figures for people and for programs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// As tables. One side's is that of `srl-eval.pl` to the byte.
    pub text: String,
    /// As one object, with `precision`, `recall` and `f1` in percent and the rest beneath.
    pub json: serde_json::Value,
}

/// One run of an [`Evaluation`].
struct Scoring<'a> {
    options: &'a Evaluation,
    gold: &'a Input,
    system: &'a Input,
}

impl Evaluation {
    /// Scores `system` against `gold`. They must have the same sentences in the same order, in any two formats.
    pub fn run(&self, gold: &Input, system: &Input) -> Result<Report> {
        if self.samples.get() > MOST_SAMPLES {
            return Err(InvalidOption::new("samples", format!("the limit is {MOST_SAMPLES}")).into());
        }
        let scoring = &Scoring { options: self, gold, system };
        match scoring.format(gold)?.map(|format| Gold::read(gold, format, self.limits)).transpose()? {
            Some(gold) if self.trees => trees::evaluate(&gold, scoring.records(system)?),
            Some(gold) if checks::is_marked(&gold) => checks::evaluate(scoring, &gold),
            Some(gold) if !scoring.means_word_links(&gold)? => roles::evaluate(scoring, &gold),
            gold => {
                ensure!(
                    !self.has_role_options() && !self.trees,
                    "{} holds word links by its name, and the options given are for roles or trees; \
                     drop them, or name the format with `format`",
                    scoring.gold.name()
                );
                word_links::evaluate(scoring, gold.as_ref())
            }
        }
    }

    fn has_role_options(&self) -> bool {
        let chooses = self.side.is_some() || self.paired.is_some() || self.roles.is_some();
        chooses || self.end_to_end || self.merge_modifiers || self.errors
    }

    fn bootstrap(&self) -> Bootstrap {
        Bootstrap { samples: self.samples, seed: self.seed }
    }
}

impl Scoring<'_> {
    /// The input's format, unless it holds word links in Pharaoh form.
    fn format(&self, input: &Input) -> Result<Option<InputFormat>> {
        Ok(input.named_format()?.or(self.options.format))
    }

    /// An input that must hold records.
    fn records(&self, input: &Input) -> Result<Corpus<'static>> {
        Corpus::open(input, self.format(input)?.unwrap_or(InputFormat::Jsonl), self.options.limits)
    }

    /// The system's output, and then any other.
    fn outputs(&self) -> impl Iterator<Item = &Input> {
        [self.system].into_iter().chain(&self.options.against)
    }

    /// Whether gold records are to score word links: by an option, or as the only thing that both inputs can hold.
    fn means_word_links(&self, gold: &Gold<'_>) -> Result<bool> {
        let Evaluation { word_links, one_based, partial_gold, .. } = *self.options;
        let has_links = gold.contents.has_word_links;
        let is_pharaoh =
            self.system.path().is_some_and(|path| path.as_os_str() != "-") && self.format(self.system)?.is_none();
        let implied = !self.options.has_role_options() && has_links && (is_pharaoh || !gold.contents.has_frames);
        Ok(implied || word_links || one_based || partial_gold)
    }

    /// Tells of something that makes the scores doubtful.
    fn warn(&self, message: String) {
        self.options.monitor.note(format!("warning: {message}"));
    }
}
