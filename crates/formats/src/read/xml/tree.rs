//! XML that is small enough to be read whole.

use quick_xml::events::Event;
use roxmltree::{Document, Node, ParsingOptions};

use crate::{Error, Place};

/// Parses the text of `file`, whose elements may be nested so deep.
pub(super) fn document<'a>(xml: &'a str, file: &str, deepest: usize) -> Result<Document<'a>, Error> {
    let place = |line| Place { file: file.into(), line };
    if nests_deeper(xml, deepest) {
        return Err(
            place(1).refusal(format!("elements are nested over {deepest} deep; mend the XML or remove the file"))
        );
    }
    Document::parse_with_options(xml, ParsingOptions { allow_dtd: true, ..Default::default() })
        .map_err(|error| place(error.pos().row.into()).malformed(format!("{error}; mend the XML or remove the file")))
}

/// The parser recurses, so a file is first gone through by one that does not.
fn nests_deeper(xml: &str, deepest: usize) -> bool {
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(xml), 0_usize);
    while depth <= deepest {
        match reader.read_event() {
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) | Err(_) => return false,
            _ => {}
        }
    }
    true
}

/// The elements within `node` that have this name.
pub(super) fn named<'a, 'xml>(node: Node<'a, 'xml>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'xml>> {
    node.descendants().filter(move |node| node.has_tag_name(tag))
}
