//! The flags that say how any input is taken in, and the records that come of it.

use anyhow::{Result, ensure};
use birole::{Encoding, Entry, Place, ReadLimits, Record, Records};

use crate::terminal::say;

/// Records with an error are named on standard error up to this many.
const NAMED_ERRORS: usize = 5;

#[derive(Debug, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Encoding and limits")]
pub struct Args {
    /// The encoding of the inputs that are not valid UTF-8, such as gb18030, big5 or windows-1252
    #[arg(long, global = true, value_name = "LABEL")]
    encoding: Option<Encoding>,
    /// The most bytes in a line, or in a record of several lines
    #[arg(long, global = true, value_name = "N", default_value_t = ReadLimits::default().max_line_bytes)]
    max_line_bytes: usize,
    /// The most phrases or heads above a word
    #[arg(long, global = true, value_name = "N", default_value_t = ReadLimits::default().max_tree_depth)]
    max_tree_depth: usize,
    /// The most XML elements that are open at once
    #[arg(long, global = true, value_name = "N", default_value_t = ReadLimits::default().max_xml_depth)]
    max_xml_depth: usize,
    /// The most entities of an XML file's own that one unit expands
    #[arg(long, global = true, value_name = "N", default_value_t = ReadLimits::default().max_xml_entities)]
    max_xml_entities: usize,
    /// The most frames in a side, and pairs of them in a record
    #[arg(long, global = true, value_name = "N", default_value_t = ReadLimits::default().max_frames)]
    max_frames: usize,
    /// The most arguments in a frame
    #[arg(long, global = true, value_name = "N", default_value_t = ReadLimits::default().max_arguments)]
    max_arguments: usize,
    /// The most columns in a table
    #[arg(long, global = true, value_name = "N", default_value_t = ReadLimits::default().max_columns)]
    max_columns: usize,
    /// The most bytes, once unpacked, in a document, a workbook, subtitles or brat's files
    #[arg(long, global = true, value_name = "N", default_value_t = ReadLimits::default().max_file_bytes)]
    max_file_bytes: usize,
    /// How many times its size a compressed file may unpack to, beyond 16 MiB
    #[arg(long, global = true, value_name = "N", default_value_t = ReadLimits::default().max_compression)]
    max_compression: usize,
}

impl From<Args> for ReadLimits {
    fn from(args: Args) -> Self {
        let mut limits = Self::default();
        (limits.encoding, limits.max_line_bytes) = (args.encoding, args.max_line_bytes);
        limits.max_tree_depth = args.max_tree_depth;
        (limits.max_xml_depth, limits.max_xml_entities) = (args.max_xml_depth, args.max_xml_entities);
        (limits.max_frames, limits.max_arguments, limits.max_columns) =
            (args.max_frames, args.max_arguments, args.max_columns);
        (limits.max_file_bytes, limits.max_compression) = (args.max_file_bytes, args.max_compression);
        limits
    }
}

/// Each record with its place. A malformed one has an `error`; only a fault of the whole input is one itself.
pub fn entries(records: Records) -> impl Iterator<Item = Result<Entry>> + Send {
    records.with_listener(|note| say(format_args!("Note: {note}"))).keeping_places().map(|entry| Ok(entry?))
}

/// Names the first records that carry an error, or stops at one.
pub struct Faults {
    strict: bool,
    seen: usize,
}

impl Faults {
    pub fn new(strict: bool) -> Self {
        Self { strict, seen: 0 }
    }

    pub fn note(&mut self, place: &Place, record: &Record) -> Result<()> {
        let Some(error) = &record.error else { return Ok(()) };
        ensure!(!self.strict, "{place}: {error}");
        self.seen += 1;
        if self.seen <= NAMED_ERRORS {
            say(format_args!("{place}: {error}"));
        }
        Ok(())
    }
}
