//! `birole check`: does the translation keep who did what to whom?

use birole::{Job, OutputFormat, ReadLimits};

use crate::{
    flags, output,
    run::{LongRun, Run},
    terminal::say,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  birole check news.zh news.en -o report.html
  birole check crawl.tsv --threshold 0.5 --format lines > kept.txt
  echo '法院驳回了上诉。 ||| The court did not reject the appeal.' | birole check -")]
pub struct Args {
    #[command(flatten)]
    input: flags::Input,
    /// Spaces part the text's tokens
    #[arg(long)]
    tokenized: bool,
    #[command(flatten)]
    output: output::Args,
    /// Write only the pairs that score at least this
    #[arg(long, visible_alias = "min-score", value_name = "SCORE", value_parser = flags::probability)]
    threshold: Option<f32>,
    #[command(flatten)]
    basics: flags::Basics,
    #[command(flatten)]
    long_run: LongRun,
}

pub fn run(args: Args, limits: ReadLimits) -> anyhow::Result<()> {
    let reading = args.basics.reading.options(args.tokenized, limits)?;
    let run = Run {
        title: "Checking",
        records: args.input.read(&reading)?,
        inputs: args.input.paths().collect(),
        options: args.basics.options(limits)?,
        settings: format!("{reading:?} {:?}", args.threshold),
        output: &args.output,
        format: args.output.format([OutputFormat::Jsonl, OutputFormat::Table])?,
        long_run: &args.long_run,
    };
    let (mut kept, mut all) = (0_u64, 0_u64);
    let outcome = run.run(Job::Check, |record| {
        let keeps = args.threshold.is_none_or(|least| record.check.as_ref().is_some_and(|it| it.score >= least));
        (kept, all) = (kept + u64::from(keeps), all + 1);
        keeps
    });
    if args.threshold.is_some() && all > 0 {
        say(format_args!("Kept {kept} of {all} pairs"));
    }
    outcome
}
