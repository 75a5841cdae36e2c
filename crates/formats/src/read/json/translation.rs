//! Data sets' own shapes, such as the Hugging Face hub's `{"translation": {"zh": "...", "en": "..."}}`.
//!
//! The languages may also stand at the top level, or in two lists named `language` and `translation`. Or the text is
//! under a key such as `text`. Beside any of these, `source` says where the data came from.

use birole_record::{Language, Record, Side, json};
use serde_json::{Map, Value};

use crate::{
    language::{self, is_among},
    read::{NewSide, unwrap::is_name},
};

type Fields = Map<String, Value>;

const TEXT: &str = "text sentence content src source_text src_text original 原文 文本 句子";
const TARGET: &str = "target translation tgt trg target_text tgt_text 译文";

/// The key of the object that holds the texts, if they are not at the top level.
fn key(fields: &Fields) -> Option<&String> {
    fields.iter().find(|(key, value)| key.eq_ignore_ascii_case("translation") && value.is_object()).map(|(key, _)| key)
}

/// The first text under one of these keys, with its key.
fn text_under<'a>(fields: &'a Fields, keys: &str) -> Option<(&'a String, &'a str)> {
    fields
        .iter()
        .find_map(|(key, value)| Some(key).filter(|key| is_among(&key.to_lowercase(), keys)).zip(value.as_str()))
}

fn languages(fields: &Fields) -> impl Iterator<Item = &Value> {
    fields.iter().filter(|(key, _)| language::named(key).is_some()).map(|(_, value)| value)
}

/// Whether a record's further fields could be its real texts.
pub(crate) fn may_hold_texts(fields: &Fields) -> bool {
    key(fields).is_some() || text_under(fields, TEXT).is_some() || languages(fields).next().is_some()
}

/// The record of an object in one of these shapes. Only one that `is_plain`, and no toolkit's, may be under `text`.
pub(crate) fn record(
    fields: &Fields,
    langs: &[String],
    new_side: NewSide,
    is_plain: bool,
) -> Option<Result<Record, String>> {
    let (source, has_target) = (fields.get("source"), fields.get("target").is_some_and(|it| !it.is_null()));
    if key(fields).is_some() && !(source.is_some() && has_target) {
        return Some(by_language(fields.clone(), langs, new_side));
    }
    // Whether `source` is no side, or a mere name beside this text.
    let yields_to = |text: &str| match source {
        Some(Value::String(name)) => {
            let is_identifier = name.starts_with(|c: char| c.is_ascii_lowercase()) && !name.contains(' ');
            is_name(name) && (!is_name(text) || !has_target && (is_identifier || text.len() > name.len()))
        }
        other => other.is_none_or(|it| it.get("text").is_none()),
    };
    let texts = Vec::from_iter(languages(fields).filter_map(Value::as_str));
    let is_pair = texts.len() > 1 && !has_target && source.is_some_and(Value::is_string);
    if source.is_none() && languages(fields).next().is_some() || is_pair || texts.iter().any(|text| yields_to(text)) {
        return Some(by_language(fields.clone(), langs, new_side));
    }
    let source = text_under(fields, TEXT).filter(|(_, text)| is_plain && yields_to(text))?;
    let (target, mut rest) = (text_under(fields, TARGET), fields.clone());
    [source].iter().chain(&target).for_each(|(key, _)| drop(rest.shift_remove(*key)));
    Some(with_fields(new_side(source.1), target.map(|(_, text)| new_side(text)), rest))
}

fn by_language(mut fields: Fields, langs: &[String], new_side: NewSide) -> Result<Record, String> {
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
    with_fields(sides.remove(0), sides.pop(), fields)
}

fn with_fields(source: Side, target: Option<Side>, mut fields: Fields) -> Result<Record, String> {
    let mut record = Record::new(json::id(&fields.shift_remove("id").unwrap_or_default())?, source, target);
    fields.into_iter().for_each(|(name, value)| json::add_own_field(&mut record, name, value));
    Ok(record)
}
