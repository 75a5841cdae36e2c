//! A record for people to read: its sentences, then each frame beside the one that translates it.
//!
//! The marks are ASCII, since Chinese terminals draw arrows and box lines two cells wide and others one.

use birole_record::{Argument, Frame, Link, Record};
use unicode_width::UnicodeWidthStr;

use super::{
    grid,
    side_by_side::{self, FramePair},
};

/// Role, text, score and meaning.
type Half = [String; 4];
/// The source's half, the link, and the target's half.
type Row = [String; 9];

const WRAPS: [bool; 9] = [false, true, false, true, false, false, true, false, true];

pub(super) fn render(record: &Record, width: usize) -> String {
    let title = format!("== {} ", grid::printable(&record.id));
    let mut out = format!("{title}{}\n", "=".repeat(width.min(200).saturating_sub(title.width())));

    let sides = record.sides().zip(["source", "target"]);
    let mut heading: Vec<[String; 2]> =
        sides.map(|(side, name)| [side.lang.as_deref().unwrap_or(name).into(), side.text.trim().into()]).collect();
    for check in record.check.iter() {
        heading.push(["score".into(), format!("{:.2}", check.score)]);
        heading.extend(check.findings.iter().map(|finding| ["found".into(), finding.to_string()]));
    }
    heading.extend(record.error.iter().map(|error| ["error".into(), error.clone()]));
    out += &grid::render(&heading, &[false, true], width);

    let rows = frame_rows(record);
    if rows.is_empty() && record.error.is_none() {
        out += "\n(no predicates)\n";
    }
    out + &grid::render(&rows, &WRAPS, width) + "\n"
}

fn frame_rows(record: &Record) -> Vec<Row> {
    let mut rows = Vec::new();
    for FramePair { frames: [source, target], arguments } in side_by_side::frames(record) {
        rows.push(Row::default());
        rows.push(row(source.map(predicate), source.and(target).map(|_| "<======>".into()), target.map(predicate)));
        for (source, link, target) in arguments {
            rows.push(row(source.map(argument), link.map(arrow), target.map(argument)));
        }
    }
    rows
}

fn row(source: Option<Half>, link: Option<String>, target: Option<Half>) -> Row {
    let mut cells =
        source.unwrap_or_default().into_iter().chain([link.unwrap_or_default()]).chain(target.unwrap_or_default());
    std::array::from_fn(|_| cells.next().unwrap_or_default())
}

fn predicate(frame: &Frame) -> Half {
    let sense: Vec<&str> = [&frame.roleset, &frame.meaning].into_iter().flatten().map(String::as_str).collect();
    ["V".into(), frame.predicate.text.clone(), String::new(), sense.join(": ")]
}

fn argument(argument: &Argument) -> Half {
    let score = argument.score.map(|score| format!("{score:.2}")).unwrap_or_default();
    [argument.role.to_string(), argument.span.text.clone(), score, argument.meaning.clone().unwrap_or_default()]
}

fn arrow(link: &Link) -> String {
    link.score.map_or("<------>".into(), |score| format!("<-{score:.2}->"))
}
