//! gettext catalogues: a record for each message, and for each of its plural forms.

use std::iter;

use ferrocat_po::{PoItem, parse_po};

use super::{
    Entries, Entry, NewSide,
    text::{Line, Lines, blocks},
};
use crate::{Error, Place, language};

/// No language has more plural forms.
const MOST_FORMS: usize = 10;

/// Messages are parsed one by one, so that a fault costs one of them and each has its line.
pub(super) fn entries(lines: Lines, side: NewSide, wanted: &[String]) -> Entries {
    let (wanted, mut langs, limits) = (wanted.to_vec(), <[String; 2]>::default(), lines.limits);
    Box::new(blocks(parted(lines), limits).flat_map(move |block| {
        let entries = block.and_then(|block| {
            let (place, catalogue) = (&block[0].place, parse(&block)?);
            for header in catalogue.headers {
                let side =
                    ["X-Source-Language", "Language"].iter().position(|key| key.eq_ignore_ascii_case(&header.key));
                side.into_iter().for_each(|side| langs[side].clone_from(&header.value));
            }
            let count = block.iter().filter(|line| line.text.trim_start().starts_with("msgstr")).count();
            let items = catalogue.items.iter().filter(|item| !item.obsolete);
            let forms = items.flat_map(|item| forms(item, count).map(move |texts| (item, texts)));
            Ok(Vec::from_iter(
                forms.map(|(item, texts)| Ok(entry(item, language::ordered(texts.map(side), &langs, &wanted), place))),
            ))
        });
        entries.unwrap_or_else(|error| vec![Err(error)])
    }))
}

/// The lines with a blank one after each message and no other, since the format asks for none and allows any.
fn parted(lines: Lines) -> impl Iterator<Item = Result<Line, Error>> {
    let mut is_whole = false;
    lines.flat_map(move |line| {
        let text = line.as_ref().map_or("\"", |line| line.text.trim_start_matches("#~").trim());
        let (is_blank, is_translation) = (text.is_empty(), text.starts_with("msgstr"));
        let ends = is_whole && !(is_blank || is_translation || text.starts_with('"'));
        is_whole = is_translation || is_whole && !ends;
        let blank = line.as_ref().ok().filter(|_| ends).map(|line| Ok(Line { text: String::new(), ..line.clone() }));
        blank.into_iter().chain((!is_blank).then_some(line))
    })
}

fn parse(block: &[Line]) -> Result<ferrocat_po::PoFile, Error> {
    let fault =
        |line: &Line, problem: &str| line.place.malformed(format!("{problem}; `msgfmt --check` shows how to mend it"));
    let mut keywords = Vec::new();
    for line in block {
        let text = line.text.trim_start_matches("#~").trim();
        let form =
            text.strip_prefix("msgstr[").map(|rest| rest.split(']').next().and_then(|it| it.parse::<usize>().ok()));
        // The parser takes both of these for sound.
        if form.is_some_and(|form| form.is_none_or(|form| form >= MOST_FORMS)) {
            return Err(fault(line, "this is not the number of a plural form"));
        } else if !line.text.trim_start().starts_with('#') {
            let unescaped = text.replace("\\\\", "").replace("\\\"", "");
            if unescaped.matches('"').count() != 2 || !unescaped.ends_with('"') {
                return Err(fault(line, "this line is not one text in quotes"));
            }
            keywords.extend(text.split([' ', '\t', '[', '"']).next().filter(|it| ["msgid", "msgstr"].contains(it)));
        }
    }
    keywords.dedup_by(|next, last| *next == "msgstr" && next == last);
    if !matches!(keywords[..], [] | ["msgid", "msgstr"]) {
        return Err(fault(&block[0], "this message is not a `msgid` and then its `msgstr`"));
    }
    parse_po(&String::from_iter(block.iter().flat_map(|line| [line.text.as_str(), "\n"]))).map_err(|error| {
        let line = error.position().and_then(|at| block.get(at.line().checked_sub(1)?));
        fault(line.unwrap_or(&block[0]), error.message())
    })
}

/// Each source with its translation, of which the file gives `count`. In a language with one form, such as Chinese,
/// that translates the plural too.
fn forms(item: &PoItem, count: usize) -> impl Iterator<Item = [&str; 2]> {
    let first = item.msgstr.first().unwrap_or_default();
    let plurals = item.msgid_plural.iter().flat_map(move |plural| {
        (1..count.max(2)).map(move |form| [plural, item.msgstr.get(form).filter(|_| count > 1).unwrap_or(first)])
    });
    iter::once([item.msgid.as_str(), first]).chain(plurals)
}

fn entry(item: &PoItem, [source, target]: [birole_record::Side; 2], place: &Place) -> Entry {
    let mut entry = Entry::new(place, source, Some(target));
    let extra = &mut entry.record.extra;
    extra.extend(item.msgctxt.as_deref().map(|context| ("msgctxt".into(), context.into())));
    let comments = Vec::from_iter(item.extracted_comments.iter().chain(item.comments.iter()).cloned());
    let lists = [("references", item.references.as_slice()), ("comments", &comments), ("flags", item.flags.as_slice())];
    extra.extend(lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(name, list)| (name.into(), list.into())));
    entry
}
