//! JSON files, however they are laid out and whoever wrote them: the keys of each value tell its format.

pub(super) mod allennlp;
pub(super) mod hanlp;
pub(super) mod ltp;
pub(super) mod toolkit;
pub(super) mod translation;

use std::iter;

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

use crate::{
    Error, InputFormat, Place,
    read::{
        Entries, Entry, NewSide,
        text::{Line, Lines},
    },
};

pub(crate) struct Reading {
    /// [`InputFormat::Jsonl`] if the keys are to decide.
    pub format: InputFormat,
    pub new_side: NewSide,
    pub langs: Vec<String>,
}

/// Blank lines are not records.
pub(crate) fn entries(lines: Lines, reading: Reading) -> Entries {
    Box::new(values(lines).flat_map(move |value| match value {
        Ok(Line { text, place, .. }) => sentences(&text, &place, &reading),
        Err(error) => vec![Err(error)],
    }))
}

/// The text of each value, with its first line. JSON Lines stream; a value of many lines has the file read whole.
fn values(mut lines: Lines) -> impl Iterator<Item = Result<Line, Error>> + Send {
    let has_text = |line: &Result<Line, Error>| !line.as_ref().is_ok_and(Line::is_blank);
    let parse = |line: &Line| serde_json::from_str::<IgnoredAny>(&line.text);
    let mut head = Vec::from_iter(lines.find(has_text));
    if matches!(&head[..], [Ok(first)] if parse(first).is_err_and(|error| error.is_eof())) {
        head.extend(lines.find(has_text));
    }
    // Two lines that each open an object are JSON Lines, of which the first is cut off.
    let opens = |line: &Line| line.text.starts_with('{');
    let spread = matches!(&head[..], [Ok(first), Ok(second)] if !(opens(first) && opens(second)));
    if spread {
        head = whole(head.into_iter().chain(&mut lines)).unwrap_or_else(|error| vec![Err(error)]);
    }
    head.into_iter().chain((!spread).then_some(lines).into_iter().flatten().filter(has_text))
}

/// Cuts lines into the values that they hold one after another.
fn whole(lines: impl Iterator<Item = Result<Line, Error>>) -> Result<Vec<Result<Line, Error>>, Error> {
    let lines: Vec<Line> = lines.collect::<Result<_, _>>().map_err(|error| match error {
        Error::Malformed { place, problem, .. } => place.refusal(problem),
        error => error,
    })?;
    let (mut text, mut reached) = (String::new(), 1);
    for line in &lines {
        text.extend(iter::repeat_n('\n', (line.place.line - reached) as usize).chain(line.text.chars()));
        reached = line.place.line;
    }
    let start = Place { line: 1, ..lines[0].place.clone() };
    let mut stream = Deserializer::from_str(&text).into_iter::<IgnoredAny>();
    if let Some(error) = stream.find_map(Result::err) {
        let problem = format!("{error}; give JSON Lines, a JSON array or one object");
        return Err(Place { line: error.line() as u64, ..start }.refusal(problem));
    }
    Ok(cut(&text, start).map(Ok).collect())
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
    let &Reading { format, new_side, ref langs } = reading;
    let as_record = || birole_record::json::parse(text, new_side).map(|record| Entry { record, place: place.clone() });
    let fault = match (format == InputFormat::Jsonl && !text.trim_start().starts_with('[')).then(as_record) {
        // Beside a `translation`, a lone `source` says where the pair came from.
        Some(Ok(entry)) if entry.record.target.is_some() || translation::key(&entry.record.extra).is_none() => {
            return vec![Ok(entry)];
        }
        tried => tried.and_then(Result::err),
    };
    let value = match serde_json::from_str::<Value>(text) {
        Ok(value) => value,
        Err(error) => {
            let problem = fault.unwrap_or_else(|| format!("{error}; write one whole JSON value a line"));
            return vec![Err(place.malformed(problem))];
        }
    };
    let holds_values =
        value.as_array().is_some_and(|items| items.iter().all(|item| item.is_object() || item.is_array()));
    if holds_values && !ltp::is_bare(&value) {
        let items = cut(&text.trim_start()[1..], place.clone());
        return items.flat_map(|item| sentences(&item.text, &item.place, reading)).collect();
    }
    let id = birole_record::json::id(&value["id"]).unwrap_or_default();
    if let (InputFormat::Jsonl, Some(fields)) = (format, value.as_object())
        && (translation::key(fields).is_some() || !fields.contains_key("source") && translation::fits(fields))
    {
        let entry =
            translation::record(fields.clone(), langs, new_side).map(|record| Entry { record, place: place.clone() });
        return vec![entry.map_err(|problem| place.malformed(problem).of_record(&id))];
    }
    let sides = match if format == InputFormat::Jsonl { format_of(&value) } else { format } {
        InputFormat::AllenNlp => vec![allennlp::side(&value)],
        InputFormat::HanLp => hanlp::sides(&value),
        InputFormat::Ltp => ltp::sides(&value),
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
    } else if has("cws") || has("srl") || ltp::is_bare(value) {
        InputFormat::Ltp
    } else {
        InputFormat::Jsonl
    }
}
