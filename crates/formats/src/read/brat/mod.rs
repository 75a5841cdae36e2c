//! brat's stand-off files. Each line of the text is a record, and is a pair if it holds `|||`.

mod annotations;

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

use annotations::{Annotations, Event};
use birole_record::{Argument, Bounds, CharRange, Frame, Link, Pair, Record, Role, Side, json};

use super::{
    Entries, Entry, NewSide,
    text::{Lines, is_stdin, name, split_lines},
};
use crate::{
    Error, Place, ReadLimits,
    write::brat::{SEPARATOR, text_path},
};

pub(super) fn entries(
    path: &Path,
    side: NewSide,
    limits: &ReadLimits,
    notes: &mut Vec<String>,
) -> Result<Entries, Error> {
    if is_stdin(path) {
        return Err(Error::Unusable {
            file: name(path),
            problem: "brat's annotations have their text beside them; name the .ann file",
        });
    }
    let (lines, text_path) = (Lines::open(path, limits)?.whole()?, text_path(path));
    let text = Lines::open(&text_path, limits)?.whole()?;
    let annotations = Annotations::parse(&lines, &name(path))?;
    // brat counts a CRLF as two characters, but the file may have got its CRs later.
    let text = match annotations.check(&text) {
        Ok(()) => text,
        Err(fault) => Some(text.replace("\r\n", "\n")).filter(|text| annotations.check(text).is_ok()).ok_or(fault)?,
    };
    if annotations.unused > 0 {
        notes.push(format!(
            "{}: {} annotations are part of no frame, and are passed over",
            name(path),
            annotations.unused
        ));
    }
    let by_start =
        BTreeMap::from_iter(annotations.events.iter().enumerate().map(|(nth, it)| ((it.pieces[0].start, nth), it)));
    let (file, mut start, bounds) = (name(&text_path).into(), 0, limits.bounds());
    let mut place = Place { file, line: 0 };
    let entries = split_lines(&text).map(|line| {
        let chars = CharRange::new(start, start + line.chars().count());
        (start, place.line) = (chars.end, place.line + 1);
        let events = Vec::from_iter(by_start.range((chars.start, 0)..(chars.end, 0)).map(|(_, event)| *event));
        let record = record(line.trim_end_matches(['\r', '\n']), chars.start, &events, &annotations, side, bounds);
        Ok(Entry { record: record.map_err(|problem| place.malformed(problem))?, place: place.clone() })
    });
    Ok(Box::new(Vec::from_iter(entries).into_iter()))
}

/// Where a frame or an argument went: its side, its frame there, and for an argument its place in that.
type Placed = (usize, usize, Option<usize>);

/// The record of a line that starts at the character `start`, with the events whose triggers are in it.
fn record(
    line: &str,
    start: usize,
    events: &[&Event<'_>],
    all: &Annotations<'_>,
    new_side: NewSide,
    bounds: Bounds,
) -> Result<Record, String> {
    bounds.check_frames(line, events.iter().map(|event| event.size()))?;
    let (source, target) = line.split_once(SEPARATOR).map_or((line, None), |(source, target)| (source, Some(target)));
    let starts = [start, start + source.chars().count() + SEPARATOR.len()];
    let mut record = Record::new("", new_side(source), target.map(new_side));
    let mut placed = HashMap::<&str, Vec<Placed>>::new();
    for event in events {
        let which = usize::from(target.is_some() && event.pieces[0].start >= starts[1]);
        let Some(side) = record.sides_mut().nth(which) else { continue };
        let (frame, ids) = frame(event, side, starts[which])?;
        placed.entry(event.id).or_default().push((which, side.frames.len(), None));
        for (nth, id) in ids.into_iter().enumerate() {
            placed.entry(id).or_default().push((which, side.frames.len(), Some(nth)));
        }
        side.frames.push(frame);
    }
    let mut pairs = BTreeMap::<_, Vec<Link>>::new();
    for (id, ends) in &placed {
        for other in all.partners.get(id).into_iter().flatten().filter_map(|other| placed.get(other)?.first()) {
            let ((0, source, from), (1, target, to)) = (ends[0].min(*other), ends[0].max(*other)) else { continue };
            let links = pairs.entry((source, target)).or_default();
            links.extend(from.zip(to).map(|(source, target)| Link { source, target, score: None }));
            links.sort_by_key(|link| (link.source, link.target));
        }
    }
    let pairs = pairs.into_iter().map(|((source, target), links)| Pair { source, target, links });
    record.pairs = target.map(|_| pairs.collect());
    json::put_in_text_order(&mut record);
    Ok(record)
}

/// An event as a frame of the side that starts at the character `start`, with the id of each argument. The further
/// pieces of a span continue its role.
fn frame<'a>(event: &Event<'a>, side: &Side, start: usize) -> Result<(Frame, Vec<&'a str>), String> {
    let span = |id: &str, chars: CharRange| {
        let within = chars.start.checked_sub(start).map(|from| CharRange::new(from, from + chars.len()));
        within.and_then(|chars| json::char_span(side, chars).ok()).ok_or_else(|| {
            format!("{id} does not lie on the words of its predicate's line; put each sentence on a line of its own")
        })
    };
    let (mut frame, mut ids) = (Frame::new(span(event.id, event.pieces[0])?), Vec::new());
    frame.roleset = event.roleset.map(String::from);
    let verb = ("V", "", &event.pieces);
    for (role, id, pieces) in event.arguments.iter().map(|(role, id, pieces)| (*role, *id, pieces)).chain([verb]) {
        for (nth, &piece) in pieces.iter().enumerate().skip(usize::from(id.is_empty())) {
            let role = format!("{}{role}", if nth > 0 && !role.starts_with("C-") { "C-" } else { "" });
            frame.arguments.push(Argument::new(role.parse::<Role>().map_err(|it| it.to_string())?, span(id, piece)?));
            ids.push(id);
        }
    }
    Ok((frame, ids))
}
