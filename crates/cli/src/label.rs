//! `birole label`: the main job.

use std::{collections::BTreeSet, path::PathBuf};

use birole::{Inference, Predicates, View, unmeasured_languages};
use birole_formats::{OutputFormat, Which};

use crate::{
    flags::{self, choice},
    job::{Job, LongRun},
    output,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  birole label news.zh news.en -o news.jsonl
  echo '法院驳回了上诉。 ||| The court rejected the appeal.' | birole label -
  birole label zh.conllu en.conllu --views maxent,winnow --aligner statistical")]
pub struct Args {
    #[command(flatten)]
    input: flags::Input,
    /// Spaces part the text's tokens
    #[arg(long)]
    tokenized: bool,
    #[command(flatten)]
    output: output::Args,
    /// Label exactly the predicates that the input gives
    #[arg(long, conflicts_with = "predicates")]
    keep_predicates: bool,
    /// Which predicates to find: `all` adds English nouns, adjectives and auxiliaries
    #[arg(long, default_value = "verbs", value_parser = choice([("verbs", Predicates::Verbs), ("all", Predicates::All)]))]
    predicates: Predicates,
    /// separate: each side alone; joint-hard: every argument needs a link; joint: one without a link pays a penalty
    #[arg(long, default_value_t)]
    inference: Inference,
    #[command(flatten)]
    switches: flags::Switches,
    #[command(flatten)]
    rules: flags::RuleSwitches,
    #[command(flatten)]
    views: flags::Views,
    /// The source's trees, in place of the parser's: bracketed, Berkeley or BLLIP k-best, or CoNLL-U; may be repeated
    #[arg(long, value_name = "FILE")]
    source_trees: Vec<PathBuf>,
    /// The same for the target
    #[arg(long, value_name = "FILE")]
    target_trees: Vec<PathBuf>,
    /// Parse each side that has no tree, and write its best trees into the record
    #[arg(long)]
    keep_trees: bool,
    #[command(flatten)]
    word_links: flags::WordLinks,
    /// Word links in Pharaoh or GIZA++ A3 form, in place of the aligner's; they need known tokens
    #[arg(long, value_name = "FILE", conflicts_with = "aligner")]
    links: Option<PathBuf>,
    /// Leave out arguments that are less likely than this, which trades recall for precision
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = probability)]
    min_score: f32,
    /// Give each frame all the candidates that the decoder chose from
    #[arg(long)]
    candidates: bool,
    /// Write each joint program into DIR, in lp_solve's format, with the decoder's optimum and time in a comment
    #[arg(long, value_name = "DIR", conflicts_with = "resume")]
    dump_lp: Option<PathBuf>,
    #[command(flatten)]
    model: flags::Model,
    #[command(flatten)]
    long_run: LongRun,
}

fn probability(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).ok_or("give a number from 0 to 1")
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut options = args.input.options(args.model);
    (options.keep_predicates, options.predicates) = (args.keep_predicates, args.predicates);
    (options.mix, options.symmetry) = (args.views.mix(args.word_links.aligner), args.word_links.symmetry);
    options.parse = [args.source_trees.is_empty(), args.target_trees.is_empty()];
    options.rules = Some(args.rules.apply(options.mix.rules()));
    (options.inference, options.constraints) = (args.inference, args.switches.into());
    (options.candidates, options.keep_trees) = (args.candidates, args.keep_trees);
    (options.min_score, options.dump_lp) = (args.min_score, args.dump_lp);
    if options.dump_lp.is_some() && options.inference == Inference::Separate {
        flags::wrong_usage("separate inference has no joint program for --dump-lp to write".into());
    }

    if options.parse != [true; 2] && options.mix.views.is_disjoint(&[View::MaxEnt, View::Winnow].into()) {
        eprintln!("The span view takes only tokens from your trees; add --views span,maxent,winnow to label on them");
    }

    let mut records = args.input.read(args.tokenized)?;
    for (which, paths) in [(Which::Source, &args.source_trees), (Which::Target, &args.target_trees)] {
        records = paths.iter().try_fold(records, |records, path| records.with_trees(which, path))?;
    }
    records = args.links.iter().try_fold(records, |records, path| records.with_links(path))?;
    let companions = args.source_trees.iter().chain(&args.target_trees).chain(&args.links).map(PathBuf::as_path);
    let job = Job {
        title: "Labelling",
        records,
        inputs: args.input.paths().chain(companions).collect(),
        options,
        settings: format!("{:?}", args.input.read_options(args.tokenized)),
        output: &args.output,
        format: args.output.format([OutputFormat::Jsonl, OutputFormat::Table])?,
        long_run: &args.long_run,
    };
    let mut noticed = BTreeSet::new();
    job.run(
        |labeller, records, advance| labeller.label_all(records, advance),
        |record| {
            for lang in unmeasured_languages(record).filter(|lang| noticed.insert(lang.clone())) {
                eprintln!("Note: accuracy in {lang:?} is unmeasured, since the model learnt from Chinese and English");
            }
            true
        },
    )
}
