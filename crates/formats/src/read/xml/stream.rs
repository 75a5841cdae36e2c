//! XML of any size as a stream of elements and text, within the limits.

use std::io::BufRead;

use quick_xml::{
    Reader,
    escape::unescape,
    events::{BytesStart, Event},
};

use super::entities::Entities;
use crate::{
    Error, Place, ReadLimits,
    read::{bytes::Counted, text::as_text},
};

/// Beyond a first allowance, a file's own entities may cost this many times its bytes.
const MOST_GROWTH: usize = 20;

pub(crate) enum Node {
    Start(Element),
    /// With the element's name.
    End(String),
    Text(String),
    /// Why an entity has no text.
    Fault(String),
}

/// Names are in lower case, and without their prefixes.
pub(crate) struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
}

impl Element {
    /// An attribute's value, which is empty if it has none.
    pub fn get(&self, name: &str) -> &str {
        self.attributes.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    fn of(start: &BytesStart<'_>) -> Self {
        let name = |bytes: &[u8]| String::from_utf8_lossy(bytes).to_ascii_lowercase();
        let mut attributes = start.attributes();
        let attributes = attributes.with_checks(false).map_while(Result::ok).filter_map(|it| {
            Some((name(it.key.local_name().as_ref()), unescape(&String::from_utf8_lossy(&it.value)).ok()?.into()))
        });
        Self { name: name(start.local_name().as_ref()), attributes: attributes.collect() }
    }
}

pub(crate) struct XmlStream {
    reader: Reader<Counted>,
    /// The name of the element that holds all others.
    root: &'static str,
    entities: Entities,
    limits: ReadLimits,
    /// The names of the elements that are open.
    open: Vec<String>,
    seen_root: bool,
    /// The depth of the unit that is open, all of which counts against one limit.
    unit: Option<usize>,
}

impl XmlStream {
    pub fn new(bytes: Box<dyn BufRead + Send>, place: Place, root: &'static str, limits: ReadLimits) -> Self {
        let mut reader = Reader::from_reader(Counted::new(bytes, place));
        reader.config_mut().expand_empty_elements = true;
        Self { reader, root, entities: Entities::default(), limits, open: Vec::new(), seen_root: false, unit: None }
    }

    pub fn place(&self) -> &Place {
        &self.reader.get_ref().place
    }

    /// The name of the element round the one that has just started.
    pub fn parent(&self) -> &str {
        self.open.iter().nth_back(1).map_or("", String::as_str)
    }

    /// Makes the element that has just started a unit.
    pub fn start_unit(&mut self) {
        (self.unit, self.entities.expanded) = (Some(self.open.len()), 0);
        self.reader.get_mut().allowance = self.limits.max_line_bytes;
    }

    /// Nothing can be read past a fault in the XML, so it is one of the whole file.
    pub fn broken(&self, problem: impl ToString) -> Error {
        self.place().refusal(match self.reader.get_ref().allowance {
            0 if self.unit.is_some() => self.limits.too_long("unit"),
            0 => self.limits.too_large(),
            _ => format!(
                "this is not a whole, well-formed `<{}>`: {}; export the file again",
                self.root,
                problem.to_string()
            ),
        })
    }

    /// The next node, or nothing at the file's end.
    pub fn next_node(&mut self) -> Result<Option<Node>, Error> {
        let mut buffer = Vec::new();
        loop {
            // Outside its units, a file may hold the whole document that it was made from.
            if self.unit.is_none() {
                self.reader.get_mut().allowance = self.limits.max_file_bytes;
            }
            buffer.clear();
            let event = self.reader.read_event_into(&mut buffer).map_err(|error| match error {
                quick_xml::Error::Io(cause) if self.reader.get_ref().allowance > 0 => {
                    self.place().refusal(cause.to_string())
                }
                error => self.broken(error),
            })?;
            let text = as_text(&event, self.limits.encoding, self.place())?;
            match &event {
                Event::Start(start) => return self.start(Element::of(start)).map(Some),
                Event::End(_) => {
                    self.unit.take_if(|depth| *depth == self.open.len());
                    return Ok(self.open.pop().map(Node::End));
                }
                Event::Text(_) | Event::CData(_) => return Ok(Some(Node::Text(text.replace("\r\n", "\n")))),
                Event::GeneralRef(_) => return self.entity(text).map(Some),
                Event::DocType(_) if !self.seen_root => self.entities = Entities::declared(text),
                Event::Eof if self.seen_root && self.open.is_empty() => return Ok(None),
                Event::Eof => return Err(self.broken(format!("the file ends before `</{}>`", self.root))),
                _ => {}
            }
        }
    }

    /// The next node within the element that was open at `depth`, or nothing at that element's end.
    pub fn next_within(&mut self, depth: usize) -> Result<Option<Node>, Error> {
        Ok(self.next_node()?.filter(|_| self.open.len() >= depth))
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Passes the element that has just started, and gives its text.
    pub fn pass(&mut self) -> Result<String, Error> {
        let (depth, mut all) = (self.depth(), String::new());
        while let Some(node) = self.next_within(depth)? {
            if let Node::Text(text) = node {
                all += &text;
            }
        }
        Ok(all)
    }

    fn start(&mut self, element: Element) -> Result<Node, Error> {
        self.seen_root |= element.name == self.root;
        if !self.seen_root {
            return Err(self.broken(format!("it starts with `<{}>`, so name its format with `format`", element.name)));
        }
        self.open.push(element.name.clone());
        match self.limits.max_xml_depth {
            limit if self.open.len() > limit => Err(self
                .place()
                .refusal(format!("elements are nested deeper than the limit of {limit} (`max_xml_depth`)"))),
            _ => Ok(Node::Start(element)),
        }
    }

    fn entity(&mut self, name: &str) -> Result<Node, Error> {
        let node = self.entities.expand(name, &self.limits).map_or_else(Node::Fault, Node::Text);
        let allowed = self
            .limits
            .max_xml_entities
            .saturating_mul(1000)
            .saturating_add(MOST_GROWTH * self.reader.get_ref().position);
        if self.entities.cost > allowed {
            let problem = format!(
                "the file's own entities expand to over {MOST_GROWTH} times its size, and beyond what `max_xml_entities` allows"
            );
            return Err(self.place().refusal(problem));
        }
        Ok(node)
    }
}
