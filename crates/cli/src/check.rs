//! `birole check`: does the translation keep who did what to whom?

use birole_formats::{Intake, OutputFormat};

use crate::{
    flags,
    job::{Job, LongRun},
    output,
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

pub fn run(args: Args, intake: Intake) -> anyhow::Result<()> {
    let reading = args.basics.reading.options(args.tokenized, intake)?;
    let job = Job {
        title: "Checking",
        records: args.input.read(&reading)?,
        inputs: args.input.paths().collect(),
        options: args.basics.options(intake)?,
        settings: format!("{reading:?} {:?}", args.threshold),
        output: &args.output,
        format: args.output.format([OutputFormat::Jsonl, OutputFormat::Table])?,
        long_run: &args.long_run,
    };
    let (mut kept, mut all) = (0_u64, 0_u64);
    let outcome = job.run(
        |labeller, records, advance| labeller.check_all(records, advance),
        |record| {
            let keeps = args.threshold.is_none_or(|least| record.check.as_ref().is_some_and(|it| it.score >= least));
            (kept, all) = (kept + u64::from(keeps), all + 1);
            keeps
        },
    );
    if args.threshold.is_some() && all > 0 {
        say(format_args!("Kept {kept} of {all} pairs"));
    }
    outcome
}
