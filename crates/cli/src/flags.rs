//! The flags that several commands share.

use std::path::{Path, PathBuf};

use birole::{Aligner, Constraints, LinkModel, Merge, Mix, Options, Precision, Rule, Rules, Symmetry, View};
use birole_formats::{InputFormat, ReadOptions, Records, Which};
use clap::{
    CommandFactory,
    builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser},
    error::ErrorKind,
};

#[derive(clap::Args)]
pub struct Input {
    /// A file of pairs or of single sentences, or the first of two files; `-` is standard input
    source: PathBuf,
    /// The translations, one for each line or sentence of SOURCE
    target: Option<PathBuf>,
    /// The input's format: lines, tsv, tmx, jsonl, conllu, props, gold_conll, allennlp, hanlp or ltp [default: by the extension, else lines]
    #[arg(long, value_name = "FORMAT")]
    from: Option<InputFormat>,
    /// The source's language and the target's, such as zh,en [default: from the record, else the script]
    #[arg(long, value_name = "LANGS", value_parser = languages)]
    langs: Option<Languages>,
    /// The most characters in one side of a record
    #[arg(long, value_name = "N", default_value_t = Options::default().max_chars)]
    max_chars: usize,
}

#[derive(Clone)]
struct Languages(Vec<String>);

fn languages(text: &str) -> Result<Languages, &'static str> {
    let tags: Vec<String> = text.split(',').map(|tag| tag.trim().into()).collect();
    let is_code = |tag: &String| {
        tag.split(['-', '_'])
            .next()
            .is_some_and(|code| code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic()))
    };
    (tags.len() <= 2 && tags.iter().all(is_code))
        .then_some(Languages(tags))
        .ok_or("give one or two two-letter codes, as in zh,en")
}

impl Input {
    pub fn read(&self, tokenized: bool) -> Result<Records, birole_formats::Error> {
        birole_formats::read(&self.source, self.target.as_deref(), &self.read_options(tokenized))
    }

    pub fn read_options(&self, tokenized: bool) -> ReadOptions {
        ReadOptions { format: self.from, tokenized, langs: self.langs() }
    }

    fn langs(&self) -> Vec<String> {
        self.langs.clone().map(|langs| langs.0).unwrap_or_default()
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.source).chain(&self.target).map(PathBuf::as_path)
    }

    /// The library's options for this input and model.
    pub fn options(&self, model: Model) -> Options {
        let mut options = Options::default();
        (options.model, options.encoder) = (model.model, model.encoder.encoder);
        (options.langs, options.precision) = (self.langs(), model.encoder.precision);
        options.max_chars = self.max_chars;
        options
    }
}

#[derive(clap::Args)]
pub struct Encoder {
    /// A folder with FacebookAI/xlm-roberta-base [default: the model hub's cache, filled on first use]
    #[arg(long, value_name = "DIR")]
    pub encoder: Option<PathBuf>,
    /// The numbers that the encoder multiplies in: f32 is slower, and hardly more accurate
    #[arg(long, default_value = "int8", value_parser = choice([("int8", Precision::Int8), ("f32", Precision::F32)]))]
    pub precision: Precision,
}

#[derive(clap::Args)]
pub struct Model {
    /// A folder that `train` or `tune` wrote [default: the built-in model]
    #[arg(long, value_name = "DIR")]
    pub model: Option<PathBuf>,
    #[command(flatten)]
    pub encoder: Encoder,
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
    /// The `usual` rules as the user has switched them. A rule that is switched both ways ends the program.
    pub fn apply(&self, usual: Rules) -> Rules {
        if let Some(rule) = self.with.iter().find(|rule| self.without.contains(rule)) {
            wrong_usage(format!("{rule} is given to both --with and --without; keep one"));
        }
        let switches = self.with.iter().map(|&rule| (rule, true)).chain(self.without.iter().map(|&rule| (rule, false)));
        switches.fold(usual, |rules, (rule, on)| rules.switched(rule, on))
    }
}

/// Ends the program as clap would.
pub fn wrong_usage(message: String) -> ! {
    crate::Cli::command().error(ErrorKind::ArgumentConflict, message).exit()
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
    #[arg(value_parser = choice([("span", View::Span), ("maxent", View::MaxEnt), ("winnow", View::Winnow), ("projection", View::Projection)]))]
    views: Vec<View>,
    /// How many trees each tree view sees
    #[arg(long, value_name = "K", default_value_t = Mix::default().trees, value_parser = count(50))]
    trees: usize,
    /// How the views' outputs are merged: mean, or as in the papers koomen, zhuang or zhuang-sparse
    #[arg(long, default_value_t = Mix::default().merge)]
    merge: Merge,
    /// What scores argument links: the paper's four features, or more [default: paper for zhuang's merges, else extended]
    #[arg(long, value_parser = choice([("extended", LinkModel::Extended), ("paper", LinkModel::Paper)]))]
    link_model: Option<LinkModel>,
}

impl Views {
    pub fn mix(self, aligner: Aligner) -> Mix {
        if self.views.iter().all(|&view| view == View::Projection) {
            wrong_usage("projection needs another view to project from, as in --views span,projection".into());
        }
        let mut mix = Mix::default();
        mix.link_model = self.link_model.unwrap_or(LinkModel::usual_for(self.merge));
        (mix.views, mix.trees, mix.merge, mix.aligner) =
            (self.views.into_iter().collect(), self.trees, self.merge, aligner);
        mix
    }
}

pub const SIDES: [(&str, Which); 2] = [("source", Which::Source), ("target", Which::Target)];
pub const ALIGNERS: [(&str, Aligner); 2] = [("encoder", Aligner::Encoder), ("statistical", Aligner::Statistical)];

#[derive(clap::Args)]
pub struct WordLinks {
    /// What links words: the encoder's vectors, or IBM 1 and an HMM learnt from the input
    #[arg(long, default_value = "encoder", value_parser = choice(ALIGNERS))]
    pub aligner: Aligner,
    /// How the statistical aligner's two directions are joined: intersect or grow-diag-final-and
    #[arg(long, default_value = "grow-diag-final-and")]
    pub symmetry: Symmetry,
}
