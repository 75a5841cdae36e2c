//! The frames that LTP wrote before 4.2.14, in the shape that it has written since.
//!
//! Up to 4.1 there is a list of `[role, first, last]` for each word, or `[index, list]` for each predicate. From 4.2 a
//! frame has texts and no places, so those are sought among the words: predicates in their order, and of several
//! places for an argument the one nearest to its predicate.

use birole_record::{Bounds, Side, TokenRange};
use serde_json::{Value, json};

pub(super) fn updated(words: &[&str], side: &Side, frames: &Value, bounds: Bounds) -> Result<Value, String> {
    let (mut found, mut next) = (Vec::new(), 0);
    for (at, frame) in frames.as_array().into_iter().flatten().enumerate() {
        let unknown =
            || format!("srl[{at}] is no frame of these words in any of LTP's shapes; save its output as it is");
        let (index, arguments) = match (frame.as_array().map(Vec::as_slice), frame["predicate"].as_str()) {
            (Some([]), _) => continue,
            (Some([Value::Number(index), arguments]), _) => (index.as_u64().map(|it| it as usize), arguments),
            (Some(_), _) => (Some(at), frame),
            (None, word) => ((next..words.len()).find(|&at| Some(words[at]) == word), &frame["arguments"]),
        };
        let (index, arguments) = index.filter(|&it| it < words.len()).zip(arguments.as_array()).ok_or_else(unknown)?;
        found.push((index, arguments));
        next = index + 1;
    }
    bounds.check_frames(&side.text, found.iter().map(|(_, arguments)| arguments.len()))?;
    let (text, mut edges) = (words.concat(), vec![0]);
    words.iter().for_each(|word| edges.push(edges[edges.len() - 1] + word.len()));
    let frames = found.into_iter().map(|(index, arguments)| {
        let mut taken = vec![TokenRange::new(index, index + 1)];
        let placed = arguments.iter().map(|argument| {
            let tokens = match argument.as_array().map(Vec::as_slice) {
                Some([_, Value::String(wanted)]) => nearest(&text, &edges, wanted, &taken),
                Some([_, .., first, last]) => first
                    .as_u64()
                    .zip(last.as_u64())
                    .map(|(first, last)| TokenRange::new(first as usize, (last as usize).saturating_add(1))),
                _ => None,
            };
            let span = tokens
                .and_then(|tokens| side.span(tokens))
                .ok_or_else(|| format!("the argument {argument} is not among the words"))?;
            taken.push(span.tokens);
            Ok(json!([argument[0], span.text, span.tokens.start, span.tokens.end - 1]))
        });
        Ok(json!({"index": index, "predicate": words[index], "arguments": placed.collect::<Result<Value, String>>()?}))
    });
    frames.collect()
}

/// The words that spell `wanted` and are not `taken`, nearest to the first that is. They start at the bytes `edges`.
fn nearest(text: &str, edges: &[usize], wanted: &str, taken: &[TokenRange]) -> Option<TokenRange> {
    let (wanted, predicate) = (String::from_iter(wanted.split_whitespace()), taken[0].start);
    let starts = edges.iter().enumerate().filter(|&(_, &byte)| text[byte..].starts_with(&wanted));
    let places =
        starts.filter_map(|(at, byte)| Some(TokenRange::new(at, edges.binary_search(&(byte + wanted.len())).ok()?)));
    let free = places.filter(|place| !taken.iter().any(|other| other.overlaps(*place)));
    free.min_by_key(|place| place.start.abs_diff(predicate).min((place.end.max(1) - 1).abs_diff(predicate)))
}
