//! Records as output, each written whole when it comes.

mod grid;
mod props;
mod table;

use std::io::{self, Write};

use birole_record::{Record, Side};

use crate::{OutputFormat, stand_off::StandOff};

/// One side of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Which {
    /// The first side.
    Source,
    /// Its translation.
    Target,
}

/// Writes records in one format, with one write to `W` for each.
#[derive(Debug)]
pub struct Writer<W: Write> {
    out: W,
    format: OutputFormat,
    side: Option<Which>,
    width: usize,
}

impl<W: Write> Writer<W> {
    /// A writer of both sides, with tables 100 columns wide.
    pub fn new(out: W, format: OutputFormat) -> Self {
        Self { out, format, side: None, width: 100 }
    }

    /// Keeps props to one language. Without it a pair is two sentences, the source first.
    pub fn side(self, side: Which) -> Self {
        Self { side: Some(side), ..self }
    }

    /// Wraps tables to this many terminal columns, as far as their roles and scores leave room for text.
    pub fn width(self, width: usize) -> Self {
        Self { width, ..self }
    }

    /// Writes one record. An empty one keeps its place: it is `-` in props and an empty line in Pharaoh form.
    ///
    /// Frames that props cannot hold, such as those with crossing arguments, fail with [`io::ErrorKind::InvalidData`].
    pub fn write(&mut self, record: &Record) -> io::Result<()> {
        let text = match self.format {
            OutputFormat::Jsonl => serde_json::to_string(record)? + "\n",
            OutputFormat::StandOff => serde_json::to_string(&StandOff::from(record))? + "\n",
            OutputFormat::Props => self.props(record).map_err(|problem| {
                let message = format!("record {} cannot be written as props: {problem}; write it as jsonl", record.id);
                io::Error::new(io::ErrorKind::InvalidData, message)
            })?,
            OutputFormat::Table => table::render(record, self.width),
            OutputFormat::Pharaoh => {
                let links: Vec<String> = record.word_links.iter().flatten().map(|(i, j)| format!("{i}-{j}")).collect();
                links.join(" ") + "\n"
            }
        };
        self.out.write_all(text.as_bytes())
    }

    /// Lends `W`.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.out
    }

    /// Gives `W` back, unflushed.
    pub fn into_inner(self) -> W {
        self.out
    }

    fn props(&self, record: &Record) -> Result<String, &'static str> {
        match self.side {
            None => record.sides().map(props::render).collect(),
            Some(Which::Source) => props::render(&record.source),
            Some(Which::Target) => props::render(record.target.as_ref().unwrap_or(&Side::default())),
        }
    }
}
