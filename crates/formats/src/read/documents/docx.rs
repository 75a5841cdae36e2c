//! The prose of a Word file: its body with tracked changes accepted, and then its notes. Comments, page headers, field
//! codes and hidden text are left out.

use std::{
    io::{Cursor, Read},
    path::Path,
};

use super::paragraph::Prose;
use crate::{
    Error, Place, ReadLimits,
    read::{
        text::name,
        xml::stream::{Node, XmlStream},
        zipped::{self, damaged},
    },
};

/// What holds no prose. A `fallback` repeats a text box for older programs.
const PASSED: [&str; 6] = ["del", "movefrom", "fallback", "rt", "omath", "rprchange"];
/// How the names of styles for code start, in lower case.
const CODE_STYLES: [&str; 4] = ["code", "sourcecode", "htmlpreformatted", "macrotext"];

pub(super) fn read(path: &Path, prose: &mut Prose, limits: &ReadLimits) -> Result<(), Error> {
    let mut archive = zipped::open(path, ".docx", limits)?;
    // Word on the web calls the body `document2.xml`.
    for (parts, root) in
        [(["document", "document2"], "document"), (["footnotes"; 2], "footnotes"), (["endnotes"; 2], "endnotes")]
    {
        let index = parts.iter().find_map(|part| archive.index_for_name(&format!("word/{part}.xml")));
        let Some(index) = index else {
            if root == "document" { return Err(damaged(path, ".docx", "it has no body")) } else { continue }
        };
        let (mut part, mut bytes) = (archive.by_index(index).map_err(|it| damaged(path, ".docx", it))?, Vec::new());
        part.read_to_end(&mut bytes).map_err(|cause| damaged(path, ".docx", cause))?;
        let (place, limits) = (Place { file: name(path).into(), line: 1 }, ReadLimits { encoding: None, ..*limits });
        paragraphs(XmlStream::new(Box::new(Cursor::new(bytes)), place, root, limits), prose)?;
    }
    Ok(())
}

fn paragraphs(mut xml: XmlStream, prose: &mut Prose) -> Result<(), Error> {
    // Of the present paragraph, and of the present run of text.
    let (mut is_code, mut is_hidden) = (false, false);
    while let Some(node) = xml.next_node()? {
        match node {
            Node::Start(element) => match (xml.parent(), element.name.as_str()) {
                (_, name) if PASSED.contains(&name) => drop(xml.pass()?),
                (_, "p") => {
                    prose.end_paragraph();
                    is_code = false;
                }
                (_, "pstyle") => {
                    is_code = CODE_STYLES.iter().any(|it| element.get("val").to_lowercase().starts_with(it))
                }
                (_, "r") => is_hidden = false,
                (_, "vanish") => is_hidden = !["0", "false", "off"].contains(&element.get("val")),
                _ if is_code || is_hidden => {}
                ("r", "t") => prose.add(&xml.pass()?, 0..0),
                ("r", "tab") => prose.add(" ", 0..0),
                ("r", "nobreakhyphen") => prose.add("-", 0..0),
                ("r", "br" | "cr") => prose.break_line_or_paragraph(),
                _ => {}
            },
            Node::End(name) if name == "p" => prose.end_paragraph(),
            _ => {}
        }
    }
    Ok(())
}
