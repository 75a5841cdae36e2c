//! Running text, as paragraphs of prose that know where they stand in their file.

mod docx;
pub(super) mod files;
mod html;
mod markdown;
mod paragraph;
mod plain;

use std::path::Path;

pub use paragraph::Paragraph;
use paragraph::Prose;

use super::text::{Lines, name};
use crate::{Error, InputFormat, ReadLimits, format::extension};

/// A file's prose.
#[derive(Debug)]
pub struct Document {
    /// Its path as it was given, or `<stdin>`.
    pub file: String,
    /// Its paragraphs, headings, list items and table cells, none of them empty.
    pub paragraphs: Vec<Paragraph>,
}

#[derive(PartialEq)]
enum Kind {
    Plain,
    Markdown,
    Html,
    Docx,
}

fn kind(path: &Path) -> Kind {
    match extension(path).as_str() {
        "md" | "markdown" => Kind::Markdown,
        "html" | "htm" | "xhtml" => Kind::Html,
        "docx" => Kind::Docx,
        _ => Kind::Plain,
    }
}

/// Whether its extension is that of a document with markup.
pub(super) fn is_markup(path: &Path) -> bool {
    kind(path) != Kind::Plain
}

impl Document {
    /// Reads Markdown, HTML or `.docx` by the extension, and else plain text. With `keeps_lines`, each line of text
    /// is a paragraph.
    pub fn read(path: &Path, keeps_lines: bool, limits: &ReadLimits) -> Result<Self, Error> {
        let (mut prose, text) = (Prose::new(keeps_lines), || Lines::open(path, limits)?.whole());
        let paragraphs = match kind(path) {
            Kind::Docx => docx::read(path, &mut prose, limits).map(|()| prose.into_extracted())?,
            Kind::Markdown => {
                let text = text()?;
                markdown::read(&text, &mut prose);
                prose.in_file(&text)
            }
            Kind::Plain if InputFormat::from_path(path)? != InputFormat::Lines => {
                return Err(Error::Unusable {
                    file: name(path),
                    problem: "this file holds records, and is no running text; leave out `documents`",
                });
            }
            kind => {
                let text = text()?;
                if kind == Kind::Html || html::is_page(&text) {
                    html::Reader::default().read(&text, 0, &mut prose);
                    prose.into_extracted()
                } else {
                    plain::read(&text, &mut prose);
                    prose.in_file(&text)
                }
            }
        };
        Ok(Self { file: name(path), paragraphs })
    }
}
