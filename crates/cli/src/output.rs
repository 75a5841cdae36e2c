//! Where results go: to standard output or a file, in some format, perhaps compressed.

use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use birole::{InputFormat, OutputFormat, Record, Which, Writer};
use birole_formats::{BratText, Destination, brat_text_path, is_gzip};
use flate2::{Compression, write::GzEncoder};

use crate::{
    flags::{SIDES, choice, wrong_usage},
    partial::{self, Identity, Partial, Tally},
    terminal::{harmless, say, with_flags},
};

/// A run can be resumed after each so many records. In a `.gz` file they are compressed together.
const STRETCH: usize = 32;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Write to FILE instead of standard output; a name that ends in .gz is compressed
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// jsonl, table, html, csv, tmx, brat, conllu, props, gold_conll, up, allennlp, pharaoh, standoff or lines
    /// [default: by FILE's extension; else for `align` pharaoh, and otherwise a table on a terminal and jsonl elsewhere]
    #[arg(long)]
    format: Option<OutputFormat>,
    /// Write only this side, in a format of single sentences [default: a pair is two sentences, the source first]
    #[arg(long, value_parser = choice(SIDES))]
    side: Option<Which>,
}

enum Sink {
    /// Standard output, a device or a pipe.
    Stream(Box<dyn Write>),
    File(Partial),
}

pub struct Output {
    /// It holds what has not yet gone to the sink.
    writer: Writer<Vec<u8>>,
    sink: Sink,
    brat_text: Option<BratText>,
    gzip: bool,
    on_terminal: bool,
    name: String,
    tally: Tally,
    /// Whether an old output file must be compared with what this run writes, since no journal says which job wrote it.
    doubts_old: bool,
}

impl Args {
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != Path::new("-"))
    }

    /// `usual` is the format where nothing names one; `on_terminal` is that for a terminal.
    pub fn format(&self, [usual, on_terminal]: [OutputFormat; 2]) -> Result<OutputFormat> {
        let implied = match self.path() {
            None => io::stdout().is_terminal().then_some(on_terminal),
            Some(path) if self.format.is_none() && names_unwritten_format(path) => {
                bail!("{} names a format that is not written; use .jsonl, or choose one with --format", path.display())
            }
            Some(path) => OutputFormat::from_path(path),
        };
        let format = self.format.or(implied).unwrap_or(usual);
        if let (None, Some(path)) = (self.format.or(implied), self.path().filter(|path| path.extension().is_some())) {
            let usual = format!("{usual:?}").to_lowercase();
            say(format_args!(
                "Note: the extension of {} names no format, so it gets {usual}; choose one with --format",
                path.display()
            ));
        }
        if self.side.is_some()
            && !format.is_monolingual()
            && !matches!(format, OutputFormat::Lines | OutputFormat::Brat)
        {
            bail!(wrong_usage(
                "--side is for formats of single sentences; add --format props, conllu, gold_conll, up, allennlp, brat or lines"
            ));
        }
        Ok(format)
    }

    /// The columns that a table for people may take.
    pub fn width(&self) -> usize {
        terminal_size::terminal_size_of(io::stdout())
            .filter(|_| self.path().is_none())
            .map_or(100, |(width, _)| width.0.into())
    }

    pub fn side(&self) -> Option<Which> {
        self.side
    }

    /// A run with an `identity` can be resumed, and with `resume` is.
    pub fn open(
        &self,
        inputs: &[PathBuf],
        format: OutputFormat,
        identity: Option<Identity>,
        resume: bool,
    ) -> Result<Output> {
        let mut writer = Writer::new(Vec::new(), format).width(self.width());
        if let Some(side) = self.side {
            writer = writer.side(side);
        }
        let name = self.path().map_or("standard output".into(), |path| path.display().to_string());
        refuse_inputs(self.path(), inputs)?;
        let destination = self.path().map_or(Ok(Destination::Stream(Box::new(io::stdout()))), Destination::of);
        let opened = destination.map_err(Into::into).and_then(|destination| match destination {
            Destination::Stream(stream) => Ok((Sink::Stream(stream), Tally::default())),
            Destination::File(path) => {
                Partial::open(path, identity, resume).map(|(file, tally)| (Sink::File(file), tally))
            }
        });
        let (sink, tally) = opened.with_context(|| format!("cannot write {name}"))?;
        let brat_text = match (format, &sink, self.path()) {
            (OutputFormat::Brat, Sink::File(_), Some(path)) => {
                let is_input =
                    inputs.iter().any(|input| same_file::is_same_file(input, brat_text_path(path)).unwrap_or(false));
                Some(BratText::open(path, is_input).with_context(|| format!("cannot write {name}"))?)
            }
            (OutputFormat::Brat, ..) => {
                say("Note: these annotations lack their text; write them with -o FILE.ann, which makes FILE.txt too");
                None
            }
            _ => None,
        };
        let (gzip, doubts_old) = (self.path().is_some_and(is_gzip), resume && tally.records == 0);
        if tally.records == 0 {
            writer.begin()?;
        }
        let on_terminal = self.path().is_none() && io::stdout().is_terminal();
        Ok(Output { writer, sink, brat_text, gzip, on_terminal, name, tally, doubts_old })
    }
}

fn names_unwritten_format(path: &Path) -> bool {
    OutputFormat::from_path(path).is_none() && InputFormat::from_path(path).ok() != Some(InputFormat::Lines)
}

/// Refuses an output, named or redirected to, that is one of the inputs under any name.
pub fn refuse_inputs(output: Option<&Path>, inputs: &[PathBuf]) -> Result<()> {
    use same_file::Handle;
    let regular =
        |handle: io::Result<Handle>| handle.ok().filter(|it| it.as_file().metadata().is_ok_and(|it| it.is_file()));
    // Opening a named pipe would wait for its other end.
    let named = |path: &Path| path.is_file().then(|| regular(Handle::from_path(path))).flatten();
    let outputs: Vec<Handle> = match output {
        Some(path) => partial::sidecars(path).iter().map(PathBuf::as_path).chain([path]).filter_map(named).collect(),
        None => regular(Handle::stdout()).into_iter().collect(),
    };
    for input in inputs {
        let handle = if input == Path::new("-") { regular(Handle::stdin()) } else { named(input) };
        if handle.is_some_and(|handle| outputs.contains(&handle)) {
            bail!("{} is also an input; write to another file", output.unwrap_or(input).display());
        }
    }
    Ok(())
}

impl Output {
    /// The records that are written, counting those of the run that this one resumes.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    pub fn write(&mut self, record: &Record) -> Result<()> {
        let failed = record.error.as_deref().map(|error| {
            let mut record = record.clone();
            record.error = Some(with_flags(error));
            record
        });
        self.writer
            .write(failed.as_ref().unwrap_or(record))
            .and_then(|()| self.brat_text.iter_mut().try_for_each(|text| text.write(self.writer.brat_text())))
            .with_context(|| format!("cannot write record {} to {}", record.id, self.name))?;
        self.count(record)
    }

    /// Writes text that is made from the records, in place of them.
    pub fn write_text(&mut self, text: &str) {
        self.writer.get_mut().extend(text.bytes());
    }

    /// Counts a record as done, whether it was written or filtered out.
    pub fn count(&mut self, record: &Record) -> Result<()> {
        self.tally.records += 1;
        self.tally.failed += usize::from(record.error.is_some());
        if self.tally.records.is_multiple_of(STRETCH) { self.end_stretch(self.writer.is_resumable()) } else { Ok(()) }
    }

    /// Lets a reader of the output see all records so far, unless they wait to be compressed.
    pub fn flush(&mut self) -> Result<()> {
        if self.gzip { Ok(()) } else { self.send() }
    }

    fn send(&mut self) -> Result<()> {
        let mut bytes = std::mem::take(self.writer.get_mut());
        if self.on_terminal {
            bytes = harmless(&String::from_utf8_lossy(&bytes)).into();
        }
        if self.gzip {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
            encoder.write_all(&bytes)?;
            bytes = encoder.finish()?;
        }
        let sent = match &mut self.sink {
            Sink::Stream(stream) => stream.write_all(&bytes).and_then(|()| stream.flush()),
            Sink::File(file) => file.write(&bytes),
        };
        sent.with_context(|| match &self.sink {
            Sink::File(file) if file.is_kept() => {
                format!("cannot write {} (once you can, go on with --resume)", self.name)
            }
            _ => format!("cannot write {}", self.name),
        })
    }

    fn end_stretch(&mut self, resumable: bool) -> Result<()> {
        self.send()?;
        let Sink::File(file) = &mut self.sink else { return Ok(()) };
        ensure!(
            !std::mem::take(&mut self.doubts_old) || file.continues_old(),
            "{} was made from another input or model, or with other flags; leave out --resume to replace it",
            self.name
        );
        let noted = if resumable { file.checkpoint(self.tally) } else { Ok(()) };
        noted.with_context(|| format!("cannot write {}.resume", self.name))
    }

    /// Moves the file into its place, and fails if any record did.
    pub fn finish(mut self) -> Result<()> {
        self.writer.end()?;
        self.end_stretch(false)?;
        let Tally { records, failed } = self.tally;
        if let Sink::File(file) = self.sink {
            let worthless = failed > 0 && failed == records && file.replaces();
            ensure!(!worthless, "{failed} of {records} records could not be done, so {} is left as it was", self.name);
            self.brat_text
                .map_or(Ok(()), BratText::finish)
                .and_then(|()| file.finish())
                .with_context(|| format!("cannot write {}", self.name))?;
        }
        ensure!(failed == 0, "{failed} of {records} records could not be done; each keeps its place in the output");
        Ok(())
    }
}
