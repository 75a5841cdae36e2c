//! A spreadsheet with a row for each argument and its partner. A frame or a record that has none still has a row.

use birole_record::{Argument, Frame, Record, Side, Span};

use super::side_by_side::{self, FramePair, Pieces};

/// The columns that each side has, after its name.
const SIDE: [&str; 12] = [
    "lang",
    "text",
    "predicate",
    "predicate_start",
    "predicate_end",
    "roleset",
    "role",
    "argument",
    "argument_start",
    "argument_end",
    "score",
    "meaning",
];

/// A cell, which is a number or a text of the user's.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum Cell<'a> {
    /// Nothing.
    Empty,
    /// A count or an offset.
    Whole(usize),
    /// A score.
    Real(f32),
    /// Text.
    Text(std::borrow::Cow<'a, str>),
}

/// The names of the columns of [`rows`].
pub fn columns() -> Vec<String> {
    let sides = ["source", "target"].into_iter().flat_map(|side| SIDE.map(|name| format!("{side}_{name}")));
    ["id", "row"]
        .map(String::from)
        .into_iter()
        .chain(sides)
        .chain(["link_score", "check_score", "findings", "error"].map(String::from))
        .collect()
}

/// The record with a row for each argument and its partner.
pub fn rows(record: &Record) -> Vec<Vec<Cell<'_>>> {
    let mut all: Vec<(_, Pieces<'_>)> = Vec::new();
    for FramePair { frames, arguments } in side_by_side::frames(record) {
        all.extend(arguments.is_empty().then_some((frames, (None, None, None))));
        all.extend(arguments.into_iter().map(|arguments| (frames, arguments)));
    }
    if all.is_empty() {
        all.push(Default::default());
    }
    let findings = record.check.as_ref().map_or(Cell::Empty, |check| {
        Cell::Text(Vec::from_iter(check.findings.iter().map(ToString::to_string)).join("; ").into())
    });
    let rows = all.into_iter().zip(1..).map(|((frames, (source, link, target)), row)| {
        let mut cells = vec![text(Some(&record.id)), Cell::Whole(row)];
        cells.extend(half(Some(&record.source), frames[0], source));
        cells.extend(half(record.target.as_ref(), frames[1], target));
        cells.extend([link.and_then(|link| link.score), record.check.as_ref().map(|check| check.score)].map(score));
        cells.extend([findings.clone(), text(record.error.as_deref())]);
        cells
    });
    rows.collect()
}

fn text(text: Option<&str>) -> Cell<'_> {
    text.map_or(Cell::Empty, |text| Cell::Text(text.into()))
}

fn score(score: Option<f32>) -> Cell<'static> {
    score.map_or(Cell::Empty, Cell::Real)
}

fn span(span: Option<&Span>) -> [Cell<'_>; 3] {
    span.map_or([const { Cell::Empty }; 3], |it| {
        [text(Some(&it.text)), Cell::Whole(it.chars.start), Cell::Whole(it.chars.end)]
    })
}

fn half<'a>(side: Option<&'a Side>, frame: Option<&'a Frame>, argument: Option<&'a Argument>) -> Vec<Cell<'a>> {
    let mut cells = vec![text(side.and_then(|side| side.lang.as_deref())), text(side.map(|side| side.text.as_str()))];
    cells.extend(span(frame.map(|frame| &frame.predicate)));
    cells.extend([text(frame.and_then(|frame| frame.roleset.as_deref())), text(argument.map(|it| it.role.as_str()))]);
    cells.extend(span(argument.map(|argument| &argument.span)));
    cells.extend([score(argument.and_then(|it| it.score)), text(argument.and_then(|it| it.meaning.as_deref()))]);
    cells
}

/// With the byte-order mark, without which Excel does not take a file for UTF-8.
pub(super) fn header(columns: &[String]) -> String {
    format!("\u{feff}{}\r\n", columns.join(","))
}

pub(super) fn render(rows: Vec<Vec<Cell<'_>>>) -> csv::Result<Vec<u8>> {
    let mut out = Vec::new();
    // All text is quoted, so that a semicolon in it starts no cell where that is the separator.
    let mut builder = csv::WriterBuilder::new();
    let mut writer =
        builder.terminator(csv::Terminator::CRLF).quote_style(csv::QuoteStyle::NonNumeric).from_writer(&mut out);
    for row in rows {
        writer.write_record(row.into_iter().map(|cell| match cell {
            Cell::Empty => String::new(),
            Cell::Whole(number) => number.to_string(),
            Cell::Real(number) => number.to_string(),
            Cell::Text(text) if needs_guard(&text) => format!("'{text}"),
            Cell::Text(text) => text.into(),
        }))?;
    }
    writer.flush()?;
    drop(writer);
    Ok(out)
}

/// Whether a spreadsheet could take the text for a formula, or a reader for a text that is already guarded.
fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

pub(crate) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}
