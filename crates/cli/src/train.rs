//! `birole train` and `birole tune`.

use std::path::PathBuf;

use birole::{Inference, Training, Tuning};
use clap::builder::RangedU64ValueParser;

use crate::flags;

fn count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=10_000)
}

#[derive(clap::Args)]
#[command(after_help = "A stopped run goes on from its last checkpoint when the same command is given again.")]
pub struct TrainArgs {
    /// A folder with PropBank's frame files and a subfolder for each corpus (see docs/training.md)
    corpora: PathBuf,
    /// The folder for the model and its checkpoints
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// How many times the labeller goes over the monolingual corpora
    #[arg(long, value_name = "N", default_value_t = Training::default().epochs, value_parser = count())]
    epochs: usize,
    /// How many random starts Powell's method makes
    #[arg(long, value_name = "N", default_value_t = Training::default().starts, value_parser = count())]
    starts: usize,
    #[command(flatten)]
    encoder: flags::Encoder,
}

pub fn train(args: TrainArgs) -> anyhow::Result<()> {
    let mut training = Training::default();
    (training.encoder, training.epochs, training.starts) = (args.encoder.encoder, args.epochs, args.starts);
    training.run(&args.corpora, &args.output)?;
    eprintln!("Wrote the model to {}", args.output.display());
    Ok(())
}

#[derive(clap::Args)]
#[command(after_help = "A stopped run goes on from its last checkpoint when the same command is given again.")]
pub struct TuneArgs {
    /// Records of labelled pairs that the model was not trained on
    gold: PathBuf,
    /// The folder for the tuned model and its checkpoints; it may be that of --model
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Tune only this: separate, joint-hard or joint [default: all three]
    #[arg(long)]
    inference: Option<Inference>,
    #[command(flatten)]
    switches: flags::Switches,
    /// Use the candidates in GOLD's frames, such as those of the held-out.jsonl that `train` writes
    #[arg(long)]
    candidates: bool,
    /// How many random starts Powell's method makes
    #[arg(long, value_name = "N", default_value_t = Tuning::default().starts, value_parser = count())]
    starts: usize,
    #[command(flatten)]
    model: flags::Model,
}

pub fn tune(args: TuneArgs) -> anyhow::Result<()> {
    let mut tuning = Tuning::default();
    (tuning.model, tuning.encoder) = (args.model.model, args.model.encoder.encoder);
    tuning.inferences.retain(|&inference| args.inference.is_none_or(|only| only == inference));
    (tuning.constraints, tuning.candidates, tuning.starts) = (args.switches.into(), args.candidates, args.starts);
    tuning.run(&args.gold, &args.output)?;
    eprintln!("Wrote the tuned model to {}", args.output.display());
    Ok(())
}
