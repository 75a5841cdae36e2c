//! `birole serve`: the HTTP API and its pages.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use birole::{Job, Labeller, OutputFormat, ReadLimits, ReadOptions, Record, Side};
use birole_formats::{Destination, is_gzip};
use birole_review::Review;
use birole_server::Settings;

use crate::{
    choices::Choices,
    flags::{count, wrong_usage},
    limits::Faults,
    output::refuse_inputs,
    source::Source,
    terminal::say,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  birole serve --model small
  curl localhost:8765/label -d '{\"source\": \"法院驳回了上诉。\", \"target\": \"The court rejected the appeal.\"}'
  birole serve labelled.jsonl -o corrected.jsonl")]
pub struct Args {
    /// A corpus to correct on the page
    #[arg(requires = "output")]
    input: Option<PathBuf>,
    /// The .jsonl file that keeps the corrected records. If it is there, the work goes on
    #[arg(short, long, value_name = "FILE", requires = "input")]
    output: Option<PathBuf>,
    /// The port; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 8765)]
    port: u16,
    /// The address to listen on. Any but loopback needs a token
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address)]
    host: IpAddr,
    /// What requests must bring as `Authorization: Bearer TOKEN` [default: BIROLE_TOKEN, which other users cannot see]
    #[arg(long)]
    token: Option<String>,
    /// The most bytes in a request's body
    #[arg(long, value_name = "N", default_value_t = 4 << 20, value_parser = count(1 << 32))]
    max_body_bytes: usize,
    /// The most records that wait or are being done
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = count(1 << 32))]
    max_queue: usize,
    /// The most connections that are open at once
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = count(1 << 32))]
    max_connections: usize,
    /// How long a client may take to send its headers, to send its body, or to go on reading
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = count(86_400))]
    client_timeout: usize,
    /// For /check: terms and their agreed translations, as a CSV table or in TBX; may be repeated
    #[arg(long, value_name = "FILE")]
    glossary: Vec<PathBuf>,
    #[command(flatten)]
    choices: Choices,
}

fn address(text: &str) -> Result<IpAddr, &'static str> {
    if text == "localhost" {
        Ok(Ipv4Addr::LOCALHOST.into())
    } else {
        text.parse().map_err(|_| "give an IP address, such as 0.0.0.0")
    }
}

pub fn run(args: Args, limits: ReadLimits) -> Result<()> {
    let (mut options, reading) = args.choices.options(limits)?;
    options.validate().map_err(wrong_usage)?;
    for path in &args.glossary {
        options.glossary.extend(birole::read_glossary(path, &options.langs, &limits)?);
    }
    let token = args
        .token
        .or_else(|| std::env::var("BIROLE_TOKEN").ok())
        .map(|it| it.trim().to_string())
        .filter(|it| !it.is_empty());
    let settings = Settings {
        token,
        max_body_bytes: args.max_body_bytes,
        max_queue: args.max_queue,
        max_connections: args.max_connections,
        client_timeout: Duration::from_secs(args.client_timeout as u64),
        reading: ReadOptions { format: None, columns: Vec::new(), ..reading.clone() },
    };
    let address = SocketAddr::new(args.host, args.port);
    let listener = match birole_server::bind(address, &settings) {
        Err(error) if error.kind() == std::io::ErrorKind::InvalidInput => {
            bail!(wrong_usage(format!("{error}; set BIROLE_TOKEN, or give --token")))
        }
        bound => bound.with_context(|| format!("cannot listen on {address}; choose another --port or --host"))?,
    };
    let labeller = Labeller::new(options)?;
    let review = args
        .input
        .zip(args.output)
        .map(|(input, output)| open_review(input, &output, &reading, &labeller))
        .transpose()?;
    // Correcting needs no encoder, so only a server that is there to label loads it before its first request.
    if review.is_none() {
        labeller.run(Job::Check, &mut [Record::new("", Side::raw("1"), Some(Side::raw("1")))], |_| ())?;
    }
    let address = listener.local_addr()?;
    Ok(birole_server::serve(listener, labeller, review, settings, || {
        say(format_args!("Listening on http://{address}/"))
    })?)
}

fn open_review(input: PathBuf, output: &Path, reading: &ReadOptions, labeller: &Labeller) -> Result<Review> {
    if OutputFormat::from_path(output) != Some(OutputFormat::Jsonl) || is_gzip(output) {
        bail!(wrong_usage("corrections are kept as JSON Lines; give -o a .jsonl file"));
    }
    let inputs = [input];
    refuse_inputs(Some(output), &inputs)?;
    let Destination::File(path) =
        Destination::of(output).with_context(|| format!("cannot write {}", output.display()))?
    else {
        bail!("{} is no regular file, which corrections need", output.display());
    };
    let source = Source::read(&inputs, reading)?;
    let (job, mut faults, mut failure) = (source.labelling(), Faults::new(false), Ok(()));
    let entries = source
        .entries(|| Ok(labeller.clone()))?
        .map(|entry| entry.and_then(|it| faults.note(&it.place, &it.record).map(|()| it.record)));
    let records = labeller.pipe(job, entries.map_while(|entry| entry.map_err(|error| failure = Err(error)).ok()));
    let review = Review::open(records.map(|record| anyhow::Ok(record?)), &path);
    let review = failure.and(review)?;
    ensure!(review.total() > 0, "{} has no sentence to correct", inputs[0].display());
    say(format_args!("Correcting {} records into {}", review.total(), output.display()));
    Ok(review)
}
