//! The `birole` command: it parses arguments, calls the library and prints.

mod align;
mod combine;
mod convert;
mod eval;
mod flags;
mod job;
mod label;
mod output;
mod partial;
mod stream;
mod train;

use std::{
    io::{self, Write},
    num::NonZeroUsize,
    process::ExitCode,
};

use clap::{Parser, Subcommand};

/// The system's allocator hands large matrices back to the kernel, and pays for each page again in the next batch.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Finds who did what to whom (PropBank semantic roles) in a sentence and its translation at once, and links the two.
#[derive(Parser)]
#[command(
    name = "birole",
    version,
    after_help = "Exit status: 0 done; 1 failed, or some records carry an error; 2 wrong usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    /// Find predicates and their arguments, and link those of a sentence and its translation
    Label(label::Args),
    /// Combine several systems' outputs for the same sentences
    Combine(combine::Args),
    /// Link the words of sentences and their translations
    Align(align::Args),
    Eval(eval::Args),
    /// Change a file's format, or join labels that have no text to their treebank
    Convert(convert::Args),
    /// Train a model on labelled corpora
    Train(train::TrainArgs),
    /// Tune a model's decoder on labelled pairs or sentences
    Tune(train::TuneArgs),
    /// Print the licences and credits of the built-in model and data
    Licence,
}

fn run(cli: Cli) -> anyhow::Result<()> {
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global()?;
    }
    match cli.command {
        Command::Label(args) => label::run(args),
        Command::Combine(args) => combine::run(args),
        Command::Align(args) => align::run(args),
        Command::Eval(args) => eval::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Train(args) => train::train(args),
        Command::Tune(args) => train::tune(args),
        Command::Licence => Ok(io::stdout().write_all(include_bytes!("../../../NOTICE.md"))?),
    }
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader of our output has all that it wants.
        Err(error)
            if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("birole: {error:#}");
            ExitCode::FAILURE
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_flags_are_consistent() {
        super::Cli::command().debug_assert();
    }
}
