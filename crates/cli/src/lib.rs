//! The `birole` command: it parses arguments, calls the library and prints. The Python package has it too.
#![deny(clippy::print_stderr, clippy::print_stdout, reason = "they panic on a closed stream")]

mod align;
mod allocator;
mod answers;
mod check;
mod choices;
mod combine;
mod convert;
mod eval;
mod flags;
mod label;
mod limits;
mod monitor;
mod output;
mod partial;
mod project;
mod run;
mod serve;
mod source;
mod stream;
mod terminal;
mod train;

use std::{
    ffi::OsString,
    io::{self, Write},
    num::NonZeroUsize,
};

use clap::{CommandFactory, Parser, Subcommand};
pub use monitor::monitor;

/// Finds who did what to whom (PropBank semantic roles) in a sentence and its translation at once, and links the two.
#[derive(Parser)]
#[command(
    name = "birole",
    bin_name = "birole",
    version,
    after_help = "Examples:
  birole label news.zh news.en -o news.jsonl
  birole check report.zh.docx report.en.docx --documents -o report.html
  birole events articles/ --documents --count agent_head,lemma
  birole serve
  birole project english.gold_conll chinese.txt -o both.jsonl

Exit status: 0 done; 1 failed, some records carry an error, or `check --fail-on` found something; 2 wrong usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    limits: limits::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Find predicates and their arguments, and link those of a sentence and its translation
    Label(label::Args),
    /// Score a translation, and say which words and roles are wrong
    Check(check::Args),
    /// Tabulate who did what to whom: a row for each event, from raw or labelled text
    Events(answers::EventsArgs),
    /// Tabulate how each Chinese predicate is translated, and how its roles map
    Lexicon(answers::LexiconArgs),
    /// Serve an HTTP API and a page to try sentences on, or to correct a corpus
    Serve(serve::Args),
    /// Carry one side's given labels over to its translation
    Project(project::Args),
    /// Combine several systems' outputs for the same sentences
    Combine(combine::Args),
    /// Link the words of sentences and their translations
    Align(align::Args),
    Eval(eval::Args),
    /// Change a file's format, cut and align documents, or join labels that have no text to their treebank
    Convert(convert::Args),
    /// Train a model on labelled corpora
    Train(train::TrainArgs),
    /// Tune a model's decoder on labelled pairs or sentences
    Tune(train::TuneArgs),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Examples:
  birole completions bash > ~/.local/share/bash-completion/completions/birole
  birole completions fish > ~/.config/fish/completions/birole.fish")]
    Completions {
        shell: clap_complete::Shell,
    },
    /// Print the licences and credits of the built-in model and data
    Licence,
}

fn run(cli: Cli) -> anyhow::Result<()> {
    if !matches!(cli.command, Command::Train(_) | Command::Tune(_)) {
        allocator::return_memory_soon();
    }
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global()?;
    }
    let limits = cli.limits.into();
    match cli.command {
        Command::Label(args) => label::run(args, limits),
        Command::Check(args) => check::run(args, limits),
        Command::Events(args) => answers::events(args, limits),
        Command::Lexicon(args) => answers::lexicon(args, limits),
        Command::Serve(args) => serve::run(args, limits),
        Command::Project(args) => project::run(args, limits),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "birole", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
        Command::Combine(args) => combine::run(args, limits),
        Command::Align(args) => align::run(args, limits),
        Command::Eval(args) => eval::run(args, limits),
        Command::Convert(args) => convert::run(args, limits),
        Command::Train(args) => train::train(args, limits),
        Command::Tune(args) => train::tune(args, limits),
        Command::Licence => Ok(io::stdout().write_all(include_bytes!("../../../NOTICE.md"))?),
    }
}

/// Runs the command, whose own name comes first among `args`, and gives its exit status.
pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    match Cli::try_parse_from(args).map_err(Into::into).and_then(run) {
        Ok(()) => 0,
        // A closed pipe, as after `| head`, is no failure.
        Err(error)
            if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            0
        }
        Err(error) => match error.downcast::<clap::Error>() {
            Ok(usage) => {
                usage.print().ok();
                if usage.use_stderr() { 2 } else { 0 }
            }
            Err(error) => {
                terminal::say(format_args!("birole: {error:#}"));
                1
            }
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_are_consistent() {
        Cli::command().debug_assert();
    }
}
