//! `birole align`: word links alone.

use birole::Labeller;
use birole_formats::OutputFormat;

use crate::{flags, output, stream};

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
    model: flags::Model,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let records = args.input.read(!args.raw)?;
    let output = args.output.open(args.input.paths(), [OutputFormat::Pharaoh; 2], None)?;
    let labeller = Labeller::new(args.input.options(args.model))?;
    stream::run("Aligning", records, |records| labeller.align_all(records), output)
}
