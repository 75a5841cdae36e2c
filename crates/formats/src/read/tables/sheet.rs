//! CSV and TSV as spreadsheets save them: the first lines show the separator, and where the header stands.

use std::{cmp::Reverse, collections::VecDeque};

use super::{
    argument_rows,
    cells::{Dialect, Row, Rows, whole_rows},
    columns::{Columns, REMEDY},
};
use crate::{
    Error, InputFormat,
    read::{
        Entries, NewSide, ReadOptions,
        text::{Line, Lines},
    },
};

/// The header is sought in this many rows.
const TOP: usize = 20;
/// Past this many bytes, an open quote among them is more likely a stray one than a cell that goes on.
const MOST_TOP_BYTES: usize = 1 << 15;

pub(crate) fn entries(
    mut lines: Lines,
    format: InputFormat,
    new_side: NewSide,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Entries, Error> {
    let (is_csv, mut ahead) = (format == InputFormat::Csv, VecDeque::<Result<Line, Error>>::new());
    // Standard input may be typed, so a TSV's first pair must be labelled without waiting for more lines.
    let (is_typed, has_two) = (lines.is_pipe && !is_csv, |line: &Line| line.text.trim().contains('\t'));
    // Line breaks inside a CSV's quoted cells do not count, within reason.
    let (mut row_count, mut is_in_quotes, mut bytes) = (0, false, 0);
    while row_count < TOP
        && !(is_typed && ahead.iter().flatten().any(has_two))
        && let Some(line) = lines.next()
    {
        let text = line.as_ref().map_or("", |line| &line.text);
        is_in_quotes ^= is_csv && text.matches('"').count() % 2 == 1;
        bytes += text.len() + 1;
        row_count += usize::from(!is_in_quotes || bytes > MOST_TOP_BYTES);
        ahead.push_back(line);
    }
    if let Some(Err(error)) = ahead.pop_back_if(|line| line.as_ref().is_err_and(|error| !error.is_local())) {
        return Err(error);
    }
    let told =
        ahead.front().and_then(|line| line.as_ref().ok()?.text.trim_matches('"').strip_prefix("sep=")?.chars().next());
    let has_tabs = ahead.iter().flatten().any(|line| line.text.contains('\t'));
    let separators =
        told.map_or(if is_csv || !has_tabs { vec!['\t', ';', ','] } else { vec!['\t'] }, |told| vec![told]);
    ahead.drain(..usize::from(told.is_some()));
    let dialects = Vec::from_iter(separators.into_iter().map(|separator| Dialect {
        separator,
        always_quotes: true,
        spaced: false,
    }));
    let top: Vec<Line> = ahead.iter().flatten().cloned().collect();
    let rows = |dialect| top_rows(&top, dialect, is_csv);

    let Some((at, dialect, header, columns)) = find_header(&rows, &dialects, options) else {
        let dialect = if is_csv { likeliest(&rows, &dialects) } else { dialects[0] };
        let (columns, width) = without_header(&rows(dialect), if is_csv { 1 } else { 2 }, options)?;
        let rows = Rows { ahead, lines, dialect: Dialect { always_quotes: is_csv, ..dialect }, width };
        // A TSV with no header is a line-aligned corpus, so its blank lines are kept as records.
        let rows = rows.filter(move |row| !(is_csv && row.as_ref().is_ok_and(|row| row.filled() == 0)));
        return Ok(Box::new(rows.map(move |row| columns.entry(&row?, new_side))));
    };
    let place = header.place.clone();
    let columns = columns.and_then(within_width).map_err(|problem| place.refusal(problem))?;
    let all = rows(dialect);
    let (above, after_header) = (&all[..at], header.last_line);
    // For each side, whether its cell is ASCII, if it is filled. This tells a title row from the data rows under it.
    let scripts = |row: &Row| -> Option<Vec<bool>> {
        columns
            .sides
            .iter()
            .map(|&side| row.cells.get(side).filter(|it| !it.trim().is_empty()).map(|it| it.is_ascii()))
            .collect()
    };
    let below = Vec::from_iter(all[at + 1..].iter().filter_map(scripts));
    if columns.sides.len() == 2
        && above.last().and_then(scripts).is_some_and(|it| below.is_empty() || below.contains(&it))
    {
        return Err(
            place.refusal("this looks like the header, but the row above it like a pair; remove the one that is not")
        );
    }
    if above.iter().any(|row| row.filled() > 0) {
        notes.push(format!("{place} is the header, and what stands above it is passed over"));
    }
    if columns.sides.len() == 1 && columns.names.len() > 1 && options.columns.is_empty() {
        notes.push(format!(
            "{place}: only {:?} is known to hold text; for a pair, {REMEDY}",
            columns.names[columns.sides[0]]
        ));
    }
    ahead.retain(|line| match line {
        Ok(line) => line.place.line > after_header,
        Err(error) => matches!(error, Error::Malformed { place: at, .. } if at.line > after_header),
    });
    let text = top.iter().find(|line| line.place == place).map_or("", |line| &line.text);
    let width = header.cells.len();
    let spaced = text.contains(dialect.separator)
        && header.last_line == place.line
        && text.split(dialect.separator).skip(1).all(|cell| cell.starts_with(' '));
    let dialect =
        Dialect { always_quotes: is_csv || dialect.separator != '\t' || text.starts_with('"'), spaced, ..dialect };
    // Files that were joined end to end have their header again.
    let names = columns.names.clone();
    let is_data = move |row: &Row| row.filled() > 0 && !row.cells[..row.width()].iter().map(|it| it.trim()).eq(&names);
    let rows = Rows { ahead, lines, dialect, width }.filter(move |row| row.as_ref().map_or(true, &is_data));
    if argument_rows::fits(&columns.names) && options.columns.is_empty() {
        return Ok(argument_rows::entries(rows, &columns.names, new_side));
    }
    Ok(Box::new(rows.map(move |row| columns.entry(&row?, new_side))))
}

/// The rows of the first lines. Only a CSV's cells are taken to run over several, since a TSV's quotes may be text.
fn top_rows(lines: &[Line], dialect: Dialect, is_csv: bool) -> Vec<Row> {
    if is_csv {
        whole_rows(lines, dialect)
    } else {
        lines.chunks(1).flat_map(|line| whole_rows(line, dialect)).collect()
    }
}

type Header = (usize, Dialect, Row, Result<Columns, String>);

/// The first line that names both sides; or else one side, with no more than a title above it.
fn find_header(rows: &dyn Fn(Dialect) -> Vec<Row>, dialects: &[Dialect], options: &ReadOptions) -> Option<Header> {
    let mut headers = Vec::new();
    for &dialect in dialects {
        let mut under_rows = false;
        for (at, row) in rows(dialect).into_iter().enumerate() {
            let columns = Columns::from_header(&row, options);
            let is_lone = |columns: &Result<Columns, String>| columns.as_ref().is_ok_and(|it| it.sides.len() == 1);
            let columns = columns.filter(|it| {
                !(is_lone(it) && options.columns.is_empty() && (under_rows || at > 0 && row.filled() == 1))
            });
            under_rows |= row.filled() > 1;
            headers.extend(
                columns
                    .map(|columns| ((is_lone(&columns), at, usize::MAX - row.filled()), (at, dialect, row, columns))),
            );
        }
    }
    headers.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, header)| header)
}

/// The width that most of the rows have, and how many have it.
fn usual_width(rows: &[Row]) -> (usize, usize) {
    let widths = || rows.iter().filter(|row| row.filled() > 0).map(|row| row.cells.len());
    widths()
        .rev()
        .map(|width| (width, widths().filter(|&it| it == width).count()))
        .max_by_key(|it| it.1)
        .unwrap_or((0, 0))
}

/// The dialect that parts the most rows into equally many cells. Ties go to the one with the fewest odd cells, and then
/// to the last, which is the standard comma.
fn likeliest(rows: &dyn Fn(Dialect) -> Vec<Row>, dialects: &[Dialect]) -> Dialect {
    let fit = |dialect: &&Dialect| {
        let rows = rows(**dialect);
        let (width, fitting) = usual_width(&rows);
        let misfits = rows.iter().filter(|row| row.filled() > 0).count() - fitting;
        (width > 1).then(|| Reverse((misfits, rows.iter().map(odd_cells).sum::<usize>())))
    };
    dialects.iter().filter(|dialect| fit(dialect).is_some()).max_by_key(fit).copied().unwrap_or(dialects[0])
}

/// How many of a row's cells suggest that it was cut at punctuation inside a text. Such a cell is blank, holds both
/// Latin letters and others, or ends where prose goes on, as `A cat` does in `A cat, or two`.
fn odd_cells(row: &Row) -> usize {
    let has_letters = |cell: &str, ascii| cell.contains(|c: char| c.is_alphabetic() && c.is_ascii() == ascii);
    let is_mixed = |cell: &str| has_letters(cell, true) && has_letters(cell, false);
    let goes_on = |pair: &&[String]| pair[0].ends_with(|c: char| c.is_ascii_alphanumeric()) && pair[1].starts_with(' ');
    row.cells.iter().filter(|cell| cell.trim().is_empty() || is_mixed(cell)).count()
        + row.cells.windows(2).filter(goes_on).count()
}

/// The columns, of which there are `fewest` at least, and how many cells a row has with its empty ones at the end.
fn without_header(top: &[Row], fewest: usize, options: &ReadOptions) -> Result<(Columns, usize), Error> {
    let (cells, _) = usual_width(top);
    let usual = Vec::from_iter(top.iter().filter(|row| row.cells.len() == cells && row.filled() > 0));
    let width = usual.iter().map(|row| row.width()).fold(fewest.max(cells.min(2)), usize::max);
    let Some(first) = usual.first() else { return Ok((Columns::of_pairs(), 2)) };
    let columns = Columns::without_header(first, width, options).and_then(within_width);
    let columns = columns.map_err(|problem| first.place.refusal(problem))?;
    // ASCII words above a column of Chinese are a header, with column names that we do not know.
    let is_name = |cell: &String| {
        cell.is_ascii() && cell.contains(char::is_alphabetic) && cell.len() < 30 && !cell.ends_with(['.', '?', '!'])
    };
    let is_foreign = |column: usize| usual.len() > 1 && usual[1..].iter().all(|row| !row.cells[column].is_ascii());
    if options.columns.is_empty() && cells > 1 && first.cells.iter().all(is_name) && (0..cells).any(is_foreign) {
        let names = first.cells.join(",");
        let problem =
            format!("this looks like a header; say `columns={names}` if it is, and `columns=1,2` if it is a pair");
        return Err(first.place.refusal(problem));
    }
    Ok((columns, cells.max(width)))
}

fn within_width(columns: Columns) -> Result<Columns, String> {
    match columns.sides.iter().find(|&&side| side >= columns.names.len()) {
        Some(side) => Err(format!("there is no column {}, only {}; {REMEDY}", side + 1, columns.names.len())),
        None => Ok(columns),
    }
}
