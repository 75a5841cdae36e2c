//! What the commands that run the model share: the flags of a long run, and the way from their files to the stream.

use std::{fs::File, path::PathBuf, str::FromStr};

use anyhow::{Context, Result, bail};
use birole::{Job, Labeller, Options, OutputFormat, Record};

use crate::{
    flags::wrong_usage,
    output,
    partial::{self, Identity},
    source::Source,
    stream::{Sink, Stream},
    terminal::say,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Long runs")]
pub struct LongRun {
    /// Go on with the run that was writing -o FILE when it was killed or the disk filled up
    #[arg(long, requires = "output")]
    resume: bool,
    /// Do only the Ith of N equal parts of the input, counted from 1; the parts' outputs, end to end, are the whole
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Stop at the first record that cannot be done
    #[arg(long)]
    strict: bool,
}

impl LongRun {
    /// For a run that is done whole and at once.
    pub fn whole(strict: bool) -> Self {
        Self { resume: false, shard: None, strict }
    }
}

#[derive(Clone, Copy, Debug)]
struct Shard {
    nth: u32,
    of: u32,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(nth, of)| nth.parse().ok().zip(of.parse().ok()));
        let shard = numbers.filter(|&(nth, of)| (1..=of).contains(&nth)).map(|(nth, of)| Self { nth, of });
        shard.ok_or("give I/N with I from 1 to N, as in 1/4")
    }
}

/// One run of the model over an input.
pub struct Run<'a> {
    /// What the progress bar calls it.
    pub title: &'static str,
    pub source: Source,
    pub options: Options,
    /// Whatever else decides the output, spelt out.
    pub settings: String,
    pub output: &'a output::Args,
    pub format: OutputFormat,
    pub long_run: &'a LongRun,
}

impl Run<'_> {
    /// Does `job` on all records, and writes those that it `keeps`.
    pub fn run(self, job: Job, keeps: impl FnMut(&Record) -> bool) -> Result<()> {
        self.run_into(job, true, |_| keeps)
    }

    /// Does `job` on all records, and hands them to a sink. Only one that `writes_records` can be resumed.
    pub fn run_into<S: Sink>(self, job: Job, writes_records: bool, sink: impl FnOnce(Labeller) -> S) -> Result<()> {
        let &LongRun { resume, shard, strict } = self.long_run;
        let (total, inputs) = (self.source.total(), self.source.files());
        let wanted = match (shard, total) {
            (Some(Shard { nth, of }), Some(total)) => {
                let edge = |nth: u32| (total as u128 * u128::from(nth) / u128::from(of)) as usize;
                edge(nth - 1)..edge(nth)
            }
            (Some(_), None) => bail!(wrong_usage(
                "--shard must count the records first; give it files of records, not a pipe or documents"
            )),
            (None, _) => 0..usize::MAX,
        };
        let are_files = inputs.iter().all(|path| path.is_file());
        let resumable =
            writes_records && self.output.path().is_some() && are_files && self.format != OutputFormat::Brat;
        if resume && !resumable {
            bail!(wrong_usage(
                "--resume must read the input again and add to one file; give it files, and -o FILE in a format other than brat"
            ));
        }
        let labeller = Labeller::new(self.options.clone())?;
        // Freeing its many small parts would only delay the exit.
        std::mem::forget(labeller.clone());
        let identity = resumable.then(|| self.identity(&inputs, &labeller)).transpose()?;
        let output = self.output.open(&inputs, self.format, identity, resume)?;
        if output.tally().records > 0 {
            say(format_args!("Going on after record {}", output.tally().records));
        }
        let stream = Stream { title: self.title, wanted, total, are_files, batch: labeller.batch_size(), strict };
        let sink = sink(labeller.clone());
        stream.run(
            self.source.entries(|| Ok(labeller.clone()))?,
            move |records, advance| labeller.run(job, records, advance),
            sink,
            output,
        )
    }

    fn identity(&self, inputs: &[PathBuf], labeller: &Labeller) -> Result<Identity> {
        let mut input = crc32fast::Hasher::new();
        for path in inputs {
            let read = File::open(path).and_then(|file| partial::add_to(&mut input, file));
            read.with_context(|| format!("cannot read {}", path.display()))?;
            input.update(b"\0");
        }
        // Paths are left out of the checksum, since files may have moved. The model's own checksum covers its encoder.
        let mut options = self.options.clone();
        (options.model, options.encoder, options.dump_lp) = (None, None, None);
        let output = (self.format, self.output.side(), self.long_run.shard);
        let settings = format!("{:?}", (env!("CARGO_PKG_VERSION"), self.title, options, output, &self.settings));
        let settings = crc32fast::hash(settings.as_bytes());
        Ok(Identity { input: input.finalize(), model: labeller.model_checksum()?, settings })
    }
}
