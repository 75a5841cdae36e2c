//! Translation data sets of the Hugging Face hub: `{"translation": {"zh": "...", "en": "..."}}`.
//!
//! The languages may also stand at the top level, or in two lists named `language` and `translation`.

use birole_record::{Language, Record, json};
use serde_json::{Map, Value};

use crate::{language, read::NewSide};

/// The key of the object that holds the texts, if they are not at the top level.
pub(crate) fn key(fields: &Map<String, Value>) -> Option<&String> {
    fields.iter().find(|(key, value)| key.eq_ignore_ascii_case("translation") && value.is_object()).map(|(key, _)| key)
}

/// Whether an object with no `source` has this shape.
pub(crate) fn fits(fields: &Map<String, Value>) -> bool {
    key(fields).is_some() || fields.keys().any(|key| language::named(key).is_some())
}

pub(crate) fn record(mut fields: Map<String, Value>, langs: &[String], new_side: NewSide) -> Result<Record, String> {
    let mut texts: Vec<(String, Value)> = match key(&fields).cloned().and_then(|key| fields.shift_remove(&key)) {
        Some(Value::Object(texts)) => match (texts.get("language"), texts.get("translation")) {
            (Some(Value::Array(tags)), Some(Value::Array(texts))) if tags.len() == texts.len() => {
                tags.iter().map(|tag| tag.as_str().unwrap_or_default().into()).zip(texts.iter().cloned()).collect()
            }
            _ => texts.into_iter().collect(),
        },
        _ => {
            let (texts, rest): (Map<_, _>, _) = fields.into_iter().partition(|(key, _)| language::named(key).is_some());
            fields = rest;
            texts.into_iter().collect()
        }
    };
    // JSON keys have no order to rely on, so Chinese comes first and English last.
    let lang = |tag: &str| language::named(tag).map_or_else(|| Language::bare_code(tag), String::from);
    texts.sort_by_cached_key(|(tag, _)| {
        (lang(tag) != Language::Chinese.code(), lang(tag) == Language::English.code(), lang(tag))
    });
    let tags = Vec::from_iter(texts.iter().map(|(tag, _)| tag.as_str())).join(", ");
    let unclear = || format!("this record is in [{tags}]; name two of the file's languages with `langs`");
    if texts.is_empty() || texts.len() > 2 && langs.len() < 2 {
        return Err(unclear());
    }
    let mut sides = Vec::new();
    for nth in 0..texts.len().max(langs.len()).min(2) {
        let at = langs.get(nth).map_or(Some(0), |lang| language::find(texts.iter().map(|it| it.0.as_str()), lang));
        let (tag, text) = texts.remove(at.ok_or_else(unclear)?);
        let text = if text.is_null() { Some("") } else { text.as_str() };
        let mut side = new_side(text.ok_or_else(|| format!("the {tag} text is not a string; put it in quotes"))?);
        side.lang = Some(lang(&tag));
        sides.push(side);
    }
    let id = json::id(&fields.shift_remove("id").unwrap_or_default())?;
    let mut record = Record::new(id, sides.remove(0), sides.pop());
    fields.into_iter().for_each(|(name, value)| json::add_own_field(&mut record, name, value));
    Ok(record)
}
