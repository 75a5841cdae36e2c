//! Events as a table: all of them as they come, or how often each combination of some fields occurs.

use std::collections::HashMap;

use birole_formats::{OutputFormat, RowWriter};
use serde_json::Value;

use crate::EventRow;

/// The fields that fit a terminal.
const FOR_PEOPLE: [&str; 10] =
    ["id", "agent", "predicate", "patient", "negated", "modal", "time", "place", "roleset", "partner_predicate"];

/// Turns events into the text of a table.
pub struct EventTable {
    writer: RowWriter,
    fields: Vec<String>,
    /// If it counts: for each combination of values, when it was first seen, and how often.
    counts: Option<HashMap<Vec<Value>, (usize, u64)>>,
}

impl EventTable {
    /// A table in CSV, JSON Lines, or for a terminal of this `width`. If fields are `counted`, it has a row for each
    /// combination of their values, the commonest first, and leaves out the events that lack one.
    pub fn new(format: OutputFormat, counted: &[String], width: usize) -> Result<Self, String> {
        let all = Vec::from_iter(EventRow::default().fields().into_iter().map(|(name, _)| name));
        if let Some(unknown) = counted.iter().find(|name| !all.contains(name)) {
            let own =
                Vec::from_iter(all.iter().map(String::as_str).filter(|name| !name.starts_with("partner_"))).join(", ");
            return Err(format!("{unknown:?} is no field of an event; use {own}, or one of those after partner_"));
        }
        let fields = match (counted, format) {
            ([], OutputFormat::Table) => FOR_PEOPLE.map(String::from).into(),
            ([], _) => all,
            _ => counted.to_vec(),
        };
        let columns = fields.iter().cloned().chain(counted.first().map(|_| "count".into())).collect();
        Ok(Self {
            writer: RowWriter::new(format, columns, width)?,
            fields,
            counts: (!counted.is_empty()).then(HashMap::new),
        })
    }

    /// Takes some events, and gives whatever text is ready.
    pub fn add(&mut self, events: &[EventRow]) -> String {
        let mut text = String::new();
        for fields in events.iter().map(EventRow::fields) {
            let values = Vec::from_iter(self.fields.iter().map(|name| fields[name].clone()));
            match &mut self.counts {
                None => text += &self.writer.add(values),
                Some(_) if values.contains(&Value::Null) => {}
                Some(counts) => {
                    let seen = counts.len();
                    counts.entry(values).or_insert((seen, 0)).1 += 1;
                }
            }
        }
        text
    }

    /// The text of the rows that a terminal's table has held back, to line them up with later ones.
    pub fn flush(&mut self) -> String {
        self.writer.flush()
    }

    /// The rest of the text.
    pub fn end(mut self) -> String {
        let mut counts = Vec::from_iter(self.counts.unwrap_or_default());
        counts.sort_by_key(|&(_, (seen, count))| (std::cmp::Reverse(count), seen));
        let rows =
            counts.into_iter().map(|(values, (_, count))| self.writer.add([values, vec![count.into()]].concat()));
        String::from_iter(rows) + &self.writer.end()
    }
}
