//! `birole label`: the main job.

use birole::{Inference, Labeller, Predicates};
use birole_formats::{OutputFormat, Which};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::{flags, output, stream};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  birole label news.zh news.en -o news.jsonl
  echo '法院驳回了上诉。 ||| The court rejected the appeal.' | birole label -")]
pub struct Args {
    #[command(flatten)]
    input: flags::Input,
    /// Spaces part the text's tokens
    #[arg(long)]
    tokenized: bool,
    #[command(flatten)]
    output: output::Args,
    /// Write only this side as props [default: a pair is two sentences, the source first]
    #[arg(long, value_parser = PossibleValuesParser::new(["source", "target"])
        .map(|side| if side == "source" { Which::Source } else { Which::Target }))]
    side: Option<Which>,
    /// Label exactly the predicates that the input gives
    #[arg(long, conflicts_with = "predicates")]
    keep_predicates: bool,
    /// Which predicates to find: `all` adds English nouns, adjectives and auxiliaries
    #[arg(long, default_value = "verbs", value_parser = PossibleValuesParser::new(["verbs", "all"])
        .map(|kind| if kind == "all" { Predicates::All } else { Predicates::Verbs }))]
    predicates: Predicates,
    /// separate: each side alone; joint-hard: every argument needs a link; joint: one without a link pays a penalty
    #[arg(long, default_value_t)]
    inference: Inference,
    #[command(flatten)]
    switches: flags::Switches,
    /// Give each frame all the candidates that the decoder chose from
    #[arg(long)]
    candidates: bool,
    #[command(flatten)]
    model: flags::Model,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let records = args.input.read(args.tokenized)?;
    let output = args.output.open(args.input.paths(), [OutputFormat::Jsonl, OutputFormat::Table], args.side)?;
    let mut options = args.input.options(args.model);
    (options.keep_predicates, options.predicates) = (args.keep_predicates, args.predicates);
    (options.inference, options.constraints) = (args.inference, args.switches.into());
    options.candidates = args.candidates;
    let labeller = Labeller::new(options)?;
    stream::run("Labelling", records, |records| labeller.label_all(records), output)
}
