//! What the outputs of AllenNLP, HanLP and LTP share: a list of words, and spans of them with roles.

use birole_record::{Argument, Frame, Role, Side, Span, TokenRange};
use serde::Deserialize;
use serde_json::Value;

use crate::read::offsets;

/// Reads a value that should look like `example`.
pub(crate) fn parse<'a, T: Deserialize<'a>>(value: &'a Value, example: &str) -> Result<T, String> {
    T::deserialize(value).map_err(|error| format!("{error}; {example}"))
}

/// Each sentence's words and frames. They come in a batch if the words are a list of lists.
pub(crate) fn batch<'a>(words: &'a Value, frames: &'a Value) -> Result<Vec<(&'a Value, &'a Value)>, String> {
    match (words.as_array().filter(|words| words.first().is_some_and(Value::is_array)), frames.as_array()) {
        (Some(words), Some(frames)) if words.len() == frames.len() => Ok(words.iter().zip(frames).collect()),
        (Some(words), Some(frames)) => Err(format!(
            "there are {} lists of words and {} of frames; give each sentence its list in `srl`",
            words.len(),
            frames.len()
        )),
        _ => Ok(vec![(words, frames)]),
    }
}

pub(crate) fn side(words: &[&str]) -> Result<Side, String> {
    match words.iter().position(|word| word.is_empty()) {
        Some(at) => Err(format!("word {at} is empty; remove it")),
        None => Ok(offsets::spaced(words.iter().copied())),
    }
}

/// The span of `tokens`, which must spell `text`. `counting` says how the format counts.
pub(crate) fn span(side: &Side, tokens: TokenRange, text: &str, counting: &str) -> Result<Span, String> {
    let count = side.tokens.len();
    let span =
        side.span(tokens).ok_or_else(|| format!("{text:?} is not in a range of the {count} words; {counting}"))?;
    if span.text.split_whitespace().collect::<String>() != text.split_whitespace().collect::<String>() {
        return Err(format!("{text:?} is given for words that are {:?}; {counting}", span.text));
    }
    Ok(span)
}

/// A frame in which any further piece of the predicate is `C-V`.
pub(crate) fn frame<'a>(predicate: Span, pieces: impl IntoIterator<Item = (&'a str, Span)>) -> Result<Frame, String> {
    let mut frame = Frame::new(predicate);
    for (name, span) in pieces {
        let name = if matches!(name, "V" | "PRED") { "C-V" } else { name };
        frame.arguments.push(Argument::new(name.parse::<Role>().map_err(|error| error.to_string())?, span));
    }
    frame.arguments.sort_by_key(|argument| argument.span.tokens);
    Ok(frame)
}

pub(crate) fn with_frames(mut side: Side, frames: Vec<Frame>) -> Side {
    side.frames = frames;
    side.frames.sort_by_key(|frame| frame.predicate.tokens.start);
    side
}
