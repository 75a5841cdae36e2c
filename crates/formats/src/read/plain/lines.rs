//! Lines of text, and fast_align's `source ||| target`.
//!
//! The first line with text decides which a file holds. A line of the other kind is an error, since it is most often
//! a pair that was broken in two.

use crate::{
    Error,
    read::{
        Entries, Entry, Holds, NewSide,
        text::{Line, Lines},
    },
};

const SEPARATOR: &str = "|||";

/// `by_default` says that nobody named the format, so the file may be something else.
pub(crate) fn entries(lines: Lines, side: NewSide, holds: Holds, by_default: bool) -> Result<Entries, Error> {
    let (first, lines) = lines.with_first();
    if by_default
        && let Some(first) = &first
        && let Some(format) = other_format(&first.text)
    {
        let problem = format!("this looks like {format}; say `format={format}`, or `format=lines` if it is plain text");
        return Err(first.place.refusal(problem));
    }
    let pairs = first.as_ref().is_some_and(|first| holds == Holds::Anything && first.text.contains(SEPARATOR));
    let first = first.map_or(0, |first| first.place.line);
    Ok(Box::new(lines.map(move |line| {
        let line = line?;
        if pairs {
            let (source, target) = split(&line, first)?;
            return Ok(Entry::new(&line.place, side(source), Some(side(target))));
        }
        if holds == Holds::Anything && line.text.contains(SEPARATOR) {
            return Err(line.place.malformed(format!(
                "this line holds `|||` but line {first} does not; write every line as `source ||| target` \
                 (a side may be empty), or give text that holds `|||` as JSON records"
            )));
        }
        Ok(Entry::new(&line.place, side(&line.text), None))
    })))
}

fn split(line: &Line, first: u64) -> Result<(&str, &str), Error> {
    match line.text.split(SEPARATOR).collect::<Vec<_>>()[..] {
        [source, target] => Ok((source.trim_end_matches([' ', '\t']), target.trim_start_matches([' ', '\t']))),
        [_] if line.is_blank() => Ok(("", "")),
        [_] => Err(line.place.malformed(format!(
            "this line has no `|||` but line {first} has; write every line as `source ||| target` (a side may be empty)"
        ))),
        _ => Err(line.place.malformed("more than one `|||`; keep only `source ||| target`, or give two line files")),
    }
}

/// The format whose files start with such a line, where prose does not.
fn other_format(line: &str) -> Option<&'static str> {
    let comment = ["# sent_id =", "# text =", "# newdoc", "# global.columns"].iter().any(|key| line.starts_with(key));
    if comment || (line.starts_with('1') && line.split('\t').count() == 10) {
        return Some("conllu");
    }
    if line.starts_with("<?xml") || line.starts_with("<tmx") || line.starts_with("<xliff") {
        return Some(if line.contains("<xliff") { "xliff" } else { "tmx" });
    }
    if line == "WEBVTT" {
        return Some("vtt");
    }
    let is_record =
        |json: serde_json::Value| ["source", "translation", "verbs"].iter().any(|key| json.get(key).is_some());
    serde_json::from_str(line).is_ok_and(is_record).then_some("jsonl")
}
