//! Reading and writing records in the field's formats, one file for each format.
//!
//! Readers stream, check all that they read, and name the file and line of what does not fit.
//!
//! ```
//! use birole_formats::{OutputFormat, ReadOptions, Writer, read};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("pairs.txt");
//! std::fs::write(&path, "猫追老鼠 ||| Cats chase mice\n")?;
//!
//! let mut writer = Writer::new(Vec::new(), OutputFormat::Jsonl);
//! for entry in read(&path, None, &ReadOptions::default())? {
//!     writer.write(&entry?.record)?;
//! }
//! assert!(writer.into_inner().starts_with(r#"{"id":"1","source":{"text":"猫追老鼠""#.as_bytes()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod destination;
mod error;
mod format;
mod language;
mod limits;
mod read;
mod stand_off;
mod write;

pub use destination::Destination;
pub use error::{Error, Place};
pub use format::{InputFormat, OutputFormat, is_gzip};
pub use limits::{Encoding, ReadLimits};
pub use read::{
    Document, DocumentFiles, Entry, LinkFile, PairLinks, Paragraph, Parses, ReadOptions, Records, TreeFile,
    WordLinkSet, append, find_documents, lacks_text, normalise_first, read, read_dictionary, read_frame_files,
    read_glossary, read_joined, read_json, read_link_file, read_trees,
};
pub use write::{
    Which, Writer,
    brat::{BratText, text_path as brat_text_path},
    csv::{Cell, columns, rows},
    html as page, losses,
    row_writer::RowWriter,
};
