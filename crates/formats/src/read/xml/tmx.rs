//! TMX 1.4 translation memories, a unit at a time.

use birole_record::Language;

use std::io::{self, BufRead, Read};

use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};

use super::entities::Entities;
use crate::{
    Error, Place, ReadLimits, language,
    read::{
        Entries, Entry, NewSide,
        text::{Lines, as_text},
    },
};

/// These hold the original file's formatting codes, and no text.
const CODES: [&[u8]; 5] = [b"bpt", b"ept", b"it", b"ph", b"ut"];

/// Bytes that know which line they have got to.
struct Counted {
    bytes: Box<dyn BufRead + Send>,
    place: Place,
    /// How many more may be read for the present unit.
    allowance: usize,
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
        if self.allowance == 0 { Err(io::ErrorKind::FileTooLarge.into()) } else { self.bytes.fill_buf() }
    }

    fn consume(&mut self, count: usize) {
        let taken = self.bytes.fill_buf().unwrap_or_default().iter().take(count);
        self.place.line += taken.filter(|&&byte| byte == b'\n').count() as u64;
        self.allowance = self.allowance.saturating_sub(count);
        self.bytes.consume(count);
    }
}

struct Units {
    reader: Reader<Counted>,
    side: NewSide,
    /// The source's language and the target's: those asked for, then the header's, then as they come.
    langs: Vec<String>,
    asked: bool,
    /// Whether some unit has had the source's language, and the target's; nothing before the first unit.
    seen: Option<[bool; 2]>,
    entities: Entities,
    limits: ReadLimits,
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
    /// How many of the file's own entities it has used.
    expanded: usize,
    fault: Option<String>,
}

pub(crate) fn entries(lines: Lines, side: NewSide, langs: &[String]) -> Entries {
    let Lines { bytes, place, limits, .. } = lines;
    let mut reader = Reader::from_reader(Counted { bytes, place: Place { line: 1, ..place }, allowance: 0 });
    reader.config_mut().expand_empty_elements = true;
    let (langs, asked) = (langs.to_vec(), langs.len() > 1);
    let (entities, open) = (Entities::default(), Vec::new());
    Box::new(Units { reader, side, langs, asked, seen: None, entities, limits, open, seen_root: false, ended: false })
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
        let Counted { place, allowance, .. } = self.reader.get_ref();
        place.refusal(match allowance {
            0 => self.limits.too_long("unit"),
            _ => format!("this is not whole, well-formed TMX: {}; export the file again", problem.to_string()),
        })
    }

    fn unit(&mut self) -> Result<Option<Unit>, Error> {
        let (mut buffer, mut unit) = (Vec::new(), None::<Unit>);
        loop {
            buffer.clear();
            if unit.is_none() {
                self.reader.get_mut().allowance = self.limits.max_line_bytes;
            }
            let event = self.reader.read_event_into(&mut buffer).map_err(|error| self.broken(error))?;
            let text = as_text(&event, self.limits.encoding, &self.reader.get_ref().place)?;
            match &event {
                Event::Start(start) => self.start(start, &mut unit)?,
                Event::DocType(_) => self.entities = Entities::declared(text),
                Event::End(_) if self.open.pop().is_some_and(|name| name == b"tu") && unit.is_some() => {
                    return Ok(unit);
                }
                Event::Eof if self.seen_root && self.open.is_empty() => return self.check_languages().map(|()| None),
                Event::Eof => return Err(self.broken("the file ends before `</tmx>`")),
                Event::Text(_) | Event::CData(_) => self.add_text(text, false, &mut unit),
                Event::GeneralRef(_) => self.add_text(text, true, &mut unit),
                _ => {}
            }
        }
    }

    /// Adds text, or the entity of that name, to the segment that is open.
    fn add_text(&self, text: &str, is_entity: bool, unit: &mut Option<Unit>) {
        let inside = |names: &[&[u8]]| self.open.iter().any(|name| names.contains(&&name[..]));
        let Some(Unit { variants, expanded, fault: fault @ None, .. }) = unit else { return };
        match variants.last_mut().filter(|_| inside(&[b"seg"]) && !inside(&CODES)) {
            Some((_, segment)) if is_entity => {
                *fault = self.entities.expand(text, segment, expanded, &self.limits).err()
            }
            Some((_, segment)) => segment.push_str(&text.replace("\r\n", "\n")),
            None => {}
        }
    }

    /// Refuses a file in which no unit has one of the languages asked for.
    fn check_languages(&self) -> Result<(), Error> {
        let missing = self.seen.iter().flatten().zip(&self.langs).find(|(seen, _)| self.asked && !**seen);
        let problem =
            missing.map(|(_, lang)| format!("no unit is in {lang}; name two languages of the file with `langs`"));
        problem.map_or(Ok(()), |problem| Err(self.reader.get_ref().place.refusal(problem)))
    }

    fn start(&mut self, start: &BytesStart<'_>, unit: &mut Option<Unit>) -> Result<(), Error> {
        let attribute = |name: &[u8]| {
            let found = start
                .attributes()
                .with_checks(false)
                .map_while(Result::ok)
                .find(|it| it.key.local_name().as_ref().eq_ignore_ascii_case(name))?;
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
                *unit = Some(Unit { place, id, variants: Vec::new(), expanded: 0, fault: None });
            }
            (b"tuv", Some(unit)) => unit.variants.push((attribute(b"lang").unwrap_or_default(), String::new())),
            _ => {}
        }
        self.open.push(name);
        let limit = self.limits.max_xml_depth;
        if self.open.len() > limit {
            let problem = format!("elements are nested deeper than the limit of {limit} (`max_xml_depth`)");
            return Err(self.reader.get_ref().place.refusal(problem));
        }
        Ok(())
    }

    fn entry(&mut self, Unit { place, id, mut variants, fault, .. }: Unit) -> Result<Entry, Error> {
        let malformed = |problem: &str| Err(place.malformed(problem).of_record(&id));
        if let Some(fault) = fault {
            return malformed(&fault);
        }
        if variants.iter().any(|(lang, _)| lang.is_empty()) {
            return malformed("a `<tuv>` of this unit has no language; give it `xml:lang`");
        }
        let tags = Vec::from_iter(variants.iter().map(|(lang, _)| lang.as_str())).join(", ");
        let mut sides = Vec::new();
        for nth in 0..2 {
            if self.langs.len() == nth {
                self.langs.extend(variants.first().map(|(lang, _)| lang.clone()));
            }
            let wanted = self.langs.get(nth).map_or("", String::as_str);
            let found = language::find(variants.iter().map(|(lang, _)| lang.as_str()), wanted);
            self.seen.get_or_insert_default()[nth] |= found.is_some();
            let (lang, text) = found.map_or((wanted.into(), String::new()), |at| variants.remove(at));
            let mut side = (self.side)(&text);
            side.lang = Some(Language::bare_code(&lang)).filter(|lang| !lang.is_empty());
            sides.push((side, found.is_some()));
        }
        // A unit may lack a translation. But one with none of the languages, or more than two, needs them named.
        if !variants.is_empty() && (!self.asked || sides.iter().all(|(_, found)| !found)) {
            return malformed(&format!("this unit is in {tags}; name two languages of the file with `langs`"));
        }
        let (target, source) = (sides.pop().map(|(side, _)| side), sides.pop().unwrap_or_default().0);
        let mut entry = Entry::new(&place, source, target);
        entry.record.id = id;
        Ok(entry)
    }
}
