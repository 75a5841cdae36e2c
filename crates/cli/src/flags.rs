//! The flags that several commands share.

use std::path::PathBuf;

use birole::{
    Aligner, Constraints, Ensemble, InputFormat, InvalidOption, LinkModel, Merge, Options, Precision, ReadLimits,
    ReadOptions, Rule, Rules, Symmetry, View, Which,
};
use clap::{
    CommandFactory,
    builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser},
    error::ErrorKind,
};

use crate::source::Source;

#[derive(clap::Args)]
pub struct Input {
    /// A file of pairs or of single sentences, or the first of two files; `-` is standard input
    source: PathBuf,
    /// The translations, one for each line or sentence of SOURCE
    target: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Reading {
    /// The input's format: lines, tsv, csv, xlsx, tmx, xliff, po, srt, vtt, jsonl, conllu, props, gold_conll, up,
    /// brat, allennlp, hanlp or ltp [default: by the extension, else lines]
    #[arg(long, value_name = "FORMAT")]
    from: Option<InputFormat>,
    /// The source's language and the target's, such as zh,en [default: from the record, else the script]
    #[arg(long, value_name = "LANGS", value_parser = languages)]
    langs: Option<Languages>,
    /// A table's source column and target column, by name or by number from 1 [default: by the header]
    #[arg(long, value_name = "SOURCE,TARGET", value_delimiter = ',')]
    columns: Vec<String>,
}

impl Reading {
    pub fn options(&self, tokenized: bool, limits: ReadLimits) -> Result<ReadOptions, clap::Error> {
        if self.columns.len() > 2 {
            return Err(wrong_usage("--columns takes the source's column and the target's, and no more"));
        }
        let columns = self.columns.iter().map(|name| name.trim().into()).collect();
        Ok(ReadOptions { format: self.from, tokenized, langs: self.langs(), columns, limits })
    }

    fn langs(&self) -> Vec<String> {
        self.langs.clone().map(|langs| langs.0).unwrap_or_default()
    }
}

#[derive(Clone)]
struct Languages(Vec<String>);

fn languages(text: &str) -> Result<Languages, String> {
    let mut options = Options::default();
    options.langs = text.split(',').map(|tag| tag.trim().into()).collect();
    options.validate().map_err(|error| error.problem).map(|()| Languages(options.langs))
}

impl Input {
    pub fn read(&self, options: &ReadOptions) -> anyhow::Result<Source> {
        Source::read(&Vec::from_iter([&self.source].into_iter().chain(&self.target).cloned()), options)
    }
}

#[derive(clap::Args)]
pub struct Encoder {
    /// A folder with FacebookAI/xlm-roberta-base [default: the model hub's cache, filled on first use]
    #[arg(long, value_name = "DIR")]
    pub encoder: Option<PathBuf>,
    /// The numbers that the encoder multiplies in: f32 is slower, and hardly more accurate
    #[arg(long, default_value = "int8", value_parser = choice(Precision::NAMED))]
    pub precision: Precision,
}

#[derive(clap::Args)]
pub struct Model {
    /// `base`; `small`, which is faster and needs no download; or a folder that `train` or `tune` wrote [default: base]
    #[arg(long, value_name = "MODEL")]
    pub model: Option<PathBuf>,
    #[command(flatten)]
    pub encoder: Encoder,
}

impl Model {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        (options.model, options.encoder) = (self.model.clone(), self.encoder.encoder.clone());
        (options.precision, options.monitor) = (self.encoder.precision, crate::monitor());
        options
    }
}

#[derive(clap::Args)]
pub struct Dictionary {
    /// A file of words, one a line, each of which is one token wherever raw text has it; may be repeated
    #[arg(long, value_name = "FILE")]
    dictionary: Vec<PathBuf>,
}

impl Dictionary {
    pub fn words(&self, limits: ReadLimits) -> Result<Vec<String>, birole::ReadError> {
        let files = self.dictionary.iter().map(|path| birole::read_dictionary(path, &limits));
        Ok(files.collect::<Result<Vec<_>, _>>()?.concat())
    }
}

/// What every command that runs the model on text is told.
#[derive(clap::Args)]
pub struct Basics {
    #[command(flatten)]
    pub reading: Reading,
    /// The most characters in one side of a record
    #[arg(long, value_name = "N", default_value_t = Options::default().max_chars)]
    max_chars: usize,
    #[command(flatten)]
    dictionary: Dictionary,
    #[command(flatten)]
    model: Model,
}

impl Basics {
    pub fn options(&self, limits: ReadLimits) -> Result<Options, birole::ReadError> {
        let mut options = self.model.options();
        (options.langs, options.max_chars) = (self.reading.langs(), self.max_chars);
        options.dictionary = self.dictionary.words(limits)?;
        Ok(options)
    }
}

pub fn probability(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).ok_or("give a number from 0 to 1")
}

#[derive(clap::Args)]
pub struct Switches {
    /// Drop constraint c2: let an argument have more than three links
    #[arg(long)]
    no_c2: bool,
    /// Drop constraint c3: let an argument go without a link at no cost
    #[arg(long)]
    no_c3: bool,
}

impl From<Switches> for Constraints {
    fn from(switches: Switches) -> Self {
        Self { link_limit: !switches.no_c2, complete_links: !switches.no_c3 }
    }
}

/// The switches for the constraints within a frame.
#[derive(clap::Args)]
pub struct RuleSwitches {
    /// Drop constraints, by number or name: 1 no-overlap, 2 no-duplicates, 3 one-verb, 4 split-verbs, 5 references,
    /// 6 continuations, 7 frame-file [koomen and mean have all seven; zhuang, and the span view alone, have 1 and 2]
    #[arg(long, value_name = "C", value_delimiter = ',')]
    without: Vec<Rule>,
    /// Add constraints, by number or name
    #[arg(long, value_name = "C", value_delimiter = ',')]
    with: Vec<Rule>,
}

impl RuleSwitches {
    /// The `usual` rules as the user has switched them.
    pub fn apply(&self, usual: Rules) -> Result<Rules, clap::Error> {
        usual.with_switches(&self.with, &self.without).map_err(|rule| wrong_usage(InvalidOption::contradicted(rule)))
    }
}

/// The error that clap would give.
pub fn wrong_usage(message: impl std::fmt::Display) -> clap::Error {
    crate::Cli::command().error(ErrorKind::ArgumentConflict, crate::terminal::with_flags(&message.to_string()))
}

/// A parser that takes each name for its value.
pub fn choice<T: Copy + Send + Sync + 'static, const N: usize>(
    named: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    let value = move |given: String| {
        named.iter().find(|(name, _)| *name == given).map(|&(_, value)| value).ok_or("no such choice")
    };
    PossibleValuesParser::new(named.map(|(name, _)| name)).try_map(value)
}

/// A parser for counts from 1 to `most`.
pub fn count(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

#[derive(clap::Args)]
pub struct Views {
    /// The labellers that propose arguments: span is neural, maxent and winnow read parse trees, and projection
    /// carries over what the others found in the translation
    #[arg(long, value_delimiter = ',', default_value = "span", value_name = "LIST")]
    #[arg(value_parser = choice(View::NAMED))]
    views: Vec<View>,
    /// How many trees each tree view sees
    #[arg(long, value_name = "K", default_value_t = Ensemble::default().trees, value_parser = count(50))]
    trees: usize,
    /// How the views' outputs are merged: mean, or as in the papers koomen, zhuang or zhuang-sparse
    #[arg(long, default_value_t = Ensemble::default().merge)]
    merge: Merge,
    /// What scores argument links: the paper's four features, or more [default: paper for zhuang's merges, else extended]
    #[arg(long, value_parser = choice(LinkModel::NAMED))]
    link_model: Option<LinkModel>,
}

impl Views {
    pub fn ensemble(self, aligner: Aligner) -> Result<Ensemble, clap::Error> {
        let mut ensemble = Ensemble::default();
        ensemble.link_model = self.link_model.unwrap_or(LinkModel::usual_for(self.merge));
        (ensemble.views, ensemble.trees, ensemble.merge, ensemble.aligner) =
            (self.views.into_iter().collect(), self.trees, self.merge, aligner);
        ensemble.validate().map_err(wrong_usage).map(|()| ensemble)
    }
}

pub const SIDES: [(&str, Which); 2] = [("source", Which::Source), ("target", Which::Target)];

#[derive(clap::Args)]
pub struct WordLinks {
    /// What links words: the encoder's vectors, or IBM 1 and an HMM learnt from the input
    #[arg(long, default_value = "encoder", value_parser = choice(Aligner::NAMED))]
    pub aligner: Aligner,
    /// How the statistical aligner's two directions are joined: intersect or grow-diag-final-and
    #[arg(long, default_value = "grow-diag-final-and")]
    pub symmetry: Symmetry,
}
