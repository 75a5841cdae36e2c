//! CoNLL-2005 props, as `srl-eval.pl` reads them.

use std::cmp::Reverse;

use birole_record::{Frame, Role, Side, TokenRange};

/// One sentence and the blank line after it.
pub(super) fn render(side: &Side) -> Result<String, &'static str> {
    // An empty sentence still takes a row: the script stops at two blank lines, and other readers would shift.
    let mut rows = vec![String::from("-"); side.tokens.len().max(1)];
    let frames = marked(side, true)?;
    frames.iter().for_each(|&(row, frame)| rows[row] = lemma(frame));
    for (_, frame) in frames {
        for (row, cell) in rows.iter_mut().zip(column(frame, side.tokens.len(), Role::short)?) {
            row.extend(["\t", &cell]);
        }
    }
    Ok(rows.join("\n") + "\n\n")
}

/// Each frame with the row that holds its lemma. The nth bracket column belongs to the nth such row, so each frame
/// needs a row of its own, below the last. If it `keeps_rows`, that is the one on which the input had the lemma, since
/// `srl-eval.pl` matches predicates by it.
pub(super) fn marked(side: &Side, keeps_rows: bool) -> Result<Vec<(usize, &Frame)>, &'static str> {
    let (mut frames, mut free) = (Vec::from_iter(&side.frames), 0);
    let given = |frame: &Frame| frame.lemma_token.filter(|_| keeps_rows);
    frames.sort_by_key(|frame| (given(frame).unwrap_or(frame.predicate.tokens.start), frame.predicate.tokens));
    let spans = frames.iter().flat_map(|frame| frame.arguments.iter().map(|it| &it.span).chain([&frame.predicate]));
    if spans.into_iter().any(|span| span.tokens.is_empty() || span.tokens.end > side.tokens.len()) {
        return Err("a span has no tokens");
    }
    let rows = frames.into_iter().map(|frame| {
        let mut rows = given(frame).into_iter().chain(frame.predicate.tokens.indices());
        free = 1 + rows.find(|&row| row >= free).ok_or("two frames share a predicate")?;
        Ok((free - 1, frame))
    });
    rows.collect()
}

/// A text as one cell, in a format whose cells are parted by spaces.
pub(super) fn cell(text: &str) -> String {
    if text.is_empty() {
        "_".into()
    } else {
        text.replace(|c: char| c.is_whitespace() || ['\0', '\u{feff}'].contains(&c), "_")
    }
}

/// Always one cell, and never the `-` of a word that is no predicate.
pub(super) fn lemma(frame: &Frame) -> String {
    let of_roleset = frame.roleset.as_deref().map(|id| id.rsplit_once('.').map_or(id, |(lemma, _)| lemma));
    let lemma = frame.lemma.as_deref().or(of_roleset).unwrap_or(&frame.predicate.text);
    match lemma.split_whitespace().collect::<Vec<_>>().join("_") {
        cell if cell.is_empty() || cell == "-" => "_".into(),
        cell => cell,
    }
}

pub(super) fn column(frame: &Frame, length: usize, spelling: fn(&Role) -> String) -> Result<Vec<String>, &'static str> {
    let arguments = frame.arguments.iter().map(|argument| (argument.span.tokens, spelling(&argument.role)));
    brackets(arguments.chain([(frame.predicate.tokens, "V".into())]).collect(), length)
}

/// Labelled ranges of `length` tokens as cells such as `(A0*` and `*)`.
pub(super) fn brackets(mut phrases: Vec<(TokenRange, String)>, length: usize) -> Result<Vec<String>, &'static str> {
    phrases.sort_by_key(|(tokens, _)| (tokens.start, Reverse(tokens.end)));

    let (mut openers, mut closers) = (vec![String::new(); length], vec![0; length]);
    let mut open_until = Vec::new();
    for (tokens, role) in phrases {
        while open_until.pop_if(|end| *end <= tokens.start).is_some() {}
        if open_until.last().is_some_and(|&end| end < tokens.end) {
            return Err("two spans of one frame cross");
        }
        open_until.push(tokens.end);
        openers[tokens.start].extend(["(", &role]);
        closers[tokens.end - 1] += 1;
    }
    Ok(openers.into_iter().zip(closers).map(|(openers, closers)| openers + "*" + &")".repeat(closers)).collect())
}
