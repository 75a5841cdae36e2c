//! `birole project`: one side's given labels, carried over to its translation.

use std::path::PathBuf;

use birole::{Job, OutputFormat, ReadLimits, Records};

use crate::{
    flags, output,
    run::{LongRun, Run},
    source::Source,
    terminal::say,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  birole project english.gold_conll chinese.txt -o both.jsonl
  birole project english.jsonl chinese.conllu --side target -o chinese.conllup")]
pub struct Args {
    /// Sentences with their labels, in any format that holds roles; or pairs whose source has them
    labelled: PathBuf,
    /// The translations, one for each sentence of LABELLED
    target: Option<PathBuf>,
    /// Spaces part the text's tokens
    #[arg(long)]
    tokenized: bool,
    #[command(flatten)]
    output: output::Args,
    /// Word links in Pharaoh or GIZA++ A3 form, in place of the aligner's; they need known tokens
    #[arg(long, value_name = "FILE")]
    links: Option<PathBuf>,
    #[command(flatten)]
    basics: flags::Basics,
    #[command(flatten)]
    long_run: LongRun,
}

pub fn run(args: Args, limits: ReadLimits) -> anyhow::Result<()> {
    let reading = args.basics.reading.options(args.tokenized, limits)?;
    let files = Vec::from_iter([&args.labelled].into_iter().chain(&args.target).cloned());
    let source = Source::read(&files, &reading)?.with(args.links.as_slice(), Records::with_links)?;
    let run = Run {
        title: "Projecting",
        source,
        options: args.basics.options(limits)?,
        settings: format!("{reading:?}"),
        output: &args.output,
        format: args.output.format([OutputFormat::Jsonl, OutputFormat::Table])?,
        long_run: &args.long_run,
    };
    let mut has_labels = false;
    run.run(Job::Project, |record| {
        has_labels |= !record.source.frames.is_empty();
        true
    })?;
    if !has_labels {
        say(format_args!(
            "Note: {} has no labels to carry over; name the labelled file first",
            args.labelled.display()
        ));
    }
    Ok(())
}
