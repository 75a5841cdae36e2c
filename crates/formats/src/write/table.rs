//! A record for people to read: its sentences, then each frame beside the one that translates it.
//!
//! The marks are ASCII, since Chinese terminals draw arrows and box lines two cells wide and others one.

use birole_record::{Argument, Frame, Link, Record};
use unicode_width::UnicodeWidthStr;

use super::grid;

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
    heading.extend(record.error.iter().map(|error| ["error".into(), error.clone()]));
    out += &grid::render(&heading, [false, true], width);

    let rows = frame_rows(record);
    if rows.is_empty() && record.error.is_none() {
        out += "\n(no predicates)\n";
    }
    out + &grid::render(&rows, WRAPS, width) + "\n"
}

fn frame_rows(record: &Record) -> Vec<Row> {
    let targets = record.target.as_ref().map_or(&[][..], |target| &target.frames);
    let pairs = record.pairs.as_deref().unwrap_or_default();
    let mut rows = Vec::new();
    for (source, pair, target) in beside(&record.source.frames, targets, pairs, |pair| (pair.source, pair.target)) {
        rows.push(Row::default());
        rows.push(row(source.map(predicate), pair.map(|_| "<======>".into()), target.map(predicate)));
        let [sources, targets] = [source, target].map(|frame| frame.map_or(&[][..], |frame| &frame.arguments));
        let links = pair.map_or(&[][..], |pair| &pair.links);
        for (source, link, target) in beside(sources, targets, links, |link| (link.source, link.target)) {
            rows.push(row(source.map(argument), link.map(arrow), target.map(argument)));
        }
    }
    rows
}

/// Each source in order, beside each target that it is joined to or else alone; then the targets that are left.
fn beside<'a, T, J>(
    sources: &'a [T],
    targets: &'a [T],
    joins: &'a [J],
    ends: impl Fn(&J) -> (usize, usize),
) -> Vec<(Option<&'a T>, Option<&'a J>, Option<&'a T>)> {
    let mut rows = Vec::new();
    for (at, source) in sources.iter().enumerate() {
        let before = rows.len();
        let own = joins.iter().filter(|join| ends(join).0 == at);
        rows.extend(own.map(|join| (Some(source), Some(join), targets.get(ends(join).1))));
        if rows.len() == before {
            rows.push((Some(source), None, None));
        }
    }
    let left = targets.iter().enumerate().filter(|(at, _)| joins.iter().all(|join| ends(join).1 != *at));
    rows.extend(left.map(|(_, target)| (None, None, Some(target))));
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
