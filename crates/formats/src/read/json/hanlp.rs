//! HanLP's documents: one sentence or a batch, with the words under `tok` and the frames under `srl`.

use birole_record::{Bounds, Side, TokenRange};
use serde_json::Value;

use super::toolkit;

const EXAMPLE: &str = r#"HanLP writes {"tok": [...], "srl": [[[text, role, begin, end], ...], ...]}"#;
const COUNTING: &str = "HanLP counts words from 0 and leaves out the end";

/// The values of a task's keys, such as `tok`, `tok/fine` and `tok/coarse`.
pub(crate) fn layers<'a>(document: &'a Value, task: &'a str) -> impl Iterator<Item = &'a Value> {
    let entries = document.as_object().into_iter().flatten();
    entries.filter(move |(key, _)| key.split('/').next() == Some(task)).map(|(_, value)| value)
}

/// A document does not say which of its tokenisations the frames count, so it is the one that they fit best.
pub(crate) fn sides(document: &Value, bounds: Bounds) -> Vec<Result<Side, String>> {
    let readings = layers(document, "srl").take(1).flat_map(|frames| {
        layers(document, "tok").map(move |words| match toolkit::batch(&without_offsets(words), frames) {
            Ok(batch) => batch.into_iter().map(|(words, frames)| side(words, frames, bounds)).collect(),
            Err(problem) => vec![Err(problem)],
        })
    });
    let best = readings.min_by_key(|sides: &Vec<_>| sides.iter().filter(|side| side.is_err()).count());
    best.unwrap_or_else(|| vec![Err(format!("`tok` or `srl` is missing; {EXAMPLE}"))])
}

/// With `output_spans`, HanLP writes each word as `[text, begin, end]`.
fn without_offsets(words: &Value) -> Value {
    match words.as_array().map(Vec::as_slice) {
        Some([word @ Value::String(_), Value::Number(_), Value::Number(_)]) => word.clone(),
        Some(items) => items.iter().map(without_offsets).collect(),
        None => words.clone(),
    }
}

fn side(words: &Value, frames: &Value, bounds: Bounds) -> Result<Side, String> {
    let side = toolkit::side(&toolkit::parse::<Vec<&str>>(words, EXAMPLE)?)?;
    let given: Vec<Vec<(&str, &str, usize, usize)>> = toolkit::parse(frames, EXAMPLE)?;
    bounds.check_frames(&side.text, given.iter().map(|pieces| pieces.len().saturating_sub(1)))?;
    let frames = given.into_iter().enumerate().map(|(at, pieces)| {
        let pieces = pieces.into_iter().map(|(text, role, begin, end)| {
            toolkit::span(&side, TokenRange::new(begin, end), text, COUNTING).map(|span| (role, span))
        });
        let mut pieces: Vec<_> = pieces.collect::<Result<_, _>>()?;
        let predicate = pieces.iter().position(|(role, _)| matches!(*role, "PRED" | "V"));
        let predicate = predicate.ok_or_else(|| format!("srl[{at}] has no predicate; give it the role PRED"))?;
        toolkit::frame(pieces.remove(predicate).1, pieces)
    });
    let frames = frames.collect::<Result<_, _>>()?;
    Ok(toolkit::with_frames(side, frames))
}
