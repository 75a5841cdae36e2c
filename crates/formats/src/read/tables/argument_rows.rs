//! The CSV that this crate writes, with a row for each argument and its partner, as records again. It has no tokens.

use std::{collections::HashMap, iter};

use birole_record::{
    Argument, Bounds, CharRange, Frame, Link, Pair, Record, Side, Span,
    json::{char_span, put_in_text_order},
};

use super::cells::Row;
use crate::{
    Error,
    read::{Entries, Entry, NewSide},
    write::csv::unguarded,
};

type Columns = HashMap<String, usize>;

pub(crate) fn fits(names: &[String]) -> bool {
    ["row", "source_text", "source_predicate_start"]
        .iter()
        .all(|name| names.iter().any(|it| it.eq_ignore_ascii_case(name)))
}

struct Cells<'a> {
    row: &'a Row,
    columns: &'a Columns,
}

impl<'a> Cells<'a> {
    fn text(&self, name: &str) -> &'a str {
        self.columns.get(name).and_then(|&at| self.row.cells.get(at)).map_or("", |cell| unguarded(cell))
    }

    fn given(&self, name: &str) -> Option<String> {
        Some(self.text(name)).filter(|text| !text.is_empty()).map(String::from)
    }

    /// Some locales save a decimal comma.
    fn number<T: std::str::FromStr>(&self, name: &str) -> Result<Option<T>, String> {
        let parse = |text: String| {
            text.trim().replace(',', ".").parse().map_err(|_| format!("{name} is {text:?}; give a number"))
        };
        self.given(name).map(parse).transpose()
    }

    fn span(&self, name: &str, side: &Side) -> Result<Option<Span>, String> {
        let range = self.number(&format!("{name}_start"))?.zip(self.number(&format!("{name}_end"))?);
        let span = range.map(|(start, end)| char_span(side, CharRange::new(start, end))).transpose();
        match (span.map_err(|problem| format!("{name}{problem}"))?, self.text(name)) {
            (None, "") => Ok(None),
            (Some(span), text) if span.text == text => Ok(Some(span)),
            (_, text) => Err(format!("{name} is {text:?}, which is not what its start and end hold; correct them")),
        }
    }

    /// Adds the row's frame and argument to the side, unless they are there, and gives their places.
    fn add_to(&self, side: &mut Side, name: &str) -> Result<(Option<usize>, Option<usize>), String> {
        let Some(predicate) = self.span(&format!("{name}_predicate"), side)? else { return Ok((None, None)) };
        let mut frame = Frame::new(predicate);
        frame.roleset = self.given(&format!("{name}_roleset"));
        let frame = place(&mut side.frames, frame, |a, b| a.predicate == b.predicate);
        let Some(span) = self.span(&format!("{name}_argument"), side)? else { return Ok((Some(frame), None)) };
        let role = self.text(&format!("{name}_role")).parse().map_err(|error| format!("{error}"))?;
        let mut argument = Argument::new(role, span);
        (argument.score, argument.meaning) =
            (self.number(&format!("{name}_score"))?, self.given(&format!("{name}_meaning")));
        Ok((Some(frame), Some(place(&mut side.frames[frame].arguments, argument, PartialEq::eq))))
    }
}

fn place<T>(items: &mut Vec<T>, item: T, same: impl Fn(&T, &T) -> bool) -> usize {
    items.iter().rposition(|other| same(other, &item)).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

pub(crate) fn entries(
    rows: impl Iterator<Item = Result<Row, Error>> + Send + 'static,
    names: &[String],
    new_side: NewSide,
    bounds: Bounds,
) -> Entries {
    let (columns, mut rows): (Columns, _) =
        (names.iter().map(|name| name.to_lowercase()).zip(0..).collect(), rows.peekable());
    Box::new(iter::from_fn(move || {
        Some(rows.next()?.and_then(|first| {
            let head = Cells { row: &first, columns: &columns };
            let continues = |row: &Row| {
                let next = Cells { row, columns: &columns };
                next.text("row") != "1"
                    && ["id", "source_text", "target_text"].iter().all(|it| next.text(it) == head.text(it))
            };
            let mut record = bare(&head, new_side);
            let mut add = |row: &Row| {
                let added = add(&mut record, &Cells { row, columns: &columns });
                let arguments = |frame: &Frame| frame.arguments.len();
                let within = |side: &Side| bounds.check_frames(&side.text, side.frames.iter().map(arguments));
                added.and_then(|()| record.sides().try_for_each(within)).map_err(|it| row.place.malformed(it))
            };
            let rest = iter::from_fn(|| rows.next_if(|row| row.as_ref().is_ok_and(continues))?.ok());
            let added = rest.fold(add(&first), |added, row| added.and_then(|()| add(&row)));
            added.map_err(|error| error.of_record(&record.id))?;
            put_in_text_order(&mut record);
            Ok(Entry { record, place: first.place.clone() })
        }))
    }))
}

fn bare(cells: &Cells<'_>, new_side: NewSide) -> Record {
    let [source, target] = ["source", "target"].map(|name| {
        let mut side = new_side(cells.text(&format!("{name}_text")));
        side.lang = cells.given(&format!("{name}_lang"));
        side
    });
    let mut record = Record::new(cells.text("id"), source, Some(target).filter(|target| *target != Side::default()));
    (record.pairs, record.error) = (record.target.is_some().then(Vec::new), cells.given("error"));
    record
}

fn add(record: &mut Record, cells: &Cells<'_>) -> Result<(), String> {
    let source = cells.add_to(&mut record.source, "source")?;
    let (Some(target), Some(pairs)) = (&mut record.target, &mut record.pairs) else { return Ok(()) };
    let ((Some(source), from), (Some(target), to)) = (source, cells.add_to(target, "target")?) else { return Ok(()) };
    let pair =
        place(pairs, Pair { source, target, links: Vec::new() }, |a, b| (a.source, a.target) == (b.source, b.target));
    let score = cells.number("link_score")?;
    pairs[pair].links.extend(from.zip(to).map(|(source, target)| Link { source, target, score }));
    Ok(())
}
