//! `birole align`: word links alone.

use birole_formats::OutputFormat;

use crate::{
    flags,
    job::{Job, LongRun},
    output,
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
    model: flags::Model,
    #[command(flatten)]
    long_run: LongRun,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut options = args.input.options(args.model);
    (options.mix.aligner, options.symmetry) = (args.word_links.aligner, args.word_links.symmetry);
    let job = Job {
        title: "Aligning",
        records: args.input.read(!args.raw)?,
        inputs: args.input.paths().collect(),
        options,
        settings: format!("{:?}", args.input.read_options(!args.raw)),
        output: &args.output,
        format: args.output.format([OutputFormat::Pharaoh; 2])?,
        long_run: &args.long_run,
    };
    job.run(|labeller, records, advance| labeller.align_all(records, advance), |_| true)
}
