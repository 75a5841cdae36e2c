//! Rows with named columns, as CSV, as JSON Lines, or lined up for a terminal.

use std::mem;

use serde_json::{Map, Value};

use super::{
    csv::{self, Cell},
    grid,
};
use crate::OutputFormat;

/// A terminal's table is lined up this many rows at a time.
const BLOCK: usize = 500;

/// Turns rows into text.
#[derive(Debug)]
pub struct RowWriter {
    format: OutputFormat,
    columns: Vec<String>,
    width: usize,
    has_begun: bool,
    /// The rows that wait to be lined up.
    block: Vec<Vec<String>>,
}

impl RowWriter {
    /// For these columns, and a terminal of this `width`.
    pub fn new(format: OutputFormat, columns: Vec<String>, width: usize) -> Result<Self, String> {
        let is_fit = matches!(format, OutputFormat::Csv | OutputFormat::Jsonl | OutputFormat::Table);
        let writer = Self { format, columns, width, has_begun: false, block: Vec::new() };
        if is_fit { Ok(writer) } else { Err("these rows are written as csv, jsonl or table".into()) }
    }

    /// Takes a value for each column, and gives whatever text is ready. In a cell, a list or an object is JSON.
    pub fn add(&mut self, row: Vec<Value>) -> String {
        match self.format {
            OutputFormat::Csv => {
                let bytes = csv::render(vec![row.iter().map(cell).collect()]).expect("memory takes any row");
                self.begin() + &String::from_utf8_lossy(&bytes)
            }
            OutputFormat::Table => {
                self.block.push(row.into_iter().map(for_people).collect());
                if self.block.len() < BLOCK { String::new() } else { self.flush() }
            }
            _ => format!("{}\n", Value::Object(Map::from_iter(self.columns.iter().cloned().zip(row)))),
        }
    }

    fn begin(&mut self) -> String {
        let is_due = !mem::replace(&mut self.has_begun, true) && self.format == OutputFormat::Csv;
        if is_due { csv::header(&self.columns) } else { String::new() }
    }

    /// The rows that wait, under the names of those columns that have anything in them.
    pub fn flush(&mut self) -> String {
        if self.block.is_empty() {
            return String::new();
        }
        let name = |(at, name): (usize, &String)| {
            if self.block.iter().all(|row| row[at].is_empty()) { String::new() } else { name.clone() }
        };
        let rows = [vec![self.columns.iter().enumerate().map(name).collect()], mem::take(&mut self.block)].concat();
        let gap = if mem::replace(&mut self.has_begun, true) { "\n" } else { "" };
        gap.to_string() + &grid::render(&rows, &vec![true; self.columns.len()], self.width)
    }

    /// The rest of the text. A CSV has its header even if it has no rows.
    pub fn end(mut self) -> String {
        self.flush() + &self.begin()
    }
}

fn cell(value: &Value) -> Cell<'_> {
    match value {
        Value::Null => Cell::Empty,
        Value::String(text) => Cell::Text(text.into()),
        other => Cell::Text(other.to_string().into()),
    }
}

fn for_people(value: Value) -> String {
    match value {
        Value::Null | Value::Bool(false) => String::new(),
        Value::Bool(true) => "yes".into(),
        Value::String(text) => text,
        other => other.to_string(),
    }
}
