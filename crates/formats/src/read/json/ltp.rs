//! LTP's pipeline output: one sentence or a batch, with the words under `cws` and the frames under `srl`.
//!
//! Frames that come without words get as many empty tokens as they reach, and their spans keep the given text.

use birole_record::{Bounds, Side, Span, Token, TokenRange};
use serde::Deserialize;
use serde_json::Value;

use super::{ltp_earlier, toolkit};

const EXAMPLE: &str =
    r#"LTP writes {"cws": [...], "srl": [{"index": 1, "predicate": "...", "arguments": [[role, text, start, end]]}]}"#;
const COUNTING: &str = "LTP counts words from 0 and includes the end";
/// No sentence has a word this far in, and an index that did would size the list of tokens.
const FURTHEST_WORD: usize = 100_000;

#[derive(Deserialize)]
#[serde(expecting = "a frame, an object with an `index`")]
struct GivenFrame<'a> {
    index: usize,
    predicate: &'a str,
    arguments: Vec<(&'a str, &'a str, usize, usize)>,
}

/// Whether it is one sentence's list of frames, with no words.
pub(crate) fn is_bare(value: &Value) -> bool {
    value.as_array().is_some_and(|frames| frames.first().is_none_or(is_frame))
}

pub(super) fn is_frame(value: &Value) -> bool {
    value.get("predicate").is_some() && value.get("arguments").is_some() && value.get("source").is_none()
}

pub(crate) fn sides(value: &Value, bounds: Bounds) -> Vec<Result<Side, String>> {
    let side = |words, frames| side(words, frames, bounds);
    match (value.get("cws").or(value.get("seg")), value.get("srl")) {
        (Some(words), Some(frames)) => match toolkit::batch(words, frames) {
            Ok(batch) => batch.into_iter().map(|(words, frames)| side(Some(words), frames)).collect(),
            Err(problem) => vec![Err(problem)],
        },
        (None, Some(Value::Array(batch))) if batch.first().is_some_and(is_bare) => {
            batch.iter().map(|frames| side(None, frames)).collect()
        }
        (None, Some(frames)) => vec![side(None, frames)],
        (_, None) if value.is_array() => vec![side(None, value)],
        (_, None) => vec![Err(format!("`srl` is missing; {EXAMPLE}"))],
    }
}

fn side(words: Option<&Value>, frames: &Value, bounds: Bounds) -> Result<Side, String> {
    let words: Option<Vec<&str>> = words.map(|words| toolkit::parse(words, EXAMPLE)).transpose()?;
    let mut side = words.as_deref().map(toolkit::side).transpose()?.unwrap_or_default();
    let is_earlier = frames.as_array().is_some_and(|frames| frames.iter().any(|frame| frame.get("index").is_none()));
    let updated = match &words {
        Some(words) if is_earlier => Some(ltp_earlier::updated(words, &side, frames, bounds)?),
        None if is_earlier => return Err(super::NO_WORDS.into()),
        _ => None,
    };
    let given: Vec<GivenFrame> = toolkit::parse(updated.as_ref().unwrap_or(frames), EXAMPLE)?;
    bounds.check_frames(&side.text, given.iter().map(|frame| frame.arguments.len()))?;
    let mut reach = 1;
    let mut span = |text: &str, first: usize, last: usize| {
        let tokens = TokenRange::new(first, last.saturating_add(1));
        if words.is_some() {
            return toolkit::span(&side, tokens, text, COUNTING);
        }
        if tokens.is_empty() || last > FURTHEST_WORD {
            return Err(format!("{text:?} is not in a range of words; {COUNTING}"));
        }
        reach = reach.max(tokens.end);
        Ok(Span { text: text.into(), tokens, ..Span::default() })
    };
    let frames = given.into_iter().map(|GivenFrame { index, predicate, arguments }| {
        let predicate = span(predicate, index, index)?;
        let pieces = arguments.into_iter().map(|(role, text, first, last)| Ok((role, span(text, first, last)?)));
        toolkit::frame(predicate, pieces.collect::<Result<Vec<_>, String>>()?)
    });
    let frames = frames.collect::<Result<_, _>>()?;
    if words.is_none() {
        side.tokens = vec![Token::default(); reach];
    }
    Ok(toolkit::with_frames(side, frames))
}
