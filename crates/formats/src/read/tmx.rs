//! TMX 1.4 translation memories, a unit at a time.

use std::io::{self, BufRead, Read};

use quick_xml::{
    Reader,
    escape::resolve_xml_entity,
    events::{BytesStart, Event},
};

use super::{Entries, Entry, NewSide, text::Lines};
use crate::{Error, Place};

/// These hold the original file's formatting codes, and no text.
const CODES: [&[u8]; 5] = [b"bpt", b"ept", b"it", b"ph", b"ut"];

/// Bytes that know which line they have got to.
struct Counted {
    bytes: Box<dyn BufRead + Send>,
    place: Place,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Counted {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.bytes.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        let taken = self.bytes.fill_buf().unwrap_or_default().iter().take(count);
        self.place.line += taken.filter(|&&byte| byte == b'\n').count() as u64;
        self.bytes.consume(count);
    }
}

struct Units {
    reader: Reader<Counted>,
    side: NewSide,
    /// The source's language and the target's: those asked for, then the header's, then as they come.
    langs: Vec<String>,
    asked: bool,
    /// The names of the elements that are open.
    open: Vec<Vec<u8>>,
    seen_root: bool,
    ended: bool,
}

struct Unit {
    place: Place,
    id: String,
    /// Each language's tag and text.
    variants: Vec<(String, String)>,
}

pub(super) fn entries(lines: Lines, side: NewSide, langs: &[String]) -> Entries {
    let (bytes, place) = lines.into_bytes();
    let mut reader = Reader::from_reader(Counted { bytes, place: Place { line: 1, ..place } });
    reader.config_mut().expand_empty_elements = true;
    let (langs, asked) = (langs.to_vec(), langs.len() > 1);
    Box::new(Units { reader, side, langs, asked, open: Vec::new(), seen_root: false, ended: false })
}

impl Iterator for Units {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let unit = (!self.ended).then(|| self.unit())?;
        self.ended = !matches!(unit, Ok(Some(_)));
        unit.transpose().map(|unit| self.entry(unit?))
    }
}

impl Units {
    /// Nothing can be read past a fault in the XML, so it is one of the whole file.
    fn broken(&self, problem: impl ToString) -> Error {
        Error::Broken { place: self.reader.get_ref().place.clone(), problem: problem.to_string() }
    }

    fn unit(&mut self) -> Result<Option<Unit>, Error> {
        let (mut buffer, mut unit) = (Vec::new(), None::<Unit>);
        loop {
            buffer.clear();
            let event = self.reader.read_event_into(&mut buffer).map_err(|error| self.broken(error))?;
            let place = &self.reader.get_ref().place;
            if std::str::from_utf8(&event).is_err() || event.contains(&0) {
                return Err(Error::Encoding(place.clone()));
            }
            let text = match event {
                Event::Start(start) => {
                    self.start(&start, &mut unit)?;
                    continue;
                }
                Event::End(_) if self.open.pop().is_some_and(|name| name == b"tu") && unit.is_some() => {
                    return Ok(unit);
                }
                Event::Eof if self.seen_root && self.open.is_empty() => return Ok(None),
                Event::Eof => return Err(self.broken("the file ends before `</tmx>`")),
                Event::Text(text) => String::from_utf8_lossy(&text).replace("\r\n", "\n"),
                Event::CData(text) => String::from_utf8_lossy(&text).replace("\r\n", "\n"),
                Event::GeneralRef(reference) => {
                    let (name, number) = (String::from_utf8_lossy(&reference), reference.resolve_char_ref());
                    let known = number.ok().flatten().map(String::from).or(resolve_xml_entity(&name).map(String::from));
                    known.ok_or_else(|| self.broken(format!("&{name}; is none of XML's own entities")))?
                }
                _ => continue,
            };
            let inside = |names: &[&[u8]]| self.open.iter().any(|name| names.contains(&&name[..]));
            if let Some((_, segment)) = unit.as_mut().and_then(|unit| unit.variants.last_mut())
                && inside(&[b"seg"])
                && !inside(&CODES)
            {
                segment.push_str(&text);
            }
        }
    }

    fn start(&mut self, start: &BytesStart<'_>, unit: &mut Option<Unit>) -> Result<(), Error> {
        let attribute = |name: &[u8]| {
            let mut attributes = start.attributes().flatten();
            let found = attributes.find(|it| it.key.local_name().as_ref().eq_ignore_ascii_case(name))?;
            quick_xml::escape::unescape(&String::from_utf8_lossy(&found.value)).ok().map(String::from)
        };
        let name = start.local_name().as_ref().to_ascii_lowercase();
        match (&name[..], unit) {
            (b"tmx", _) => self.seen_root = true,
            _ if !self.seen_root => return Err(self.broken("it does not start with `<tmx>`")),
            (b"header", _) if self.langs.is_empty() => {
                self.langs.extend(attribute(b"srclang").filter(|lang| !lang.starts_with('*')));
            }
            (b"tu", Some(_)) => return Err(self.broken("a `<tu>` stands inside another")),
            (b"tu", unit) => {
                let (place, id) = (self.reader.get_ref().place.clone(), attribute(b"tuid").unwrap_or_default());
                *unit = Some(Unit { place, id, variants: Vec::new() });
            }
            (b"tuv", Some(unit)) => unit.variants.push((attribute(b"lang").unwrap_or_default(), String::new())),
            _ => {}
        }
        self.open.push(name);
        Ok(())
    }

    fn entry(&mut self, Unit { place, id, mut variants }: Unit) -> Result<Entry, Error> {
        if variants.iter().any(|(lang, _)| lang.is_empty()) {
            return Err(place.malformed("a `<tuv>` of this unit has no language; give it `xml:lang`"));
        }
        let tags = Vec::from_iter(variants.iter().map(|(lang, _)| lang.as_str())).join(", ");
        let mut sides = Vec::new();
        for nth in 0..2 {
            if self.langs.len() == nth {
                self.langs.extend(variants.first().map(|(lang, _)| lang.clone()));
            }
            let wanted = self.langs.get(nth).map_or("", String::as_str);
            let find = |same: &dyn Fn(&str) -> bool| variants.iter().position(|(lang, _)| same(lang));
            let found = find(&|lang| lang.eq_ignore_ascii_case(wanted)).or(find(&|lang| base(lang) == base(wanted)));
            let (lang, text) = found.map_or((wanted.into(), String::new()), |at| variants.remove(at));
            let mut side = (self.side)(&text);
            side.lang = Some(base(&lang)).filter(|lang| !lang.is_empty());
            sides.push((side, found.is_some()));
        }
        // A unit may lack a translation. But one with none of the languages, or more than two, needs them named.
        if !variants.is_empty() && (!self.asked || sides.iter().all(|(_, found)| !found)) {
            return Err(place.malformed(format!("this unit is in {tags}; name two languages of the file with --langs")));
        }
        let (target, source) = (sides.pop().map(|(side, _)| side), sides.pop().unwrap_or_default().0);
        let mut entry = Entry::new(&place, source, target);
        entry.record.id = id;
        Ok(entry)
    }
}

/// `zh` for `ZH-CN`.
fn base(tag: &str) -> String {
    tag.split(['-', '_']).next().unwrap_or_default().to_lowercase()
}
