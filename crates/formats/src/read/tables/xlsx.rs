//! Excel workbooks. Every visible sheet whose header names both sides is read, or else the first that has any rows.

use std::{io::Cursor, path::Path, sync::Arc};

use birole_record::json::add_own_field;
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::{
    cells::Row,
    layout::{Header, TOP, under_header, without_header},
};
use crate::{
    Error, Place, ReadLimits,
    read::{Entries, ReadOptions, new_side, text::name, zipped},
};

/// What a cell takes besides its text, in bytes.
const CELL: usize = size_of::<String>();

struct Sheet {
    name: String,
    /// Those that are not empty. The first are as wide as the widest.
    rows: Vec<Row>,
    header: Option<Header>,
}

pub(crate) fn entries(path: &Path, options: &ReadOptions, notes: &mut Vec<String>) -> Result<Entries, Error> {
    let archive = zipped::open(path, ".xlsx", &options.limits)?;
    let mut book = Xlsx::new(archive.into_inner()).map_err(|cause| zipped::damaged(path, ".xlsx", cause))?;
    let shown = book
        .sheets_metadata()
        .iter()
        .filter(|it| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible);
    let (names, mut sheets, mut held) = (Vec::from_iter(shown.map(|sheet| sheet.name.clone())), Vec::new(), 0);
    for title in &names {
        let file = if names.len() > 1 { format!("{}[{title}]", name(path)) } else { name(path) };
        let rows = rows(&mut book, title, file.into(), &options.limits, &mut held)?;
        let header = Header::find(&rows[..rows.len().min(TOP)], options);
        sheets.extend((!rows.is_empty()).then(|| Sheet { name: title.clone(), rows, header }));
    }
    let (mut read, mut passed): (Vec<_>, Vec<_>) =
        sheets.into_iter().partition(|it| it.header.as_ref().is_some_and(|it| !it.is_lone()));
    if read.is_empty() && !passed.is_empty() {
        read.push(passed.remove(passed.iter().position(|sheet| sheet.header.is_some()).unwrap_or(0)));
    }
    notes.extend(passed.iter().map(|sheet| {
        format!("{}: the sheet {:?} is passed over, since no header there names two sides", name(path), sheet.name)
    }));
    let (are_several, mut all) = (read.len() > 1, Vec::new());
    for sheet in read {
        let title = are_several.then(|| sheet.name.clone());
        all.push(records(sheet, options, notes)?.map(move |entry| {
            let mut entry = entry?;
            title.iter().for_each(|title| add_own_field(&mut entry.record, "sheet".into(), title.as_str().into()));
            Ok(entry)
        }));
    }
    Ok(Box::new(all.into_iter().flatten()))
}

fn records(
    Sheet { rows, header, .. }: Sheet,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Entries, Error> {
    let top = &rows[..rows.len().min(TOP)];
    let (first, columns) = match header {
        Some(header) => (header.at + 1, header.columns(top, options, notes)?),
        None => (0, without_header(top, 1, options)?.0),
    };
    let (width, new_side) = (columns.names.len(), new_side(options));
    // A cell cannot run into its neighbour, so one beyond the header's is only a remark.
    let rows = rows.into_iter().skip(first).map(move |mut row| {
        row.cells.resize(width, String::new());
        Ok(row)
    });
    Ok(if first > 0 {
        under_header(rows, columns, options)
    } else {
        Box::new(rows.map(move |row| columns.entry(&row?, new_side)))
    })
}

/// A sheet's rows. `held` counts the bytes of all sheets' cells, since many may share one long text.
fn rows(
    book: &mut Xlsx<Cursor<Vec<u8>>>,
    title: &str,
    file: Arc<str>,
    limits: &ReadLimits,
    held: &mut usize,
) -> Result<Vec<Row>, Error> {
    let damaged = |cause| zipped::damaged(Path::new(&*file), ".xlsx", cause);
    let (mut cells, mut rows) = (book.worksheet_cells_reader(title).map_err(damaged)?, Vec::<Row>::new());
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        let ((row, column), text) = (cell.get_position(), text(cell.get_value()));
        let (place, column) = (Place { file: file.clone(), line: u64::from(row) + 1 }, column as usize);
        if text.trim().is_empty() {
            continue;
        }
        limits.check_columns(column + 1).map_err(|problem| place.refusal(problem))?;
        let mut row =
            rows.pop_if(|last| last.place == place).unwrap_or(Row { cells: Vec::new(), last_line: place.line, place });
        *held += text.len() + CELL * (column + 1).saturating_sub(row.cells.len());
        if *held > limits.max_file_bytes {
            return Err(row.place.refusal(limits.too_large()));
        }
        row.cells.resize(row.cells.len().max(column + 1), String::new());
        row.cells[column] = text;
        rows.push(row);
    }
    let width = rows.iter().take(TOP).map(|row| row.cells.len()).max().unwrap_or(0);
    rows.iter_mut().take(TOP).for_each(|row| row.cells.resize(width, String::new()));
    Ok(rows)
}

/// A cell as text. A formula is its last result.
fn text(value: &DataRef<'_>) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (.., hour, minute, second, _) if time.as_f64() < 1.0 => format!("{hour:02}:{minute:02}:{second:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
    }
}
