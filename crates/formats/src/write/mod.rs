//! Records as output, each written whole when it comes.

mod allennlp;
pub(crate) mod brat;
pub(crate) mod conllu;
pub(crate) mod csv;
pub(crate) mod gold_conll;
mod grid;
pub mod html;
mod losses;
mod props;
pub(crate) mod row_writer;
mod side_by_side;
mod table;
pub(crate) mod tmx;
pub(crate) mod up;

use std::{
    io::{self, Write},
    str::FromStr,
};

use birole_record::{Record, Side};

pub use self::losses::losses;
use crate::{OutputFormat, stand_off::StandOff};

/// One side of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Which {
    /// The first side.
    Source,
    /// Its translation.
    Target,
}

impl FromStr for Which {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "source" => Ok(Self::Source),
            "target" => Ok(Self::Target),
            _ => Err("a side is source or target"),
        }
    }
}

/// Writes records in one format, with one write to `W` for each.
#[derive(Debug)]
pub struct Writer<W: Write> {
    out: W,
    format: OutputFormat,
    side: Option<Which>,
    width: usize,
    brat: brat::Brat,
    /// Whether the start of the file waits for the first record.
    awaits_first: bool,
}

impl<W: Write> Writer<W> {
    /// A writer of both sides, with tables 100 columns wide.
    pub fn new(out: W, format: OutputFormat) -> Self {
        Self { out, format, side: None, width: 100, brat: brat::Brat::default(), awaits_first: false }
    }

    /// Keeps a format of single sentences, or lines, to one language. Without it a pair is two sentences, the source first.
    pub fn side(self, side: Which) -> Self {
        Self { side: Some(side), ..self }
    }

    /// Wraps tables to this many terminal columns, as far as their roles and scores leave room for text.
    pub fn width(self, width: usize) -> Self {
        Self { width, ..self }
    }

    /// Writes what a file has before its first record.
    pub fn begin(&mut self) -> io::Result<()> {
        self.awaits_first = self.format == OutputFormat::Tmx;
        let text = match self.format {
            OutputFormat::Csv => csv::header(&csv::columns()),
            OutputFormat::Html => html::report(),
            OutputFormat::Up => format!("# global.columns = {}\n", up::COLUMNS),
            _ => String::new(),
        };
        self.out.write_all(text.as_bytes())
    }

    /// Writes what a file has after its last record. TMX is not whole without it.
    pub fn end(&mut self) -> io::Result<()> {
        let text = if self.format == OutputFormat::Tmx { self.late_start(None) + tmx::END } else { String::new() };
        self.out.write_all(text.as_bytes())
    }

    fn late_start(&mut self, first: Option<&Record>) -> String {
        if std::mem::take(&mut self.awaits_first) { tmx::start(first) } else { String::new() }
    }

    /// Whether a new writer could go on from what has been written, without [`Writer::begin`].
    #[doc(hidden)]
    pub fn is_resumable(&self) -> bool {
        !self.awaits_first && self.format != OutputFormat::Brat
    }

    /// In brat's format, the line of text that the last record's annotations point into. It belongs in a `.txt` file
    /// of the same name.
    pub fn brat_text(&self) -> &str {
        &self.brat.text
    }

    /// Writes one record. An empty one keeps its place: it is `-` in props and an empty line in Pharaoh form.
    ///
    /// An invalid record, or frames that columns cannot hold, such as those with crossing arguments, fail with [`io::ErrorKind::InvalidData`].
    pub fn write(&mut self, record: &Record) -> io::Result<()> {
        record.validate().map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))?;
        let absent = Side::default();
        let sides = match self.side {
            None => Vec::from_iter(record.sides()),
            Some(Which::Source) => vec![&record.source],
            Some(Which::Target) => vec![record.target.as_ref().unwrap_or(&absent)],
        };
        let each = |render: &dyn Fn(usize, &Side) -> Result<String, &'static str>| {
            let text: Result<String, _> = sides.iter().enumerate().map(|(nth, side)| render(nth, side)).collect();
            text.map_err(|problem| io::Error::new(io::ErrorKind::InvalidData, format!("{problem}; write it as jsonl")))
        };
        let suffix = |nth: usize| if sides.len() > 1 { ["-source", "-target"][nth] } else { "" };
        let text = match self.format {
            OutputFormat::Jsonl => serde_json::to_string(record)? + "\n",
            OutputFormat::StandOff => serde_json::to_string(&StandOff::from(record))? + "\n",
            OutputFormat::Csv => return self.out.write_all(&csv::render(csv::rows(record))?),
            OutputFormat::Props => each(&|_, side| props::render(side))?,
            OutputFormat::GoldConll => each(&|nth, side| gold_conll::render(&record.id, nth, side))?,
            OutputFormat::Up => each(&|nth, side| up::render(&(record.id.clone() + suffix(nth)), side))?,
            OutputFormat::Conllu => each(&|nth, side| conllu::render(&(record.id.clone() + suffix(nth)), side))?,
            OutputFormat::Tmx => self.late_start(Some(record)) + &tmx::render(record),
            OutputFormat::Brat if !record.has_words() => each(&|_, _| Err("its tokens have no words"))?,
            OutputFormat::Brat => self.brat.render(record, &sides),
            OutputFormat::AllenNlp => each(&|_, side| allennlp::render(side))?,
            OutputFormat::Html => html::render(record)?,
            OutputFormat::Table => table::render(record, self.width),
            OutputFormat::Lines => {
                Vec::from_iter(sides.iter().map(|side| one_line(&side.text).replace("|||", "| | |"))).join(" ||| ")
                    + "\n"
            }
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
}

fn one_line(text: &str) -> String {
    text.replace(['\n', '\r'], " ")
}
