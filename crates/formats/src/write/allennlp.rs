//! AllenNLP's predictions: the words, and for each verb a BIO tag for each word.

use birole_record::{Frame, Side, TokenRange};
use serde_json::json;

use super::props::marked;

/// The frame's pieces in text order. A word has one tag, so a piece that overlaps an earlier one is left out.
pub(super) fn pieces(frame: &Frame) -> Vec<(&str, TokenRange)> {
    let mut pieces = vec![("V", frame.predicate.tokens)];
    for argument in &frame.arguments {
        if pieces.iter().all(|(_, tokens)| !tokens.overlaps(argument.span.tokens)) {
            pieces.push((argument.role.as_str(), argument.span.tokens));
        }
    }
    pieces.sort_by_key(|(_, tokens)| *tokens);
    pieces
}

/// One sentence as a line of JSON.
pub(super) fn render(side: &Side) -> Result<String, &'static str> {
    let words = Vec::from_iter(side.tokens.iter().map(|token| if token.text.is_empty() { "_" } else { &token.text }));
    let verbs = marked(side, false)?.into_iter().map(|(_, frame)| {
        let mut tags = vec!["O".to_string(); words.len()];
        let mut described = Vec::from_iter(words.iter().map(|word| word.to_string()));
        for (role, tokens) in pieces(frame) {
            tags[tokens.indices()].fill(format!("I-{role}"));
            tags[tokens.start] = format!("B-{role}");
            described[tokens.start].insert_str(0, &format!("[{role}: "));
            described[tokens.end - 1].push(']');
        }
        json!({"verb": words[frame.predicate.tokens.start], "description": described.join(" "), "tags": tags})
    });
    Ok(json!({"verbs": Vec::from_iter(verbs), "words": words}).to_string() + "\n")
}
