//! TMX 1.4 translation memories, a unit at a time.

use birole_record::{Language, Record};

use super::{
    segment,
    stream::{Element, Node, XmlStream},
};
use crate::{
    Error, Place, language,
    read::{Entries, Entry, NewSide, text::Lines},
    write::tmx::SCORE,
};

struct Units {
    xml: XmlStream,
    side: NewSide,
    /// The source's language and the target's: those asked for, then the header's, then as they come.
    langs: Vec<String>,
    /// How many of them were asked for.
    asked: usize,
    /// Whether some unit has had the source's language, and the target's; nothing before the first unit.
    seen: Option<[bool; 2]>,
    ended: bool,
}

struct Unit {
    place: Place,
    element: Element,
    /// Each language's tag and text.
    variants: Vec<(String, String)>,
    score: Option<serde_json::Number>,
    fault: Option<String>,
}

pub(crate) fn entries(lines: Lines, side: NewSide, langs: &[String]) -> Entries {
    let xml = XmlStream::new(lines.bytes, lines.place, "tmx", lines.limits);
    Box::new(Units { xml, side, langs: langs.to_vec(), asked: langs.len(), seen: None, ended: false })
}

impl Iterator for Units {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let unit = (!self.ended).then(|| self.next_unit())?;
        self.ended = !matches!(unit, Ok(Some(_)));
        unit.transpose().map(|unit| self.entry(unit?))
    }
}

/// The language that an element names as the source's, unless it leaves that open.
fn source_language(element: &Element) -> Option<String> {
    Some(element.get("srclang")).filter(|lang| !lang.is_empty() && !lang.starts_with('*')).map(String::from)
}

impl Units {
    fn next_unit(&mut self) -> Result<Option<Unit>, Error> {
        while let Some(node) = self.xml.next_node()? {
            match node {
                Node::Start(header) if header.name == "header" && self.langs.is_empty() => {
                    self.langs.extend(source_language(&header));
                }
                Node::Start(unit) if unit.name == "tu" => return self.unit(unit).map(Some),
                _ => {}
            }
        }
        self.check_languages().map(|()| None)
    }

    fn unit(&mut self, element: Element) -> Result<Unit, Error> {
        let (place, xml) = (self.xml.place().clone(), &mut self.xml);
        let (depth, mut unit) = (xml.depth(), Unit { place, element, variants: Vec::new(), score: None, fault: None });
        xml.start_unit();
        while let Some(node) = xml.next_within(depth)? {
            let Node::Start(element) = node else { continue };
            match (element.name.as_str(), unit.variants.last_mut()) {
                ("tu", _) => return Err(xml.broken("a `<tu>` stands inside another")),
                ("tuv", _) => unit.variants.push((element.get("lang").into(), String::new())),
                ("seg", Some((_, text))) => *text += &segment::text(xml, &mut unit.fault)?,
                ("prop", _) if element.get("type") == SCORE => unit.score = xml.pass()?.trim().parse().ok(),
                _ => {}
            }
        }
        Ok(unit)
    }

    /// Refuses a file in which no unit has one of the languages asked for.
    fn check_languages(&self) -> Result<(), Error> {
        let missing = self.seen.iter().flatten().zip(&self.langs).find(|(seen, _)| self.asked > 1 && !**seen);
        let problem =
            missing.map(|(_, lang)| format!("no unit is in {lang}; name two languages of the file with `langs`"));
        problem.map_or(Ok(()), |problem| Err(self.xml.place().refusal(problem)))
    }

    fn entry(&mut self, Unit { place, element, mut variants, score, fault }: Unit) -> Result<Entry, Error> {
        let id = element.get("tuid");
        let malformed = |problem: &str| Err(place.malformed(problem).of_record(id));
        if let Some(fault) = fault {
            return malformed(&fault);
        }
        if variants.iter().any(|(lang, _)| lang.is_empty()) {
            return malformed("a `<tuv>` of this unit has no language; give it `xml:lang`");
        }
        let tags = Vec::from_iter(variants.iter().map(|(lang, _)| lang.as_str())).join(", ");
        // A unit's own source comes before the file's, and then its target is whatever else it has.
        let is_other = |own: &String| {
            self.langs.first().is_some_and(|it| language::find([own.as_str()].into_iter(), it).is_none())
        };
        let own = source_language(&element).filter(|_| self.asked == 0);
        let mut turned = own.clone().filter(is_other).map(|own| vec![own]);
        self.langs.extend(own.filter(|_| self.langs.is_empty()));
        let (langs, mut sides, mut taken) = (turned.as_mut().unwrap_or(&mut self.langs), Vec::new(), Vec::new());
        for nth in 0..2 {
            if langs.len() == nth {
                langs.extend(variants.first().map(|(lang, _)| lang.clone()));
            }
            let wanted = langs.get(nth).map_or("", String::as_str);
            let found = language::find(variants.iter().map(|(lang, _)| lang.as_str()), wanted);
            self.seen.get_or_insert_default()[nth] |= found.is_some();
            let (lang, text) = found.map_or((wanted.into(), String::new()), |at| variants.remove(at));
            let mut side = (self.side)(&text);
            side.lang = Some(Language::bare_code(&lang)).filter(|lang| !lang.is_empty());
            taken.extend(found.map(|_| lang));
            sides.push(side);
        }
        if let Some((lang, _)) = variants.iter().find(|(lang, _)| taken.iter().any(|it| it.eq_ignore_ascii_case(lang)))
        {
            return malformed(&format!("this unit has several texts in {lang}; give each a unit of its own"));
        }
        // A unit may lack a translation. But one with none of the languages, or more than two, needs them named.
        if !variants.is_empty() && (self.asked < 2 || taken.is_empty()) {
            return malformed(&format!("this unit is in {tags}; name two languages of the file with `langs`"));
        }
        let mut entry = Entry::new(&place, sides.remove(0), sides.pop());
        entry.record.id = id.into();
        entry.record.extra.extend(score.map(|score| (Record::ALIGNMENT_SCORE.into(), score.into())));
        Ok(entry)
    }
}
