//! A record from JSON. It is parsed into loose types of its own, filled in, and then validated.

mod side;

use serde::{Deserialize, Deserializer, de};
use serde_json::{Map, Value};
pub use side::char_span;
use side::{GivenSide, OrText};

use crate::{Bounds, Check, Pair, Record, Side, WordLink, validate::check_side};

/// Makes a side of text that came without tokens.
pub type NewSide = fn(&str) -> Side;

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
    error: Option<Value>,
    #[serde(flatten)]
    extra: Map<String, Value>,
}

/// Takes all that a line of a JSON Lines file may be, and refuses what [`Record::validate`] does. A missing id is empty.
impl<'de> Deserialize<'de> for Record {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        GivenRecord::deserialize(deserializer)?.checked(|text| Side::raw(text), Bounds::NONE).map_err(de::Error::custom)
    }
}

/// Takes a side as it stands in a record, or its bare text.
impl<'de> Deserialize<'de> for Side {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let side = OrText::<GivenSide>::deserialize(deserializer)?.0.filled(|text| Side::raw(text), Bounds::NONE);
        side.and_then(|side| check_side(&side).map(|()| side)).map_err(de::Error::custom)
    }
}

/// The record in one line of JSON, or what is wrong with it.
pub fn parse(json: &str, new_side: NewSide, bounds: Bounds) -> Result<Record, String> {
    let given: GivenRecord = serde_json::from_str(json).map_err(|error| {
        let cause = error.to_string().replace(" at line 1 column ", " at byte ");
        format!(r#"{cause}; write one record a line, such as {{"source": {{"text": "..."}}}}"#)
    })?;
    given.checked(new_side, bounds)
}

impl GivenRecord {
    fn checked(self, new_side: NewSide, bounds: Bounds) -> Result<Record, String> {
        let (id, is_users) = (id(&self.id)?, self.source.0.is_bare_text());
        let side = |name, given: OrText<GivenSide>| {
            given.0.filled(new_side, bounds).map_err(|problem| format!("{name}.{problem}"))
        };
        let source = side("source", self.source)?;
        let target = self.target.map(|target| side("target", target)).transpose()?;
        let mut record = Record::new(id, source, target);
        (record.word_links, record.pairs) = (self.word_links, self.pairs);
        record.extra = self.extra;
        match self.error {
            Some(Value::String(error)) if !is_users => record.error = Some(error),
            Some(own) => add_own_field(&mut record, "error".into(), own),
            None => {}
        }
        match self.check.map(|check| Check::deserialize(&check).map_err(|_| check)) {
            Some(Err(own)) => add_own_field(&mut record, "check".into(), own),
            check => record.check = check.and_then(Result::ok),
        }
        record.validate().map_err(|error| error.0)?;
        put_in_text_order(&mut record);
        Ok(record)
    }
}

/// A record's id from its JSON value. It is empty if that is null.
pub fn id(value: &Value) -> Result<String, String> {
    match value {
        Value::Null => Ok(String::new()),
        Value::String(id) => Ok(id.clone()),
        // Without `arbitrary_precision`, `serde_json` rounds a whole number of over 64 bits and spells it with an exponent.
        Value::Number(id) if id.to_string().contains('e') => {
            Err(format!("the id {id} may be rounded; put it in quotes"))
        }
        Value::Number(id) => Ok(id.to_string()),
        other => Err(format!("the id is {other}; make it a string or a number")),
    }
}

/// Adds a field of the user's. A name that is taken gets `_` at its end.
pub fn add_own_field(record: &mut Record, name: String, value: Value) {
    let name = free_name(name, |name| record.extra.contains_key(name));
    record.extra.insert(name, value);
}

/// `name`, with as many `_` at its end as make it neither a record's field nor taken.
pub fn free_name(mut name: String, is_taken: impl Fn(&str) -> bool) -> String {
    let reserved = ["id", "source", "target", "word_links", "pairs", "check", "error"];
    while reserved.contains(&name.as_str()) || is_taken(&name) {
        name.push('_');
    }
    name
}

/// Sorts the frames and arguments of a valid record, and renumbers its pairs and links to match.
pub fn put_in_text_order(record: &mut Record) {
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
        let start = |span: &crate::Span| (span.tokens.start, span.chars.start);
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
