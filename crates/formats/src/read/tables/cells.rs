//! A table's lines as rows of cells.
//!
//! A valid CSV file reads as the `csv` crate reads it. But that crate lets a quote that is never closed swallow the rows
//! after it, and cannot read a TSV whose quotes may be part of its text. Here a bad quote costs its own line alone.

use std::collections::VecDeque;

use crate::{
    Error, Place,
    read::text::{Line, Lines},
};

/// In a TSV, a quote may be part of the text, so a quoted cell may run over at most this many lines.
const MOST_DOUBTFUL_LINES: usize = 100;

/// Why a row's text does not split into cells.
enum BadQuote {
    /// A quoted cell is still open, and may go on in the next line.
    Open,
    /// A quoted cell of several lines closes in the middle of a cell.
    Misplaced,
}

/// How a table is punctuated.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub separator: char,
    /// Whether quotes round a cell are always quoting, as in CSV. If not, they are so only round a cell that needs
    /// quoting.
    pub always_quotes: bool,
    /// Whether a comma in a cell calls for quotes, as it does for Excel whatever the separator.
    pub quotes_commas: bool,
    /// Whether a space follows each separator.
    pub spaced: bool,
}

impl Dialect {
    /// The cells of `text`, or nothing if a quoted one is not closed as it should be.
    pub fn split(self, text: &str) -> Option<Vec<String>> {
        self.try_split(text).ok()
    }

    fn try_split(self, mut text: &str) -> Result<Vec<String>, BadQuote> {
        // A quotation in one language has its marks in the other too.
        let quotes_commas =
            self.quotes_commas && !text.split(self.separator).any(|cell| cell.starts_with(['“', '「', '『']));
        let mut cells = Vec::new();
        loop {
            let plain = text.split(self.separator).next().unwrap_or_default();
            let (cell, rest) = match text.trim_start_matches(' ').strip_prefix('"').map(quoted) {
                Some(None) => return Err(BadQuote::Open),
                Some(Some((inside, after))) => {
                    let after = after.trim_start_matches(' ');
                    let needed = self.always_quotes
                        || inside.contains(['"', '\n', '\r', self.separator])
                        || quotes_commas && inside.contains(',');
                    match after.is_empty() || after.starts_with(self.separator) {
                        true if needed => (inside.replace("\"\"", "\""), after),
                        false if inside.contains(['\n', '\r']) => return Err(BadQuote::Misplaced),
                        _ => (plain.into(), &text[plain.len()..]),
                    }
                }
                None => (plain.into(), &text[plain.len()..]),
            };
            cells.push(cell);
            let Some(next) = rest.strip_prefix(self.separator) else { return Ok(cells) };
            text = next.strip_prefix(' ').filter(|_| self.spaced).unwrap_or(next);
        }
    }

    fn split_plainly(self, text: &str) -> Vec<String> {
        text.split(self.separator).map(String::from).collect()
    }
}

/// Whether Excel could have saved this line of a TSV: it leaves no comma and no quote outside a quoted cell.
pub(crate) fn is_as_from_excel(line: &str) -> bool {
    line.split('\t').all(|cell| match cell.strip_prefix('"').map(quoted) {
        None => !cell.contains([',', '"']) || cell.ends_with('"'),
        Some(Some((inside, after))) => after.is_empty() && inside.contains([',', '"']),
        Some(None) => true,
    })
}

/// What stands before the closing quote, and after it.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let mut from = 0;
    loop {
        let end = from + text[from..].find('"')?;
        if !text[end + 1..].starts_with('"') {
            return Some((&text[..end], &text[end + 1..]));
        }
        from = end + 2;
    }
}

#[derive(Clone)]
pub(crate) struct Row {
    pub cells: Vec<String>,
    pub place: Place,
    pub last_line: u64,
}

impl Row {
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }

    /// How many cells it has, up to the last that is not blank.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
    }
}

pub(crate) struct Rows {
    pub ahead: VecDeque<Result<Line, Error>>,
    pub lines: Lines,
    pub dialect: Dialect,
    /// How many cells a row should have.
    pub width: usize,
}

impl Rows {
    /// The cells of the row that starts with `first`, and how many more lines it takes.
    fn join(&mut self, first: &Line) -> Option<(Vec<String>, usize)> {
        let (mut text, mut ending) = (first.text.clone(), first.ending.clone());
        let (mut taken, mut may_close) = (0, true);
        while text.len() <= self.lines.limits.max_line_bytes {
            match may_close.then(|| self.dialect.try_split(&text)) {
                Some(Ok(cells)) => return Some((cells, taken)),
                Some(Err(BadQuote::Misplaced)) => return None,
                Some(Err(BadQuote::Open)) | None => {}
            }
            // A pipe's next line may be long in coming, and a TSV's open quote is mostly just text.
            if !self.dialect.always_quotes && taken == MOST_DOUBTFUL_LINES {
                return None;
            }
            if self.ahead.len() == taken {
                self.ahead.push_back(self.lines.next()?);
            }
            let next = self.ahead[taken].as_ref().ok()?;
            text += &(std::mem::replace(&mut ending, next.ending.clone()) + &next.text);
            // Doubled quotes close nothing, so most lines of a long cell need no second look at the whole row.
            (taken, may_close) = (taken + 1, quoted(&next.text).is_some());
        }
        None
    }

    fn row(&mut self, line: Line) -> Result<Row, Error> {
        let (mut joined, Line { text, place, .. }) = (self.join(&line), line);
        let (dialect, width) = (self.dialect, self.width);
        if !dialect.always_quotes {
            // A quotation may open in one row and close in the next, or in the next cell.
            let is_row = |text: &str| text.split(dialect.separator).count() == width;
            let stand_alone = |taken| self.ahead.iter().take(taken).flatten().all(|line| is_row(&line.text));
            joined.take_if(|(cells, taken)| cells.len() != width || *taken > 0 && is_row(&text) && stand_alone(*taken));
            joined.get_or_insert_with(|| (dialect.split_plainly(&text), 0));
        }
        let unclosed =
            "a quote opens a cell and is not closed at its end; put the cell in quotes, and double each inside it";
        let (cells, taken) = joined.ok_or_else(|| place.malformed(unclosed))?;
        self.ahead.drain(..taken);
        Ok(Row { cells, last_line: place.line + taken as u64, place })
    }
}

/// The rows among the first `lines` of a table. A quote that is not closed among them is taken for text.
pub(crate) fn whole_rows(lines: &[Line], dialect: Dialect) -> Vec<Row> {
    let (mut rows, mut start) = (Vec::new(), 0);
    while start < lines.len() {
        let (mut row, mut last) = (lines[start].clone(), start);
        while matches!(dialect.try_split(&row.text), Err(BadQuote::Open))
            && let Some(closing) = (last + 1..lines.len()).find(|&at| quoted(&lines[at].text).is_some())
        {
            (last..closing).for_each(|at| row.text.extend([lines[at].ending.as_str(), &lines[at + 1].text]));
            last = closing;
        }
        if last > start && dialect.try_split(&row.text).is_err() {
            (row, last) = (lines[start].clone(), start);
        }
        let cells = dialect.split(&row.text).unwrap_or_else(|| dialect.split_plainly(&row.text));
        rows.push(Row { cells, place: row.place, last_line: lines[last].place.line });
        start = last + 1;
    }
    rows
}

impl Iterator for Rows {
    type Item = Result<Row, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.ahead.pop_front().or_else(|| self.lines.next())?.and_then(|line| self.row(line)))
    }
}
