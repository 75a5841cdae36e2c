//! `birole convert`: changes a file's format, cuts and aligns documents, and joins labels that lack text to their treebank.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::bail;
use birole::{Entry, InputFormat, Labeller, OutputFormat, ReadLimits, lacks_text, losses};

use crate::{
    flags,
    limits::Faults,
    output,
    source::{Source, Texts},
    terminal::say,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  birole convert labelled.gold_conll -o labelled.jsonl
  birole convert news.jsonl -o news.csv
  birole convert book.zh book.en --documents -o memory.tmx
  birole convert corpus/pud/train.standoff zh_pud.conllu en_pud.conllu -o train.jsonl
  birole convert skeletons/*.gold_skel sources/*.conllu -o train.jsonl

.standoff, .gold_skel and .conllup files are given with the CoNLL-U files that have their words.")]
pub struct Args {
    #[command(flatten)]
    input: Texts,
    #[command(flatten)]
    reading: flags::Reading,
    /// Spaces part the text's tokens
    #[arg(long)]
    tokenized: bool,
    #[command(flatten)]
    dictionary: flags::Dictionary,
    #[command(flatten)]
    model: flags::Model,
    #[command(flatten)]
    output: output::Args,
    /// Stop at the first record that cannot be read
    #[arg(long)]
    strict: bool,
}

pub fn run(args: Args, limits: ReadLimits) -> anyhow::Result<()> {
    let paths = || args.input.files.iter().map(PathBuf::as_path);
    let (labels, texts): (Vec<&Path>, Vec<&Path>) = paths().partition(|path| lacks_text(path));
    let options = args.reading.options(args.tokenized, limits)?;
    let mut labelling = args.model.options();
    labelling.langs = options.langs.iter().filter(|_| args.input.are_documents()).cloned().collect();
    labelling.dictionary = args.dictionary.words(limits)?;
    // Universal Propositions can be read without their treebank too.
    let is_up = |path: &&Path| InputFormat::from_path(path).is_ok_and(|format| format == InputFormat::Up);
    let source = match (&labels[..], &texts[..]) {
        _ if args.input.are_documents() => args.input.open(&options)?,
        ([_, ..], [_, ..]) => {
            Source::Records(Box::new(birole::read_joined(&labels, &texts, &limits)?), args.input.files.clone())
        }
        ([first, ..], _) if !labels.iter().all(is_up) => {
            bail!("{} has no words; name the treebank's .conllu files after it", first.display())
        }
        _ => args.input.open(&options)?,
    };
    let format = args.output.format([OutputFormat::Jsonl, OutputFormat::Table])?;
    let mut output = args.output.open(&source.files(), format, None, false)?;
    let (mut faults, mut lost, mut tokenizer) = (Faults::new(args.strict), BTreeMap::<_, u64>::new(), None);
    for entry in source.entries(|| Ok(tokenizer.insert(Labeller::new(labelling.clone())?).clone()))? {
        let Entry { mut record, place } = entry?;
        if format.lacks_tokens(&record) {
            let loaded = tokenizer.take().map_or_else(|| Labeller::new(labelling.clone()), Ok)?;
            tokenizer.insert(loaded).tokenize(&mut record);
        }
        faults.note(&place, &record)?;
        losses(&record, format).into_iter().for_each(|part| *lost.entry(part).or_default() += 1);
        output.write(&record)?;
    }
    if !lost.is_empty() {
        let parts = Vec::from_iter(lost.iter().map(|(part, records)| format!("{part} ({records})")));
        say(format_args!(
            "Note: this format cannot hold these, so they are lost (from how many records): {}",
            parts.join(", ")
        ));
    }
    output.finish()
}
