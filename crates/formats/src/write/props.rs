//! CoNLL-2005 props, as `srl-eval.pl` reads them.

use std::cmp::Reverse;

use birole_record::{Frame, Side, TokenRange};

/// One sentence and the blank line after it.
pub(super) fn render(side: &Side) -> Result<String, &'static str> {
    // An empty sentence still takes a row: the script stops at two blank lines, and other readers would shift.
    let mut rows = vec![String::from("-"); side.tokens.len().max(1)];
    let mut frames: Vec<&Frame> = side.frames.iter().collect();
    frames.sort_by_key(|frame| frame.predicate.tokens);
    let columns = frames.iter().map(|frame| column(frame, side.tokens.len())).collect::<Result<Vec<_>, _>>()?;

    // Columns belong to lemmas in order, so each lemma needs a row of its own, below the last.
    let mut free = 0;
    for frame in frames {
        let row = frame.predicate.tokens.indices().find(|&row| row >= free).ok_or("two frames share a predicate")?;
        rows[row] = lemma(frame);
        free = row + 1;
    }
    for column in columns {
        for (row, cell) in rows.iter_mut().zip(column) {
            row.extend(["\t", &cell]);
        }
    }
    Ok(rows.join("\n") + "\n\n")
}

/// Always one cell, and never the `-` of a word that is no predicate.
fn lemma(frame: &Frame) -> String {
    let of_roleset = frame.roleset.as_deref().map(|id| id.rsplit_once('.').map_or(id, |(lemma, _)| lemma));
    let lemma = frame.lemma.as_deref().or(of_roleset).unwrap_or(&frame.predicate.text);
    match lemma.split_whitespace().collect::<Vec<_>>().join("_") {
        cell if cell.is_empty() || cell == "-" => "_".into(),
        cell => cell,
    }
}

fn column(frame: &Frame, length: usize) -> Result<Vec<String>, &'static str> {
    let arguments = frame.arguments.iter().map(|argument| (argument.span.tokens, argument.role.short()));
    let mut phrases: Vec<(TokenRange, String)> = arguments.chain([(frame.predicate.tokens, "V".into())]).collect();
    phrases.sort_by_key(|(tokens, _)| (tokens.start, Reverse(tokens.end)));

    let (mut openers, mut closers) = (vec![String::new(); length], vec![0; length]);
    let mut open_until = Vec::new();
    for (tokens, role) in phrases {
        if tokens.is_empty() || tokens.end > length {
            return Err("a span has no tokens");
        }
        open_until.retain(|&end| end > tokens.start);
        if open_until.last().is_some_and(|&end| end < tokens.end) {
            return Err("two spans of one frame cross");
        }
        open_until.push(tokens.end);
        openers[tokens.start].extend(["(", &role]);
        closers[tokens.end - 1] += 1;
    }
    Ok(openers.into_iter().zip(closers).map(|(openers, closers)| openers + "*" + &")".repeat(closers)).collect())
}
