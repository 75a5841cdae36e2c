//! `birole label`: the main job.

use std::{collections::BTreeSet, path::PathBuf};

use birole::{Job, OutputFormat, ReadLimits, Records, View, Which, unmeasured_languages};

use crate::{
    choices::Choices,
    flags, output,
    run::{LongRun, Run},
    source::Texts,
    terminal::say,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  birole label news.zh news.en -o news.jsonl
  birole label articles/ --documents -o articles.jsonl
  echo '法院驳回了上诉。 ||| The court rejected the appeal.' | birole label -
  birole label zh.conllu en.conllu --views maxent,winnow --aligner statistical")]
pub struct Args {
    #[command(flatten)]
    input: Texts,
    #[command(flatten)]
    output: output::Args,
    /// The source's trees, in place of the parser's: bracketed, Berkeley or BLLIP k-best, or CoNLL-U; may be repeated
    #[arg(long, value_name = "FILE")]
    source_trees: Vec<PathBuf>,
    /// The same for the target
    #[arg(long, value_name = "FILE")]
    target_trees: Vec<PathBuf>,
    /// Word links in Pharaoh or GIZA++ A3 form, in place of the aligner's; they need known tokens
    #[arg(long, value_name = "FILE", conflicts_with = "aligner")]
    links: Option<PathBuf>,
    /// Write each joint program into DIR, in lp_solve's format, with the decoder's optimum and time in a comment
    #[arg(long, value_name = "DIR", conflicts_with = "resume")]
    dump_lp: Option<PathBuf>,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    long_run: LongRun,
}

pub fn run(args: Args, limits: ReadLimits) -> anyhow::Result<()> {
    let (mut options, reading) = args.choices.options(limits)?;
    options.dump_lp = args.dump_lp;
    options.parse = [args.source_trees.is_empty(), args.target_trees.is_empty()];
    options.validate().map_err(flags::wrong_usage)?;

    if options.parse != [true; 2] && options.mix.views.is_disjoint(&[View::MaxEnt, View::Winnow].into()) {
        say("The span view takes only tokens from your trees; add --views span,maxent,winnow to label on them");
    }

    let format = args.output.format([OutputFormat::Jsonl, OutputFormat::Table])?;
    // That format names each argument's head.
    options.keep_trees |= format == OutputFormat::Up && options.mix.views.contains(&View::Span);

    let source = (args.input.open(&reading)?)
        .with(&args.source_trees, |records, path| records.with_trees(Which::Source, path))?
        .with(&args.target_trees, |records, path| records.with_trees(Which::Target, path))?
        .with(args.links.as_slice(), Records::with_links)?;
    let mut lacks_predicates = options.keep_predicates;
    let run = Run {
        title: "Labelling",
        source,
        options,
        settings: args.input.settings(&reading),
        output: &args.output,
        format,
        long_run: &args.long_run,
    };
    let mut noticed = BTreeSet::new();
    run.run(Job::Label, |record| {
        for lang in unmeasured_languages(record).filter(|lang| noticed.insert(lang.clone())) {
            say(format_args!(
                "Note: accuracy in {lang:?} is unmeasured, since the model learnt from Chinese and English"
            ));
        }
        lacks_predicates &= record.sides().all(|side| side.frames.is_empty());
        true
    })?;
    if lacks_predicates {
        say("Note: the input marks no predicates; leave out --keep-predicates to have them found");
    }
    Ok(())
}
