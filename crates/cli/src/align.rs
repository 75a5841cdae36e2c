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
    word_links: flags::WordLinks,
    #[command(flatten)]
    model: flags::Model,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let records = args.input.read(!args.raw)?;
    let output = args.output.open(args.input.paths(), [OutputFormat::Pharaoh; 2], None)?;
    let mut options = args.input.options(args.model);
    (options.mix.aligner, options.symmetry) = (args.word_links.aligner, args.word_links.symmetry);
    let labeller = Labeller::new(options)?;
    stream::run(
        "Aligning",
        records,
        args.word_links.aligner,
        |records, advance| labeller.align_all(records, advance),
        output,
    )
}
