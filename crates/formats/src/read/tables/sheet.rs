//! CSV and TSV as spreadsheets save them: the first lines show the separator, and where the header stands.

use std::{cmp::Reverse, collections::VecDeque};

use birole_tokens::guess_language;

use super::{
    cells::{Dialect, Row, Rows, is_as_from_excel, whole_rows},
    layout::{Header, TOP, under_header, usual_width, without_header},
};
use crate::{
    Error, InputFormat,
    read::{
        Entries, ReadOptions, new_side,
        text::{Line, Lines},
    },
};

/// Past this many bytes, an open quote among them is more likely a stray one than a cell that goes on.
const MOST_TOP_BYTES: usize = 1 << 15;

pub(crate) fn entries(
    mut lines: Lines,
    format: InputFormat,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Entries, Error> {
    let (is_csv, mut ahead) = (format == InputFormat::Csv, VecDeque::<Result<Line, Error>>::new());
    // Standard input may be typed, so a TSV's first pair must be labelled without waiting for more lines.
    let (is_typed, has_two) = (lines.is_pipe && !is_csv, |line: &Line| line.text.trim().contains('\t'));
    if !is_typed {
        lines.find_row_end().map_err(|cause| Error::Io { file: lines.place.file.to_string(), cause })?;
    }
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
    let top: Vec<Line> = ahead.iter().flatten().cloned().collect();
    let quotes_commas = top.iter().all(|line| is_as_from_excel(&line.text));
    let dialect = |separator| Dialect { separator, always_quotes: true, quotes_commas, spaced: false };
    let dialects = Vec::from_iter(separators.into_iter().map(dialect));
    let rows = |dialect| top_rows(&top, dialect, is_csv);

    let headers = dialects.iter().filter_map(|&dialect| Some((dialect, Header::find(&rows(dialect), options)?)));
    let Some((dialect, header)) = headers.min_by_key(|(_, header)| header.rank()) else {
        let dialect = if is_csv { likeliest(&rows, &dialects) } else { dialects[0] };
        let (columns, width) = without_header(&rows(dialect), if is_csv { 1 } else { 2 }, options)?;
        let rows = Rows { ahead, lines, dialect: Dialect { always_quotes: is_csv, ..dialect }, width };
        // A TSV with no header is a line-aligned corpus, so its blank lines are kept as records.
        let rows = rows.filter(move |row| !(is_csv && row.as_ref().is_ok_and(|row| row.filled() == 0)));
        let new_side = new_side(options);
        return Ok(Box::new(rows.map(move |row| columns.entry(&row?, new_side))));
    };
    let all = rows(dialect);
    let (header, columns) = (&all[header.at], header.columns(&all, options, notes)?);
    let (place, after_header) = (header.place.clone(), header.last_line);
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
    Ok(under_header(Rows { ahead, lines, dialect, width }, columns, options))
}

/// Whether a file of lines is plainly a table of pairs: its first lines have equally many tabs, and either a header or
/// a column in each script.
pub(crate) fn is_tab_separated(lines: Lines, options: &ReadOptions) -> bool {
    let lines = Vec::from_iter(lines.take(TOP).flatten().filter(|line| !line.is_blank() && !line.text.contains("|||")));
    let tabs = Dialect { separator: '\t', always_quotes: true, quotes_commas: true, spaced: false };
    let rows = whole_rows(&lines, tabs);
    let (width, fitting) = usual_width(&rows);
    let is_bilingual = |row: &&Row| match &row.cells[..] {
        [source, target] | [_, source, target] => {
            [source, target].iter().all(|cell| cell.contains(char::is_alphabetic))
                && guess_language(source) != guess_language(target)
        }
        _ => false,
    };
    let has_header = || Header::find(&rows, options).is_some_and(|header| !header.is_lone());
    let is_numbered = || rows[0].cells[0].trim().parse::<u64>().is_ok();
    width > 1
        && 5 * fitting >= 4 * rows.len()
        && (has_header() || (width == 2 || is_numbered()) && 2 * rows.iter().filter(is_bilingual).count() > rows.len())
}

/// The rows of the first lines. Only a CSV's cells are taken to run over several, since a TSV's quotes may be text.
fn top_rows(lines: &[Line], dialect: Dialect, is_csv: bool) -> Vec<Row> {
    if is_csv {
        whole_rows(lines, dialect)
    } else {
        lines.chunks(1).flat_map(|line| whole_rows(line, dialect)).collect()
    }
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
