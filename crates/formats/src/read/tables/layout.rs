//! Where a table's header stands, and its rows as records, whatever file they came from.

use super::{
    argument_rows,
    cells::Row,
    columns::{Columns, REMEDY},
};
use crate::{
    Error,
    read::{Entries, ReadOptions, new_side},
};

/// The header is sought in this many rows.
pub(super) const TOP: usize = 20;

/// A row that names the columns. It may still fail to say which are wanted.
pub(super) struct Header {
    /// Its place among the first rows.
    pub at: usize,
    columns: Result<Columns, String>,
    cells: usize,
}

impl Header {
    /// The first row that names both sides; or else one side, with no more than a title above it.
    pub fn find(top: &[Row], options: &ReadOptions) -> Option<Self> {
        let (mut headers, mut under_rows) = (Vec::new(), false);
        for (at, row) in top.iter().enumerate() {
            let columns = Columns::from_header(row, &top[at + 1..], options);
            let may_be_text = options.columns.is_empty() && (under_rows || at > 0 && row.filled() == 1);
            let header = columns.map(|columns| Self { at, columns, cells: row.filled() });
            headers.extend(header.filter(|header| !(header.is_lone() && may_be_text)));
            under_rows |= row.filled() > 1;
        }
        headers.into_iter().min_by_key(Self::rank)
    }

    /// Whether it names just one side.
    pub fn is_lone(&self) -> bool {
        self.columns.as_ref().is_ok_and(|columns| columns.sides.len() == 1)
    }

    /// The likelier of two headers has the lower rank.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.is_lone(), self.at, usize::MAX - self.cells)
    }

    /// The columns, if the rows round it leave no doubt.
    pub fn columns(self, top: &[Row], options: &ReadOptions, notes: &mut Vec<String>) -> Result<Columns, Error> {
        let (place, above) = (&top[self.at].place, &top[..self.at]);
        let columns = self.columns.and_then(within_width).map_err(|problem| place.refusal(problem))?;
        // For each side, whether its cell is ASCII, if it is filled. This tells a title row from the data rows under it.
        let scripts = |row: &Row| -> Option<Vec<bool>> {
            columns
                .sides
                .iter()
                .map(|&side| row.cells.get(side).filter(|it| !it.trim().is_empty()).map(|it| it.is_ascii()))
                .collect()
        };
        let below = Vec::from_iter(top[self.at + 1..].iter().filter_map(scripts));
        if columns.sides.len() == 2
            && above.last().and_then(scripts).is_some_and(|it| below.is_empty() || below.contains(&it))
        {
            return Err(place
                .refusal("this looks like the header, but the row above it like a pair; remove the one that is not"));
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
        Ok(columns)
    }
}

/// The records of the rows under a header.
pub(super) fn under_header(
    rows: impl Iterator<Item = Result<Row, Error>> + Send + 'static,
    columns: Columns,
    options: &ReadOptions,
) -> Entries {
    // Files that were joined end to end have their header again.
    let (names, new_side) = (columns.names.clone(), new_side(options));
    let is_data = move |row: &Row| row.filled() > 0 && !row.cells[..row.width()].iter().map(|it| it.trim()).eq(&names);
    let rows = rows.filter(move |row| row.as_ref().map_or(true, &is_data));
    if argument_rows::fits(&columns.names) && options.columns.is_empty() {
        return argument_rows::entries(rows, &columns.names, new_side, options.limits.bounds());
    }
    Box::new(rows.map(move |row| columns.entry(&row?, new_side)))
}

/// The width that most of the rows have, and how many have it.
pub(super) fn usual_width(rows: &[Row]) -> (usize, usize) {
    let widths = || rows.iter().filter(|row| row.filled() > 0).map(|row| row.cells.len());
    widths()
        .rev()
        .map(|width| (width, widths().filter(|&it| it == width).count()))
        .max_by_key(|it| it.1)
        .unwrap_or((0, 0))
}

/// The columns, of which there are `fewest` at least, and how many cells a row has with its empty ones at the end.
pub(super) fn without_header(top: &[Row], fewest: usize, options: &ReadOptions) -> Result<(Columns, usize), Error> {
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
