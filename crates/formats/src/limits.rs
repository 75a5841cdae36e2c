//! What holds for every input, whatever its format: its encoding, and the limits that keep reading it quick.

use std::str::FromStr;

use birole_record::Bounds;

/// How many times the longest line a record may come to, once each span has its text.
const MOST_GROWTH: usize = 32;
/// A compressed file may always unpack to this many bytes.
pub(crate) const ALWAYS_UNPACKED: u64 = 16 << 20;

/// An encoding, known by any of its labels in the WHATWG Encoding Standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.map(Self).ok_or("give a label such as gb18030, gbk, big5, windows-1252 or utf-16le")
    }
}

/// How bytes are taken in. Start from the default and set the fields that should differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadLimits {
    /// The encoding of those inputs that are not valid UTF-8 and have no byte-order mark.
    pub encoding: Option<Encoding>,
    /// The most bytes in a line, and in a record that takes several lines.
    pub max_line_bytes: usize,
    /// The most phrases, or heads, above a word.
    pub max_tree_depth: usize,
    /// The most XML elements that are open at once.
    pub max_xml_depth: usize,
    /// The most entities of the file's own that are expanded in one unit of a translation memory.
    pub max_xml_entities: usize,
    /// The most frames in a side, and pairs of frames in a record.
    pub max_frames: usize,
    /// The most arguments in a frame.
    pub max_arguments: usize,
    /// The most columns in a table.
    pub max_columns: usize,
    /// The most bytes, once unpacked, in a file that is read whole: a document, a workbook, subtitles or brat's files.
    pub max_file_bytes: usize,
    /// How many times its size a compressed file may unpack to, beyond 16 MiB.
    pub max_compression: usize,
}

impl Default for ReadLimits {
    fn default() -> Self {
        Self {
            encoding: None,
            max_line_bytes: 8 << 20,
            max_tree_depth: 500,
            max_xml_depth: 64,
            max_xml_entities: 1000,
            max_frames: 5000,
            max_arguments: 200,
            max_columns: 1000,
            max_file_bytes: 64 << 20,
            max_compression: 400,
        }
    }
}

impl ReadLimits {
    pub(crate) fn too_long(&self, what: &str) -> String {
        format!("this {what} is over the limit of {} bytes (`max_line_bytes`)", self.max_line_bytes)
    }

    pub(crate) fn too_large(&self) -> String {
        format!("the file is over the limit of {} bytes (`max_file_bytes`)", self.max_file_bytes)
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let bytes = self.max_line_bytes.max(Self::default().max_line_bytes).saturating_mul(MOST_GROWTH);
        Bounds { frames: self.max_frames, arguments: self.max_arguments, bytes }
    }

    pub(crate) fn check_columns(&self, count: usize) -> Result<(), String> {
        match self.max_columns {
            limit if count > limit => Err(format!("{count} columns, and the limit is {limit} (`max_columns`)")),
            _ => Ok(()),
        }
    }

    pub(crate) fn check_compression(&self, packed: u64, unpacked: u64) -> Result<(), String> {
        match self.max_compression {
            limit if unpacked > ALWAYS_UNPACKED.max(packed.saturating_mul(limit as u64)) => {
                Err(format!("it unpacks to more than the limit of {limit} times its size (`max_compression`)"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn check_depth(&self, depth: usize) -> Result<(), String> {
        match self.max_tree_depth {
            limit if depth > limit => Err(format!("the tree is deeper than the limit of {limit} (`max_tree_depth`)")),
            _ => Ok(()),
        }
    }
}
