//! `birole convert`: changes a file's format, and joins labels that lack text to their treebank.

use std::path::{Path, PathBuf};

use anyhow::bail;
use birole_formats::{InputFormat, OutputFormat, ReadOptions, lacks_text};

use crate::{flags::wrong_usage, output};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  birole convert labelled.gold_conll -o labelled.jsonl
  birole convert corpus/pud/train.standoff zh_pud.conllu en_pud.conllu -o train.jsonl
  birole convert skeletons/*.gold_skel sources/*.conllu -o train.jsonl")]
pub struct Args {
    /// One file; or a source and its target; or .standoff or .gold_skel files and the CoNLL-U that has their words
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The input's format, as for `label` [default: by the extension, else lines]
    #[arg(long, value_name = "FORMAT")]
    from: Option<InputFormat>,
    /// Spaces part the text's tokens
    #[arg(long)]
    tokenized: bool,
    #[command(flatten)]
    output: output::Args,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let paths = || args.files.iter().map(PathBuf::as_path);
    let (labels, texts): (Vec<&Path>, Vec<&Path>) = paths().partition(|path| lacks_text(path));
    let options = ReadOptions { format: args.from, tokenized: args.tokenized, ..ReadOptions::default() };
    let entries = match (&labels[..], &texts[..]) {
        ([first, ..], []) => bail!("{} has no words; name the treebank's .conllu files after it", first.display()),
        ([_, ..], _) => birole_formats::read_joined(&labels, &texts)?,
        ([], [source]) => birole_formats::read(source, None, &options)?,
        ([], [source, target]) => birole_formats::read(source, Some(target), &options)?,
        ([], _) => wrong_usage("give one file, or a source and its target".into()),
    };
    let format = args.output.format([OutputFormat::Jsonl, OutputFormat::Table])?;
    let mut output = args.output.open(paths(), format, None, false)?;
    for entry in entries {
        output.write(&entry?.record)?;
    }
    output.finish()
}
