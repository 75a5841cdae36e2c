//! A table's lines as rows of cells.
//!
//! CSV libraries let a quote that is never closed swallow the rows after it, and have no way to read a TSV whose quotes
//! may be part of its text. Here a bad quote costs its own line alone.

use std::collections::VecDeque;

use super::text::{Line, Lines};
use crate::{Error, Place};

/// The most lines that a row's quoted cells may run over.
const MOST_LINES: usize = 100;

/// How a table is punctuated.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub separator: char,
    /// Whether quotes round a cell are always punctuation. If not, they are so only where the cell has need of them.
    pub always_quotes: bool,
    /// Whether a space follows each separator.
    pub spaced: bool,
}

impl Dialect {
    /// The cells of `text`, or nothing if a quoted one is not closed as it should be.
    pub fn split(self, mut text: &str) -> Option<Vec<String>> {
        let mut cells = Vec::new();
        loop {
            let plain = text.split(self.separator).next().unwrap_or_default();
            let (cell, rest) = match text.trim_start_matches(' ').strip_prefix('"').map(quoted) {
                Some(None) => return None,
                Some(Some((inside, after))) => {
                    let after = after.trim_start_matches(' ');
                    let needed = self.always_quotes || inside.contains(['"', '\n', self.separator]);
                    match after.is_empty() || after.starts_with(self.separator) {
                        true if needed => (inside.replace("\"\"", "\""), after),
                        false if inside.contains('\n') => return None,
                        _ => (plain.into(), &text[plain.len()..]),
                    }
                }
                None => (plain.into(), &text[plain.len()..]),
            };
            cells.push(cell);
            let Some(next) = rest.strip_prefix(self.separator) else { return Some(cells) };
            text = next.strip_prefix(' ').filter(|_| self.spaced).unwrap_or(next);
        }
    }

    fn split_plainly(self, text: &str) -> Vec<String> {
        text.split(self.separator).map(String::from).collect()
    }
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

pub(super) struct Row {
    pub cells: Vec<String>,
    pub place: Place,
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

pub(super) struct Rows {
    pub ahead: VecDeque<Result<Line, Error>>,
    pub lines: Lines,
    pub dialect: Dialect,
    /// How many cells a row should have.
    pub width: usize,
}

impl Rows {
    /// The cells of the row that starts with `first`, and how many more lines it takes.
    fn join(&mut self, first: &str) -> Option<(Vec<String>, usize)> {
        let mut text = first.to_string();
        for taken in 0..MOST_LINES {
            let has_quote = taken == 0 || text.rsplit('\n').next().is_some_and(|last| last.contains('"'));
            if let Some(cells) = has_quote.then(|| self.dialect.split(&text)).flatten() {
                return Some((cells, taken));
            }
            if self.ahead.len() == taken {
                self.ahead.push_back(self.lines.next()?);
            }
            text.extend(["\n", &self.ahead[taken].as_ref().ok()?.text]);
            if text.len() > self.lines.intake.max_line_bytes {
                break;
            }
        }
        None
    }

    fn row(&mut self, Line { text, place }: Line) -> Result<Row, Error> {
        let (dialect, width, mut joined) = (self.dialect, self.width, self.join(&text));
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
        Ok(Row { cells, place })
    }
}

impl Iterator for Rows {
    type Item = Result<Row, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.ahead.pop_front().or_else(|| self.lines.next())?.and_then(|line| self.row(line)))
    }
}
