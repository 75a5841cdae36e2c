//! Where results go. A file is written under another name and moved into place, so a failed run leaves the old one.

use std::{
    fs::{self, File},
    io::{self, BufWriter, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use birole::Record;
use birole_formats::{InputFormat, OutputFormat, Which, Writer};
use tempfile::TempPath;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Write to FILE instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// jsonl, props, table, pharaoh or standoff [default: by FILE's extension; else for `align` pharaoh, and otherwise a
    /// table on a terminal and jsonl elsewhere]
    #[arg(long)]
    format: Option<OutputFormat>,
}

pub struct Output {
    writer: Writer<BufWriter<Box<dyn Write>>>,
    name: String,
    /// The file being written, and the place that it is to take.
    pending: Option<(TempPath, PathBuf)>,
}

impl Args {
    /// `usual` is the format where nothing names one; `on_terminal` is that for a terminal.
    pub fn open<'a>(
        self,
        mut inputs: impl Iterator<Item = &'a Path>,
        [usual, on_terminal]: [OutputFormat; 2],
        side: Option<Which>,
    ) -> anyhow::Result<Output> {
        let path = self.output.filter(|path| path != Path::new("-"));
        let name = path.as_ref().map_or("standard output".into(), |path| path.display().to_string());
        let (sink, pending, implied): (Box<dyn Write>, _, _) = match &path {
            None => (Box::new(io::stdout()), None, io::stdout().is_terminal().then_some(on_terminal)),
            Some(path) if inputs.any(|input| same_file::is_same_file(input, path).unwrap_or(false)) => {
                bail!("{name} is also an input; write to another file")
            }
            Some(path) if self.format.is_none() && names_unwritten_format(path) => {
                bail!("{name} names a format that is not written; use .jsonl or .props, or choose one with --format")
            }
            Some(path) => {
                let (file, pending) = create(path).with_context(|| format!("cannot write {name}"))?;
                (Box::new(file), pending, OutputFormat::from_path(path))
            }
        };
        let format = self.format.or(implied).unwrap_or(usual);
        ensure!(side.is_none() || format == OutputFormat::Props, "--side is for props; add --format props");
        let mut writer = Writer::new(BufWriter::new(sink), format);
        if let (None, Some((width, _))) = (&path, terminal_size::terminal_size_of(io::stdout())) {
            writer = writer.width(width.0.into());
        }
        if let Some(side) = side {
            writer = writer.side(side);
        }
        Ok(Output { writer, name, pending })
    }
}

fn names_unwritten_format(path: &Path) -> bool {
    OutputFormat::from_path(path).is_none() && InputFormat::from_path(path).ok() != Some(InputFormat::Lines)
}

fn create(path: &Path) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    let old = fs::metadata(path).ok();
    // A device or a pipe is written to, not replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Ok((File::create(path)?, None));
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let (file, temporary) =
        tempfile::Builder::new().prefix(".birole-").make_in(folder, |path| File::create_new(path))?.into_parts();
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    Ok((file, Some((temporary, path))))
}

impl Output {
    pub fn write(&mut self, records: &[Record]) -> anyhow::Result<()> {
        for record in records {
            self.writer.write(record).with_context(|| format!("cannot write record {} to {}", record.id, self.name))?;
        }
        self.writer.flush().with_context(|| format!("cannot write {}", self.name))
    }

    /// Moves the file into its place.
    pub fn finish(self) -> anyhow::Result<()> {
        drop(self.writer);
        let moved = self.pending.map_or(Ok(()), |(temporary, path)| temporary.persist(path));
        moved.map_err(|failure| failure.error).with_context(|| format!("cannot write {}", self.name))
    }
}
