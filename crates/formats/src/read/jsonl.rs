//! The product's own records as input. They are parsed into loose types of their own, so that no
//! [`Record`] exists whose ranges and indices have not been checked.

use birole_record::{Check, Pair, Record, Side, WordLink};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{
    NewSide,
    jsonl_side::{GivenSide, OrText},
};

#[derive(Deserialize)]
#[serde(expecting = "a record such as {\"source\": {\"text\": \"...\"}}")]
struct GivenRecord {
    #[serde(default)]
    id: Value,
    source: OrText<GivenSide>,
    target: Option<OrText<GivenSide>>,
    word_links: Option<Vec<WordLink>>,
    pairs: Option<Vec<Pair>>,
    check: Option<Value>,
    error: Option<String>,
    #[serde(flatten)]
    extra: Map<String, Value>,
}

pub(super) fn record(json: &str, new_side: NewSide) -> Result<Record, String> {
    let given: GivenRecord = serde_json::from_str(json).map_err(|error| {
        let cause = error.to_string().replace(" at line 1 column ", " at byte ");
        format!(r#"{cause}; write one record a line, such as {{"source": {{"text": "..."}}}}"#)
    })?;
    let id = id(&given.id)?;
    let side =
        |name, given: OrText<GivenSide>| given.0.checked(new_side).map_err(|problem| format!("{name}.{problem}"));
    let source = side("source", given.source)?;
    let target = given.target.map(|target| side("target", target)).transpose()?;
    let mut record = Record::new(id, source, target);
    (record.word_links, record.pairs) = (given.word_links, given.pairs);
    (record.error, record.extra) = (given.error, given.extra);
    match given.check.map(|check| Check::deserialize(&check).map_err(|_| check)) {
        Some(Err(own)) => add_own_field(&mut record, "check".into(), own),
        check => record.check = check.and_then(Result::ok),
    }
    check_links(&record)?;
    put_in_text_order(&mut record);
    Ok(record)
}

pub(super) fn id(value: &Value) -> Result<String, String> {
    match value {
        Value::Null => Ok(String::new()),
        Value::String(id) => Ok(id.clone()),
        Value::Number(id) => Ok(id.to_string()),
        other => Err(format!("the id is {other}; make it a string or a number")),
    }
}

/// Adds a field of the user's. A name that is taken gets `_` at its end.
pub(super) fn add_own_field(record: &mut Record, mut name: String, value: Value) {
    let reserved = ["id", "source", "target", "word_links", "pairs", "check", "error"];
    while reserved.contains(&name.as_str()) || record.extra.contains_key(&name) {
        name.push('_');
    }
    record.extra.insert(name, value);
}

pub(super) fn check_links(record: &Record) -> Result<(), String> {
    let absent = Side::default();
    let (source, target) = (&record.source, record.target.as_ref().unwrap_or(&absent));
    let check = |field: std::fmt::Arguments, things, (i, j), (sources, targets)| {
        if i < sources && j < targets {
            return Ok(());
        }
        Err(format!(
            "{field} joins {i} to {j}, but the source has {sources} {things} and the target {targets}; \
             give the {things} and count them from 0"
        ))
    };
    for (at, &link) in record.word_links.iter().flatten().enumerate() {
        check(format_args!("word_links[{at}]"), "tokens", link, (source.tokens.len(), target.tokens.len()))?;
    }
    for (at, pair) in record.pairs.iter().flatten().enumerate() {
        let frames = (source.frames.len(), target.frames.len());
        check(format_args!("pairs[{at}]"), "frames", (pair.source, pair.target), frames)?;
        let arguments = (source.frames[pair.source].arguments.len(), target.frames[pair.target].arguments.len());
        for (nth, link) in pair.links.iter().enumerate() {
            check(format_args!("pairs[{at}].links[{nth}]"), "arguments", (link.source, link.target), arguments)?;
        }
    }
    Ok(())
}

pub(super) fn put_in_text_order(record: &mut Record) {
    let source = Moves::sorting(&mut record.source);
    let Some(target) = record.target.as_mut().map(Moves::sorting) else { return };
    for pair in record.pairs.iter_mut().flatten() {
        for link in &mut pair.links {
            link.source = source.arguments[pair.source][link.source];
            link.target = target.arguments[pair.target][link.target];
        }
        (pair.source, pair.target) = (source.frames[pair.source], target.frames[pair.target]);
    }
}

/// The new index of each frame and argument of a side, by its old one.
struct Moves {
    frames: Vec<usize>,
    arguments: Vec<Vec<usize>>,
}

impl Moves {
    fn sorting(side: &mut Side) -> Self {
        let start = |span: &birole_record::Span| (span.tokens.start, span.chars.start);
        let arguments = side.frames.iter_mut().map(|frame| sort(&mut frame.arguments, |a| start(&a.span))).collect();
        Self { arguments, frames: sort(&mut side.frames, |frame| start(&frame.predicate)) }
    }
}

/// Sorts stably, and gives each item's new index by its old one.
fn sort<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) -> Vec<usize> {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_key(|&old| key(&items[old]));
    items.sort_by_key(key);
    let mut moves = vec![0; order.len()];
    for (new, old) in order.into_iter().enumerate() {
        moves[old] = new;
    }
    moves
}
