//! AllenNLP's predictions: the words, and for each verb a BIO tag for each word.

use birole_record::{Bounds, Side, TokenRange};
use serde::Deserialize;
use serde_json::Value;

use super::toolkit;

const EXAMPLE: &str = r#"AllenNLP writes {"words": [...], "verbs": [{"verb": "...", "tags": ["B-ARG0", "B-V", ...]}]}"#;

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Prediction<'a> {
    #[serde(borrow)]
    words: Vec<&'a str>,
    verbs: Vec<Verb<'a>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Verb<'a> {
    verb: Option<&'a str>,
    tags: Vec<&'a str>,
}

pub(crate) fn side(value: &Value, bounds: Bounds) -> Result<Side, String> {
    let Prediction { words, verbs } = toolkit::parse(value, EXAMPLE)?;
    let side = toolkit::side(&words)?;
    let arguments = |verb: &Verb<'_>| phrases(&verb.tags).map_or(0, |phrases| phrases.len().saturating_sub(1));
    bounds.check_frames(&side.text, verbs.iter().map(arguments))?;
    let span = |tokens| side.span(tokens).expect("there is a word for each tag");
    let (mut frames, mut next) = (Vec::new(), 0);
    for (at, Verb { verb, tags }) in verbs.into_iter().enumerate() {
        if tags.len() != words.len() {
            return Err(format!("verbs[{at}] has {} tags for {} words; give each word one", tags.len(), words.len()));
        }
        let mut phrases = phrases(&tags).map_err(|problem| format!("verbs[{at}]: {problem}"))?;
        let is_verb = |word: &usize| Some(words[*word]) == verb;
        let marked = (0..phrases.len()).filter(|&nth| phrases[nth].0 == "V");
        let predicate = match marked.min_by_key(|&nth| !phrases[nth].1.indices().any(|word| is_verb(&word))) {
            Some(nth) => phrases.remove(nth).1,
            // The model often tags no V for an auxiliary. Verbs are listed in text order, which places it.
            None => (next..words.len())
                .chain(0..next)
                .find(is_verb)
                .map(|word| TokenRange::new(word, word + 1))
                .ok_or_else(|| {
                    format!("verbs[{at}] has no B-V tag, and no `verb` that is one of the words; give it either")
                })?,
        };
        next = predicate.start + 1;
        frames.push(toolkit::frame(span(predicate), phrases.into_iter().map(|(role, tokens)| (role, span(tokens))))?);
    }
    Ok(toolkit::with_frames(side, frames))
}

/// An `I-` that continues nothing opens a phrase, as it does in AllenNLP's own scoring.
fn phrases<'a>(tags: &[&'a str]) -> Result<Vec<(&'a str, TokenRange)>, String> {
    let mut phrases: Vec<(&str, TokenRange)> = Vec::new();
    for (at, tag) in tags.iter().enumerate().filter(|(_, tag)| **tag != "O") {
        match (tag.split_once('-'), phrases.last_mut()) {
            (Some(("I", role)), Some((open, tokens))) if role == *open && tokens.end == at => tokens.end += 1,
            (Some(("B" | "I", role)), _) => phrases.push((role, TokenRange::new(at, at + 1))),
            _ => return Err(format!("{tag:?} is not a tag; write O, B-ARG0 or I-ARG0")),
        }
    }
    Ok(phrases)
}
