//! The text of a segment in TMX or XLIFF, without the formatting codes of the file that it came from.

use super::stream::{Element, Node, XmlStream};
use crate::{Error, read::unwrap::append};

/// These hold a code, or stand for one, and no text.
const CODES: [&str; 10] = ["bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec"];
/// How codes that part two words start: in HTML, Word's XML, RTF and string literals.
const BREAKS: [&str; 13] =
    ["<br", "<hr", "<p>", "</p>", "<li>", "</li>", "<w:br", "<w:tab", "<tab", "\\line", "\\par", "\\n", "\\t"];

/// The text of the element that has just started. The first entity that has none goes into `fault`.
pub(super) fn text(xml: &mut XmlStream, fault: &mut Option<String>) -> Result<String, Error> {
    Ok(marked_text(xml, fault)?.text)
}

#[derive(Default)]
pub(super) struct Marked {
    pub text: String,
    /// The segments that XLIFF 1.2 marks within it: each one's id and bytes.
    pub segments: Vec<(String, std::ops::Range<usize>)>,
}

/// As [`text`], with its segments.
pub(super) fn marked_text(xml: &mut XmlStream, fault: &mut Option<String>) -> Result<Marked, Error> {
    let (depth, mut marked, mut after_break, mut segment_depth) = (xml.depth(), Marked::default(), false, None);
    while let Some(node) = xml.next_within(depth)? {
        match node {
            Node::Text(text) if std::mem::take(&mut after_break) => append(&mut marked.text, &text),
            Node::Text(text) => marked.text += &text,
            Node::Fault(problem) => *fault = fault.take().or(Some(problem)),
            Node::Start(code) if CODES.contains(&&*code.name) => after_break |= is_break(&code, &xml.pass()?),
            Node::Start(mark) if mark.get("mtype") == "x-sdl-deleted" => drop(xml.pass()?),
            Node::Start(mark) if mark.get("mtype") == "seg" && segment_depth.is_none() => {
                marked.segments.push((mark.get("mid").into(), marked.text.len()..marked.text.len()));
                (segment_depth, after_break) = (Some(xml.depth()), false);
            }
            Node::Start(point) if point.name == "cp" => {
                marked.text.extend(u32::from_str_radix(point.get("hex"), 16).ok().and_then(char::from_u32));
            }
            Node::End(_) if segment_depth.take_if(|depth| *depth > xml.depth()).is_some() => {
                marked.segments.last_mut().into_iter().for_each(|(_, bytes)| bytes.end = marked.text.len());
            }
            Node::Start(_) | Node::End(_) => {}
        }
    }
    Ok(marked)
}

/// Whether a code stands for a line break or a tab, by its type or by what it holds.
fn is_break(code: &Element, content: &str) -> bool {
    let is_named = |kind: &str| {
        kind.rsplit([':', '-'])
            .next()
            .is_some_and(|it| ["lb", "pb", "cb", "br", "tab", "break", "linebreak"].contains(&it))
    };
    let is_spelt =
        |code: &str| !code.is_empty() && code.trim().is_empty() || BREAKS.iter().any(|it| code.starts_with(it));
    ["type", "ctype", "subtype"].iter().any(|key| is_named(&code.get(key).to_ascii_lowercase()))
        || [content, code.get("equiv-text"), code.get("equiv"), code.get("disp")]
            .iter()
            .any(|it| is_spelt(&it.to_ascii_lowercase()))
}
