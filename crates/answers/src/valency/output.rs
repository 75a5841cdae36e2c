//! The lexicon as a table, or as a page that can be searched.

use birole_formats::{OutputFormat, RowWriter, page};
use serde_json::json;

use super::Valency;

const COLUMNS: [&str; 10] = [
    "predicate",
    "roleset",
    "meaning",
    "count",
    "predicate_count",
    "mapping",
    "kind",
    "divergent",
    "roles",
    "examples",
];
const FOR_PEOPLE: [&str; 6] = ["predicate", "roleset", "count", "mapping", "kind", "example"];

impl Valency {
    /// Checks that the lexicon can be written in a format.
    pub fn check_format(format: OutputFormat) -> Result<(), String> {
        let is_fit = format == OutputFormat::Html || RowWriter::new(format, Vec::new(), 0).is_ok();
        if is_fit { Ok(()) } else { Err("a lexicon is written as csv, jsonl, table or html".into()) }
    }

    /// The whole lexicon in CSV, JSON Lines or HTML, or for a terminal of this `width`.
    pub fn render(self, format: OutputFormat, width: usize) -> Result<String, String> {
        Self::check_format(format)?;
        let rows = self.rows().into_iter().map(|row| json!(row));
        if format == OutputFormat::Html {
            let head = page::whole(
                include_str!("page.html"),
                include_str!("page.css"),
                &[page::ELEMENTS, page::SEARCH, include_str!("page.js")],
            );
            return Ok(head + &String::from_iter(rows.map(|row| page::data(&row.to_string()))));
        }
        let columns = if format == OutputFormat::Table { &FOR_PEOPLE[..] } else { &COLUMNS };
        let mut writer = RowWriter::new(format, columns.iter().map(|&name| name.into()).collect(), width)?;
        let rows = rows.map(|mut row| {
            row["example"] =
                ["zh", "en"].map(|lang| row["examples"][0][lang].as_str().unwrap_or_default()).join(" ").into();
            writer.add(columns.iter().map(|&name| row[name].take()).collect())
        });
        Ok(String::from_iter(rows) + &writer.end())
    }
}
