//! `birole train` and `birole tune`.

use std::path::PathBuf;

use birole::{Aligner, Inference, InputFormat, ReadLimits, Training, TrainingWarning, Tuning};

use crate::{
    flags::{self, count},
    terminal::say,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  birole train corrected.jsonl --model base -o my-model
  birole train ontonotes.gold_conll -o my-model

A stopped run goes on from its last checkpoint when the same command is given again.")]
pub struct TrainArgs {
    /// Labelled files (records, CoNLL-2005 or .gold_conll), or a folder of corpora (see docs/training.md)
    #[arg(required = true)]
    corpora: Vec<PathBuf>,
    /// Fine-tune this model, which a few hundred sentences are enough for: `base`, `small`, or a folder that `train` wrote
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["warm_start", "distil", "judge", "errors", "bitext", "raw", "encoder_epochs", "starts"])]
    model: Option<PathBuf>,
    /// Train the whole chain, but start from this model's span view and adapters
    #[arg(long, value_name = "MODEL")]
    warm_start: Option<PathBuf>,
    /// Train a small model that holds its own encoder, with this one as its teacher; --warm-start may name a small one
    #[arg(long, value_name = "MODEL", conflicts_with = "epochs")]
    distil: Option<PathBuf>,
    /// Train only this model's judge of translations, on the corpora's pairs and on marked errors
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["warm_start", "distil", "encoder_epochs", "starts"])]
    judge: Option<PathBuf>,
    /// Translations with the errors that people have marked in them, for the judge to learn; may be repeated
    #[arg(long, value_name = "FILE")]
    errors: Vec<PathBuf>,
    /// The folder of the encoder that the small model starts from, in place of the model hub's copy
    #[arg(long, value_name = "DIR", requires = "distil")]
    student_encoder: Option<PathBuf>,
    /// The files' format: jsonl, props or gold_conll [default: by the extension]
    #[arg(long, value_name = "FORMAT")]
    from: Option<InputFormat>,
    /// PropBank frame files, as a folder or a .tar.gz [default: those among the corpora, else the built-in ones]
    #[arg(long, value_name = "PATH")]
    frames: Option<PathBuf>,
    /// Translations without labels, as TMX, TSV, `|||` lines, or records with word links to learn; may be repeated
    #[arg(long, value_name = "FILE")]
    bitext: Vec<PathBuf>,
    /// Sentences or pairs without labels, for the best ensemble of views to label and teach from; may be repeated
    #[arg(long, value_name = "FILE")]
    raw: Vec<PathBuf>,
    /// The folder for the model and its checkpoints
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// How many times the labeller goes over the corpora
    #[arg(long, value_name = "N", default_value_t = Training::default().epochs, value_parser = count(10_000))]
    epochs: usize,
    /// How many times it does so while the encoder is tuned with it, in place of two thirds of --epochs; 0 tunes nothing
    #[arg(long, value_name = "N", default_value_t = Training::default().encoder_epochs)]
    encoder_epochs: usize,
    /// How many random starts Powell's method makes
    #[arg(long, value_name = "N", default_value_t = Training::default().starts, value_parser = count(10_000))]
    starts: usize,
    #[command(flatten)]
    encoder: flags::Encoder,
}

pub fn train(args: TrainArgs, limits: ReadLimits) -> anyhow::Result<()> {
    let mut training = Training::default();
    (training.encoder, training.epochs, training.starts) = (args.encoder.encoder, args.epochs, args.starts);
    (training.format, training.frames) = (args.from, args.frames);
    (training.bitext, training.encoder_epochs) = (args.bitext, args.encoder_epochs);
    (training.precision, training.intake) = (args.encoder.precision, limits);
    (training.model, training.warm_start, training.raw) = (args.model, args.warm_start, args.raw);
    (training.distil, training.student_encoder) = (args.distil, args.student_encoder);
    (training.judge, training.errors) = (args.judge, args.errors);
    training.monitor = crate::monitor();
    let report = training.run_with_report(&args.corpora, &args.output)?;
    say(format_args!("Wrote the model to {}", args.output.display()));
    if training.judge.is_none() && report.warning != Some(TrainingWarning::Unmeasured) {
        let start = match (&training.distil, training.model.is_some() || training.warm_start.is_some()) {
            (Some(_), _) => " (the teacher)",
            (None, true) => "",
            (None, false) => " (the built-in model)",
        };
        let (sentences, before, after) = (report.held_out, report.before, report.after);
        say(format_args!("F1 on {sentences} held-out sentences: {before:.1} before{start}, {after:.1} after"));
    }
    report.advice().into_iter().for_each(|advice| say(format_args!("\nWARNING: {advice}")));
    Ok(())
}

#[derive(clap::Args)]
#[command(after_help = "Example:
  birole tune held-out.jsonl --model my-model -o my-model

A stopped run goes on from its last checkpoint when the same command is given again.")]
pub struct TuneArgs {
    /// Labelled pairs or sentences that the model was not trained on: records, CoNLL-2005 or .gold_conll
    gold: PathBuf,
    /// The labelled translations, if they have a file of their own
    target: Option<PathBuf>,
    /// The files' format: jsonl, props or gold_conll [default: by the extension]
    #[arg(long, value_name = "FORMAT")]
    from: Option<InputFormat>,
    /// The folder for the tuned model and its checkpoints; it may be that of --model
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Tune only this: separate, joint-hard or joint [default: all three, or for single sentences separate]
    #[arg(long)]
    inference: Option<Inference>,
    #[command(flatten)]
    switches: flags::Switches,
    #[command(flatten)]
    views: flags::Views,
    /// The aligner to tune for
    #[arg(long, default_value = "encoder", value_parser = flags::choice(Aligner::NAMED))]
    aligner: Aligner,
    /// How many random starts Powell's method makes
    #[arg(long, value_name = "N", default_value_t = Tuning::default().starts, value_parser = count(10_000))]
    starts: usize,
    #[command(flatten)]
    model: flags::Model,
}

pub fn tune(args: TuneArgs, limits: ReadLimits) -> anyhow::Result<()> {
    let mut tuning = Tuning::default();
    (tuning.model, tuning.encoder) = (args.model.model, args.model.encoder.encoder);
    (tuning.format, tuning.mix) = (args.from, args.views.ensemble(args.aligner)?);
    (tuning.inference, tuning.constraints, tuning.starts) = (args.inference, args.switches.into(), args.starts);
    (tuning.precision, tuning.intake) = (args.model.encoder.precision, limits);
    tuning.monitor = crate::monitor();
    tuning.run(&args.gold, args.target.as_deref(), &args.output)?;
    say(format_args!("Wrote the tuned model to {}", args.output.display()));
    Ok(())
}
