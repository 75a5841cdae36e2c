//! `birole eval`: scores an output against gold data.

use std::{
    io::{self, Write},
    num::NonZeroUsize,
    path::PathBuf,
};

use birole::{Evaluation, Input, InputFormat, Pairing, ReadLimits, Role, Which};

use crate::{
    flags::{SIDES, choice},
    monitor,
    terminal::{harmless, with_flags},
};

/// Score an output against gold data.
///
/// Roles are scored as CoNLL-2005's srl-eval.pl scores them, with predicate pairs and argument links where the gold
/// has them. The two files may be in different formats. Files whose extension names no format are read as word links
/// in Pharaoh form, and get precision, recall, F1 and the alignment error rate. Gold with the field `errors` or `critical`
/// scores the output of `check`.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  birole eval gold.jsonl system.jsonl --end-to-end
  birole eval gold.props system.props --against baseline.props")]
pub struct Args {
    /// The right answers: .jsonl, .props, .gold_conll, word links, or marked errors
    gold: PathBuf,
    /// The output to score, with the same sentences in the same order; `-` is standard input
    system: PathBuf,
    /// The format of files whose extension names none: jsonl, props, gold_conll or conllu
    #[arg(long, value_name = "FORMAT")]
    from: Option<InputFormat>,
    /// Print one JSON object, with `precision`, `recall` and `f1` in percent and the rest beneath
    #[arg(long)]
    json: bool,
    /// Score the best trees instead: labelled brackets, attachments, and how many gold arguments survive pruning
    #[arg(long, conflicts_with_all = ["RoleArgs", "WordLinkArgs", "against"])]
    trees: bool,
    #[command(flatten, next_help_heading = "Roles")]
    roles: RoleArgs,
    #[command(flatten, next_help_heading = "Word links")]
    links: WordLinkArgs,
    #[command(flatten, next_help_heading = "Significance")]
    bootstrap: BootstrapArgs,
}

#[derive(Debug, clap::Args)]
#[group(conflicts_with = "WordLinkArgs")]
struct RoleArgs {
    /// Score an output made from raw text: compare characters, and count a false predicate's arguments as wrong
    #[arg(long)]
    end_to_end: bool,
    /// Score one side only; a file with one side is taken to hold that one
    #[arg(long, value_parser = choice(SIDES))]
    side: Option<Which>,
    /// Score only the predicates that are in a pair, as Zhuang and Zong do
    #[arg(long, value_enum, value_name = "WHOSE", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "system")]
    paired: Option<Whose>,
    /// Score only these roles, such as ARG0,ARG1,ARGM-TMP; ARGM stands for all modifiers
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    roles: Option<Vec<Role>>,
    /// Count every ARGM-x as one role
    #[arg(long)]
    merge_modifiers: bool,
    /// Add where the F1 goes: kinds of mistake, confused roles, examples, the candidates' best F1, and calibration
    #[arg(long)]
    errors: bool,
}

#[derive(Debug, clap::Args)]
struct WordLinkArgs {
    /// Score the word links of records, and not their roles
    #[arg(long)]
    word_links: bool,
    /// The gold's Pharaoh links count from 1
    #[arg(long)]
    one_based: bool,
    /// The gold covers only some words: count a link only if both its tokens are in some gold link
    #[arg(long)]
    partial_gold: bool,
}

#[derive(Debug, clap::Args)]
struct BootstrapArgs {
    /// A second output: test SYSTEM's lead over it in F1, by a paired bootstrap over the records
    #[arg(long, value_name = "OTHER")]
    against: Option<PathBuf>,
    /// How many test sets the bootstrap draws
    #[arg(long, value_name = "N", default_value = "10000", requires = "against")]
    samples: NonZeroUsize,
    /// The seed of its draws
    #[arg(long, value_name = "N", default_value_t = 1, requires = "against")]
    seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Whose {
    /// The system's pairs, as in the paper
    System,
    /// The gold's pairs, which are the same for every output
    Gold,
}

/// Prints the scores.
pub fn run(
    Args { gold, system, from, json, trees, roles, links, bootstrap }: Args,
    limits: ReadLimits,
) -> anyhow::Result<()> {
    let mut it = Evaluation::default();
    (it.format, it.limits, it.trees, it.monitor) = (from, limits, trees, monitor());
    (it.end_to_end, it.side, it.roles) = (roles.end_to_end, roles.side, roles.roles);
    it.paired = roles.paired.map(|whose| if whose == Whose::Gold { Pairing::Gold } else { Pairing::System });
    (it.merge_modifiers, it.errors) = (roles.merge_modifiers, roles.errors);
    (it.word_links, it.one_based, it.partial_gold) = (links.word_links, links.one_based, links.partial_gold);
    (it.against, it.samples, it.seed) = (bootstrap.against.map(Input::File), bootstrap.samples, bootstrap.seed);
    let report = it.run(&Input::File(gold), &Input::File(system))?;
    let text = if json { format!("{}\n", report.json) } else { with_flags(&report.text) };
    let mut out = io::stdout().lock();
    out.write_all(harmless(&text).as_bytes())?;
    Ok(out.flush()?)
}
