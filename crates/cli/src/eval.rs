//! `birole eval`: scores an output against gold data, and decides from the files whether roles or word links are meant.

mod against;
mod comparable;
mod error_report;
mod input;
mod role_report;
mod roles;
mod trees;
mod word_links;

use std::{
    io::{self, Write},
    num::NonZeroUsize,
    path::PathBuf,
};

use anyhow::{Result, ensure};
use birole_formats::{InputFormat, Intake};
use birole_record::Role;

use self::input::Corpus;
use crate::terminal::{harmless, say};

/// Score an output against gold data.
///
/// Roles are scored as CoNLL-2005's srl-eval.pl scores them, with predicate pairs and argument links where the gold
/// has them. The two files may be in different formats. Files whose extension names no format are read as word links
/// in Pharaoh form, and get precision, recall, F1 and the alignment error rate.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  birole eval gold.jsonl system.jsonl --end-to-end
  birole eval gold.props system.props --against baseline.props")]
pub struct Args {
    /// The right answers: .jsonl, .props, .gold_conll, or word links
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
    #[arg(skip)]
    intake: Intake,
}

#[derive(Debug, Default, PartialEq, clap::Args)]
#[group(conflicts_with = "WordLinkArgs")]
struct RoleArgs {
    /// Score an output made from raw text: compare characters, and count a false predicate's arguments as wrong
    #[arg(long)]
    end_to_end: bool,
    /// Score one side only; a file with one side is taken to hold that one
    #[arg(long, value_enum)]
    side: Option<SideName>,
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

#[derive(Debug, Default, PartialEq, clap::Args)]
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
enum SideName {
    Source,
    Target,
}

/// The sides' names, in the order of [`SideName`] and of a record's sides.
const SIDES: [&str; 2] = ["source", "target"];

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Whose {
    /// The system's pairs, as in the paper
    System,
    /// The gold's pairs, which are the same for every output
    Gold,
}

/// The same figures for people and for programs.
struct Report {
    text: String,
    json: serde_json::Value,
}

/// Prints the scores.
pub fn run(mut args: Args, intake: Intake) -> Result<()> {
    args.intake = intake;
    let gold = input::format(&args.gold, args.from)?
        .map(|format| Corpus::read(&args.gold, format, args.intake))
        .transpose()?;
    let report = match gold {
        Some(gold) if args.trees => {
            let format = input::format(&args.system, args.from)?.unwrap_or(InputFormat::Jsonl);
            trees::evaluate(&gold, &Corpus::read(&args.system, format, args.intake)?)?
        }
        Some(gold) if !means_word_links(&args, &gold)? => roles::evaluate(&args, gold)?,
        gold => {
            ensure!(
                args.roles == RoleArgs::default() && !args.trees,
                "{} holds word links by its name, and the options given are for roles or trees; \
                 drop them, or name the format with --from",
                input::name(&args.gold)
            );
            word_links::evaluate(&args, gold)?
        }
    };
    let mut out = io::stdout().lock();
    if args.json {
        writeln!(out, "{}", harmless(&report.json.to_string()))?;
    } else {
        out.write_all(harmless(&report.text).as_bytes())?;
    }
    Ok(out.flush()?)
}

/// Whether gold records are to score word links: by a flag, or as the only thing that both files can hold.
fn means_word_links(args: &Args, gold: &Corpus) -> Result<bool> {
    let has_links = gold.records().any(|record| record.word_links.is_some());
    let system_is_pharaoh = args.system.as_os_str() != "-" && input::format(&args.system, args.from)?.is_none();
    let implied = args.roles == RoleArgs::default() && has_links && (system_is_pharaoh || !gold.has_frames());
    Ok(implied || args.links != WordLinkArgs::default())
}

/// Tells of something that makes the scores doubtful. They are still printed if this cannot be.
fn warn(message: std::fmt::Arguments) {
    say(format_args!("warning: {message}"));
}
