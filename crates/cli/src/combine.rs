//! `birole combine`: one output from those of several systems.

use std::path::PathBuf;

use anyhow::bail;
use birole::{Combiner, Entry, Input, InputFormat, Merge, OutputFormat, ReadLimits};

use crate::{
    flags::{RuleSwitches, wrong_usage},
    limits::Faults,
    output,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  birole combine ours.jsonl allennlp.json theirs.props -o all.jsonl
  birole combine hanlp.json ltp.json ours.jsonl --merge zhuang --threshold 0.3

A system without scores casts sure votes, for its arguments and against all others. A predicate is kept if at least
half of the systems have it. A tied argument is left out; a threshold a little lower keeps it.")]
pub struct Args {
    /// Each system's output for the same sentences: records, props, .gold_conll, AllenNLP, HanLP or LTP; `-` is
    /// standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// The format of all inputs, or of each with commas between: jsonl, props, gold_conll, allennlp, hanlp or ltp
    /// [default: by the extension, else JSON; kinds of JSON are told by their keys]
    #[arg(long, value_name = "FORMAT", value_delimiter = ',')]
    from: Vec<InputFormat>,
    #[command(flatten)]
    output: output::Args,
    /// koomen: average whole distributions, with phantoms; mean: the same without; zhuang: average each system's best roles; zhuang-sparse: the same, over
    /// only the systems that propose them
    #[arg(long, default_value_t)]
    merge: Merge,
    /// What an argument must gain to be chosen [default: 0 for koomen, else 0.5]
    #[arg(long, value_name = "T", allow_negative_numbers = true, value_parser = finite)]
    threshold: Option<f64>,
    #[command(flatten)]
    rules: RuleSwitches,
    /// Apply the constraints even to frames on which all systems agree
    #[arg(long)]
    constrain_agreed: bool,
    /// Stop at the first record that cannot be combined
    #[arg(long)]
    strict: bool,
    /// A folder that `train` wrote, for its frame files and role frequencies [default: the built-in model]
    #[arg(long, value_name = "DIR")]
    model: Option<PathBuf>,
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("give a number, such as 0.3")
}

pub fn run(args: Args, limits: ReadLimits) -> anyhow::Result<()> {
    let rules = args.rules.apply(args.merge.rules())?;
    let (formats, files) = (args.from.len(), args.inputs.len());
    if formats > 1 && formats != files {
        bail!(wrong_usage(format!(
            "--from names {formats} formats for {files} files; name one for all, or one for each"
        )));
    }
    if args.inputs.iter().filter(|path| path.as_os_str() == "-").count() > 1 {
        bail!(wrong_usage("standard input can be only one of the inputs"));
    }
    let inputs = args.inputs.iter().enumerate();
    let inputs = Vec::from_iter(
        inputs.map(|(at, path)| (Input::File(path.clone()), args.from.get(at).or(args.from.first()).copied())),
    );

    let mut combiner = Combiner::new(args.merge, args.model.as_deref())?;
    (combiner.rules, combiner.constrain_agreed) = (rules, args.constrain_agreed);
    combiner.threshold = args.threshold.unwrap_or(combiner.threshold);
    let combined = combiner.combine_inputs(&inputs, limits)?;

    let format = args.output.format([OutputFormat::Jsonl, OutputFormat::Table])?;
    let mut output = args.output.open(&args.inputs, format, None, false)?;
    let mut faults = Faults::new(args.strict);
    for entry in combined {
        let Entry { record, place } = entry?;
        faults.note(&place, &record)?;
        output.write(&record)?;
        output.flush()?;
    }
    output.finish()
}
