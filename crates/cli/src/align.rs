//! `birole align`: word links alone.

use birole::{Job, OutputFormat, ReadLimits};

use crate::{
    flags, output,
    run::{LongRun, Run},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  birole align tokenized.zh-en > links.txt
  birole align --raw news.zh news.en -o links.jsonl")]
pub struct Args {
    #[command(flatten)]
    input: flags::Input,
    /// The text is not tokenised; write jsonl to see the tokens that the links count
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    output: output::Args,
    #[command(flatten)]
    word_links: flags::WordLinks,
    #[command(flatten)]
    basics: flags::Basics,
    #[command(flatten)]
    long_run: LongRun,
}

pub fn run(args: Args, limits: ReadLimits) -> anyhow::Result<()> {
    let mut options = args.basics.options(limits)?;
    (options.mix.aligner, options.symmetry) = (args.word_links.aligner, args.word_links.symmetry);
    let reading = args.basics.reading.options(!args.raw, limits)?;
    let run = Run {
        title: "Aligning",
        source: args.input.read(&reading)?,
        options,
        settings: format!("{reading:?}"),
        output: &args.output,
        format: args.output.format([OutputFormat::Pharaoh; 2])?,
        long_run: &args.long_run,
    };
    run.run(Job::Align, |_| true)
}
