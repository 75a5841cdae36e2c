//! JSON files, however they are laid out and whoever wrote them: the keys of each value tell its format.

pub(super) mod allennlp;
pub(super) mod hanlp;
pub(super) mod ltp;
mod ltp_earlier;
pub(super) mod toolkit;
pub(super) mod translation;
mod values;

use std::iter;

use birole_record::Bounds;
use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

use crate::{
    Error, InputFormat, Place,
    read::{
        Entries, Entry, NewSide, ReadOptions,
        text::{Line, Lines},
    },
};

/// Arrays are taken apart this deep: a list of batches of sentences.
const DEEPEST: usize = 3;

const NO_WORDS: &str = "this list has no words to place roles on, and no keys to name texts by; save LTP's `cws` or HanLP's \
    `tok` beside `srl` in one object, or write records such as {\"source\": \"...\"}";

pub(crate) struct Reading {
    /// [`InputFormat::Jsonl`] if the keys are to decide.
    format: InputFormat,
    new_side: NewSide,
    langs: Vec<String>,
    bounds: Bounds,
}

impl Reading {
    pub fn new(format: InputFormat, options: &ReadOptions) -> Self {
        Self {
            format,
            new_side: super::new_side(options),
            langs: options.langs.clone(),
            bounds: options.limits.bounds(),
        }
    }
}

pub(crate) fn entries(lines: Lines, reading: Reading) -> Result<Entries, Error> {
    Ok(Box::new(values::values(lines)?.flat_map(move |value| match value {
        Ok(Line { text, place, .. }) => sentences(&text, &place, &reading),
        Err(error) => vec![Err(error)],
    })))
}

/// Whether it is a list, or lists of lists, with a bare text or number in it.
fn lists_scalars(value: &Value) -> bool {
    value.as_array().is_some_and(|items| items.iter().any(|it| !(it.is_object() || it.is_array()) || lists_scalars(it)))
}

/// The values at the start of sound JSON, which are parted by space or commas.
fn cut(mut rest: &str, mut place: Place) -> impl Iterator<Item = Line> {
    let newlines = |text: &str| text.matches('\n').count() as u64;
    iter::from_fn(move || {
        let (gap, from_value) = rest.split_at(rest.find(|c: char| !c.is_whitespace() && c != ',')?);
        let mut stream = Deserializer::from_str(from_value).into_iter::<IgnoredAny>();
        stream.next()?.ok()?;
        let (text, after) = from_value.split_at(stream.byte_offset());
        place.line += newlines(gap);
        let value = Line { text: text.into(), place: place.clone(), ending: String::new() };
        (rest, place.line) = (after, place.line + newlines(text));
        Some(value)
    })
}

/// What one value holds: a sentence, a batch of them, or an array of either.
pub(crate) fn sentences(text: &str, place: &Place, reading: &Reading) -> Vec<Result<Entry, Error>> {
    within(text, place, reading, 0)
}

/// The same for a value inside `depth` arrays.
fn within(text: &str, place: &Place, reading: &Reading, depth: usize) -> Vec<Result<Entry, Error>> {
    let &Reading { format, new_side, ref langs, bounds } = reading;
    let as_record =
        || birole_record::json::parse(text, new_side, bounds).map(|record| Entry { record, place: place.clone() });
    let parsed = match (format == InputFormat::Jsonl && !text.trim_start().starts_with('[')).then(as_record) {
        Some(Ok(entry)) if !translation::may_hold_texts(&entry.record.extra) => return vec![Ok(entry)],
        parsed => parsed,
    };
    let fault = parsed.as_ref().and_then(|parsed| parsed.as_ref().err()).cloned();
    let value = match serde_json::from_str::<Value>(text) {
        Ok(value) => value,
        Err(error) => {
            let problem = fault.unwrap_or_else(|| format!("{error}; write one whole JSON value a line"));
            return vec![Err(place.malformed(problem))];
        }
    };
    if value.is_array() && !ltp::is_bare(&value) {
        if lists_scalars(&value) {
            return vec![Err(place.malformed(NO_WORDS))];
        } else if depth == DEEPEST {
            return vec![Err(
                place.malformed(format!("arrays are nested over {DEEPEST} deep; give one array of records"))
            )];
        }
        let items = cut(&text.trim_start()[1..], place.clone());
        return items.flat_map(|item| within(&item.text, &item.place, reading, depth + 1)).collect();
    }
    let id = birole_record::json::id(&value["id"]).unwrap_or_default();
    if let (InputFormat::Jsonl, Some(fields)) = (format, value.as_object())
        && let Some(record) = translation::record(fields, langs, new_side, format_of(&value) == InputFormat::Jsonl)
    {
        let entry = record.map(|record| Entry { record, place: place.clone() });
        return vec![entry.map_err(|problem| place.malformed(problem).of_record(&id))];
    }
    if let Some(Ok(entry)) = parsed {
        return vec![Ok(entry)];
    }
    let sides = match if format == InputFormat::Jsonl { format_of(&value) } else { format } {
        InputFormat::AllenNlp => vec![allennlp::side(&value, bounds)],
        InputFormat::HanLp => hanlp::sides(&value, bounds),
        InputFormat::Ltp => ltp::sides(&value, bounds),
        _ => vec![Err(fault.unwrap_or_else(|| r#"this is no record; write {"source": {"text": "..."}}"#.into()))],
    };
    let batched = sides.len() > 1;
    let placed = sides.into_iter().zip(1..).map(|(side, number)| match side {
        Ok(side) => Ok(Entry::new(place, side, None)),
        Err(problem) if batched => Err(place.malformed(format!("sentence {number} of the batch: {problem}"))),
        Err(problem) => Err(place.malformed(problem).of_record(&id)),
    });
    placed.collect()
}

/// The format whose keys a value has.
fn format_of(value: &Value) -> InputFormat {
    let has = |key| value.get(key).is_some();
    if has("source") {
        InputFormat::Jsonl
    } else if has("verbs") {
        InputFormat::AllenNlp
    } else if hanlp::layers(value, "tok").next().is_some() {
        InputFormat::HanLp
    } else if has("cws") || has("seg") || has("srl") || ltp::is_bare(value) {
        InputFormat::Ltp
    } else {
        InputFormat::Jsonl
    }
}
