//! The one gate for records, whoever made them: every index and range must fit, so that no later stage can run past the
//! tokens or loop on a cycle.
//!
//! Each message starts with the path of the field at fault, and each caller puts its own part of the path in front.

use std::cmp::Reverse;

use crate::{CharRange, Frame, Phrase, Record, Side, Span, TokenRange, Tree};

pub(crate) const COUNTING: &str = "ranges count from 0 and leave out their end, and `chars` count Unicode code points";

/// Why a record does not hold together. The message names the field at fault, such as `source.frames[0].predicate`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidRecord(pub(crate) String);

impl Record {
    /// Checks that its spans, heads, trees, word links and pairs all point at things that it has.
    ///
    /// Reading, labelling, combining, scoring and writing all do so themselves.
    pub fn validate(&self) -> Result<(), InvalidRecord> {
        for (name, side) in ["source", "target"].into_iter().zip(self.sides()) {
            check_side(side).map_err(|problem| InvalidRecord(format!("{name}.{problem}")))?;
        }
        check_links(self).map_err(InvalidRecord)
    }
}

/// Maps each item of a list, and names the one at fault.
pub(crate) fn each<T, U>(
    field: &str,
    items: impl IntoIterator<Item = T>,
    mut check: impl FnMut(T) -> Result<U, String>,
) -> Result<Vec<U>, String> {
    let checked = items.into_iter().enumerate();
    checked.map(|(at, item)| check(item).map_err(|problem| format!("{field}[{at}]{problem}"))).collect()
}

pub(crate) fn check_side(side: &Side) -> Result<(), String> {
    let count = side.tokens.len();
    each("tokens", side.tokens.iter().enumerate(), |(at, token)| match token.head {
        Some(head) if head == at || head >= count => {
            Err(".head is not another token; count from 0, and give the root no head".into())
        }
        _ if token.chars.start > token.chars.end => Err(format!(".chars end before they start; {COUNTING}")),
        _ => Ok(()),
    })?;
    if let Some(at) = find_cycle(&Vec::from_iter(side.tokens.iter().map(|token| token.head))) {
        return Err(format!("tokens[{at}].head is part of a cycle; give the root no head"));
    }
    each("trees", &side.trees, |tree| check_tree(tree, count))?;
    each("frames", &side.frames, |frame| check_frame(frame, side)).map(drop)
}

fn check_frame(frame: &Frame, side: &Side) -> Result<(), String> {
    // A span of raw text is known by its characters alone.
    let check_span = |span: &Span| match span.chars {
        _ if !side.tokens.is_empty() => check_tokens(span.tokens, side),
        CharRange { start, end } if start < end && side.text.chars().nth(end - 1).is_some() => Ok(()),
        CharRange { start, end } => Err(format!(".chars [{start}, {end}] is not a range of the text; {COUNTING}")),
    };
    check_span(&frame.predicate).map_err(|problem| format!(".predicate{problem}"))?;
    if frame.lemma_token.is_some_and(|token| token >= side.tokens.len()) {
        return Err(format!(".lemma_token is not one of the {} tokens; count them from 0", side.tokens.len()));
    }
    each(".arguments", &frame.arguments, |argument| check_span(&argument.span))?;
    each(".candidates", &frame.candidates, |candidate| check_tokens(candidate.tokens, side)).map(drop)
}

pub(crate) fn check_tokens(TokenRange { start, end }: TokenRange, side: &Side) -> Result<(), String> {
    match side.tokens.len() {
        count if start < end && end <= count => Ok(()),
        0 => Err(".tokens count tokens that the side does not have; give it `tokens`, or use `chars`".into()),
        count => Err(format!(".tokens [{start}, {end}] is not a range of the {count} tokens; {COUNTING}")),
    }
}

fn check_tree(tree: &Tree, tokens: usize) -> Result<(), String> {
    if tokens == 0 {
        return Err(" is over tokens that the side does not have; give it `tokens`".into());
    }
    let one_each = |field, length| match length == tokens {
        true => Ok(()),
        false => Err(format!(".{field} has {length} items and the side {tokens} tokens; give one for each token")),
    };
    match tree {
        Tree::Phrases { tags, phrases } => one_each("tags", tags.len()).and_then(|()| check_phrases(phrases, tokens)),
        Tree::Dependencies { tags, heads, relations } => {
            one_each("tags", tags.len())?;
            one_each("heads", heads.len())?;
            one_each("relations", relations.len())?;
            if let Some(at) = heads.iter().position(|head| head.is_some_and(|head| head >= tokens)) {
                return Err(format!(".heads[{at}] is not one of the {tokens} tokens; count them from 0"));
            }
            find_cycle(heads)
                .map_or(Ok(()), |at| Err(format!(".heads[{at}] is part of a cycle; give the root the head null")))
        }
    }
}

/// The order of a tree's phrases: left to right, and parents before children.
pub(crate) fn phrase_order(phrase: &Phrase) -> impl Ord + use<> {
    (phrase.tokens.start, Reverse(phrase.tokens.end))
}

fn check_phrases(phrases: &[Phrase], tokens: usize) -> Result<(), String> {
    let show = |range: TokenRange| format!("[{}, {}]", range.start, range.end);
    if let Some(at) = phrases.iter().position(|phrase| phrase.tokens.is_empty() || phrase.tokens.end > tokens) {
        return Err(format!(
            ".phrases[{at}].tokens {} is not a range of the {tokens} tokens; ranges count from 0 and leave out their end",
            show(phrases[at].tokens)
        ));
    }
    if !phrases.is_sorted_by_key(phrase_order) {
        return Err(".phrases are out of order; list them from left to right, and parents before children".into());
    }
    let mut open = Vec::<TokenRange>::new();
    for &Phrase { tokens, .. } in phrases {
        while open.pop_if(|outer| outer.end <= tokens.start).is_some() {}
        if let Some(&outer) = open.last().filter(|outer| outer.end < tokens.end) {
            return Err(format!(".phrases {} and {} cross; put one inside the other", show(outer), show(tokens)));
        }
        open.push(tokens);
    }
    Ok(())
}

/// A token that is its own ancestor, if there is one. Every head is a token.
pub fn find_cycle(heads: &[Option<usize>]) -> Option<usize> {
    // Each token is marked by the first walk towards the root that passes it, so the time is linear.
    let mut walks = vec![None; heads.len()];
    (0..heads.len()).find_map(|start| {
        let mut at = start;
        while walks[at].is_none() {
            walks[at] = Some(start);
            at = heads[at]?;
        }
        (walks[at] == Some(start)).then_some(at)
    })
}

fn check_links(record: &Record) -> Result<(), String> {
    let absent = Side::default();
    let (source, target) = (&record.source, record.target.as_ref().unwrap_or(&absent));
    let check = |field: std::fmt::Arguments, things, (i, j), (sources, targets)| {
        if i < sources && j < targets {
            return Ok(());
        }
        Err(format!(
            "{field} joins {i} to {j}, but the source has {sources} {things} and the target {targets}; \
             give the {things} and count them from 0"
        ))
    };
    for (at, &link) in record.word_links.iter().flatten().enumerate() {
        check(format_args!("word_links[{at}]"), "tokens", link, (source.tokens.len(), target.tokens.len()))?;
    }
    for (at, pair) in record.pairs.iter().flatten().enumerate() {
        let frames = (source.frames.len(), target.frames.len());
        check(format_args!("pairs[{at}]"), "frames", (pair.source, pair.target), frames)?;
        let arguments = (source.frames[pair.source].arguments.len(), target.frames[pair.target].arguments.len());
        for (nth, link) in pair.links.iter().enumerate() {
            check(format_args!("pairs[{at}].links[{nth}]"), "arguments", (link.source, link.target), arguments)?;
        }
    }
    Ok(())
}
