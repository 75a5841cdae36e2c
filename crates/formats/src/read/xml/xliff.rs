//! XLIFF 1.2 and 2, as translation tools write it: a record for each segment.

use std::{collections::HashMap, iter};

use super::{
    segment::{self, Marked},
    stream::{Element, Node, XmlStream},
};
use crate::{
    Error, language,
    read::{Entries, Entry, NewSide, text::Lines},
};

struct Units {
    xml: XmlStream,
    side: NewSide,
    wanted: Vec<String>,
    /// The source's language and the target's, as far as the file has said.
    langs: [String; 2],
    /// The document that the present units come from.
    original: String,
    /// Whether formatting codes stand in the text, as Phrase writes them.
    has_codes_in_text: bool,
}

/// A segment's id within its unit, its source and its target.
type Segment = (String, String, String);

pub(crate) fn entries(lines: Lines, side: NewSide, langs: &[String]) -> Entries {
    let xml = XmlStream::new(lines.bytes, lines.place, "xliff", lines.limits);
    let mut units = Some(Units {
        xml,
        side,
        wanted: langs.to_vec(),
        langs: Default::default(),
        original: String::new(),
        has_codes_in_text: false,
    });
    let batches = iter::from_fn(move || {
        let unit = units.as_mut()?.next_unit();
        units.take_if(|_| !matches!(unit, Ok(Some(_))));
        unit.unwrap_or_else(|error| Some(vec![Err(error)]))
    });
    Box::new(batches.flatten())
}

impl Units {
    fn next_unit(&mut self) -> Result<Option<Vec<Result<Entry, Error>>>, Error> {
        while let Some(node) = self.xml.next_node()? {
            let Node::Start(element) = node else { continue };
            match element.name.as_str() {
                "xliff" => {
                    self.langs = ["srclang", "trglang"].map(|key| element.get(key).into());
                    self.has_codes_in_text = element.get("m").contains("memsource");
                }
                "file" => {
                    self.original = element.get("original").into();
                    if !element.get("source-language").is_empty() {
                        self.langs = ["source-language", "target-language"].map(|key| element.get(key).into());
                    }
                }
                "trans-unit" | "unit" => return self.unit(&element).map(Some),
                _ => {}
            }
        }
        Ok(None)
    }

    fn unit(&mut self, unit: &Element) -> Result<Vec<Result<Entry, Error>>, Error> {
        let (place, mut fault) = (self.xml.place().clone(), None);
        let mut segments = self.segments(&mut fault)?;
        if let Some(fault) = fault {
            return Ok(vec![Err(place.malformed(fault).of_record(unit.get("id")))]);
        }
        // Tools keep a document's structure in units that are not to be translated.
        segments.retain(|(.., target)| unit.get("translate") != "no" || !target.trim().is_empty());
        let are_several = segments.len() > 1;
        let entries = segments.into_iter().zip(1..).map(|((id, source, target), number): (_, u32)| {
            let side = |text: String| (self.side)(&if self.has_codes_in_text { without_codes(&text) } else { text });
            let [source, target] = language::ordered([source, target].map(side), &self.langs, &self.wanted);
            let mut entry = Entry::new(&place, source, Some(target));
            entry.record.id = unit.get("id").into();
            if are_several {
                entry.record.id += &format!("/{}", if id.is_empty() { number.to_string() } else { id });
            }
            let name = [unit.get("resname"), unit.get("name")].concat();
            let fields =
                [("original", self.original.clone()), ("name", name)].into_iter().filter(|(_, it)| !it.is_empty());
            entry.record.extra.extend(fields.map(|(key, value)| (key.into(), value.into())));
            Ok(entry)
        });
        Ok(entries.collect())
    }

    /// The segments of the unit that has just started. Suggestions from a memory have sources and targets too, but
    /// within other elements.
    fn segments(&mut self, fault: &mut Option<String>) -> Result<Vec<Segment>, Error> {
        let (xml, mut segments, mut whole) = (&mut self.xml, Vec::<Segment>::new(), <[Marked; 3]>::default());
        let depth = xml.depth();
        xml.start_unit();
        while let Some(node) = xml.next_within(depth)? {
            let Node::Start(element) = node else { continue };
            match (xml.parent(), element.name.as_str(), segments.last_mut()) {
                ("unit", "segment", _) => segments.push((element.get("id").into(), String::new(), String::new())),
                ("segment", "source", Some((_, text, _))) | ("segment", "target", Some((.., text))) => {
                    *text = segment::text(xml, fault)?;
                }
                ("trans-unit", "source", _) => whole[0] = segment::marked_text(xml, fault)?,
                ("trans-unit", "seg-source", _) => whole[1] = segment::marked_text(xml, fault)?,
                ("trans-unit", "target", _) => {
                    if self.langs[1].is_empty() {
                        self.langs[1] = element.get("lang").into();
                    }
                    whole[2] = segment::marked_text(xml, fault)?;
                }
                _ => {}
            }
        }
        Ok(if segments.is_empty() { marked_segments(whole) } else { segments })
    }
}

/// The segments of a unit of XLIFF 1.2, from its source, its segmented source and its target. It is one segment if
/// the target is not cut as the source is.
fn marked_segments([source, cut, target]: [Marked; 3]) -> Vec<Segment> {
    let mut targets =
        HashMap::<_, _>::from_iter(target.segments.iter().map(|(id, bytes)| (id, &target.text[bytes.clone()])));
    let segments = Vec::from_iter(cut.segments.iter().map(|(id, bytes)| {
        (id.clone(), cut.text[bytes.clone()].into(), targets.remove(id).unwrap_or_default().into())
    }));
    let is_cut_alike = targets.is_empty() && (!target.segments.is_empty() || target.text.trim().is_empty());
    if is_cut_alike && !segments.is_empty() { segments } else { vec![(String::new(), source.text, target.text)] }
}

/// Drops the codes `{b>`, `<b}`, `{1>` and the like.
fn without_codes(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some(start) = text.find(['{', '<']) {
        let (before, code) = text.split_at(start);
        let rest = code[1..].trim_start_matches(|c: char| c.is_ascii_digit() || "biu^_".contains(c));
        let after =
            rest.strip_prefix(if code.starts_with('{') { '>' } else { '}' }).filter(|_| rest.len() + 1 < code.len());
        plain.extend([before, if after.is_some() { "" } else { &code[..1] }]);
        text = after.unwrap_or(&code[1..]);
    }
    plain + text
}
