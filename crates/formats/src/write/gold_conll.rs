//! `.gold_conll` in the layout of propbank-release: file, sentence, token, word, tag, tree, frame file, roleset, roles.

use birole_record::{Frame, Role, Side, TokenRange, Tree};

use super::props::{brackets, cell, column, lemma, marked};

/// The comment that keeps the place of a sentence with no tokens.
pub(crate) const EMPTY: &str = "# empty sentence";
/// What follows the lemma of a predicate that has no roleset.
pub(crate) const NO_SENSE: &str = ".XX";

/// The frame's roleset as one cell.
pub(super) fn sense(frame: &Frame) -> String {
    frame.roleset.as_deref().filter(|it| it.contains('.')).map_or_else(|| lemma(frame) + NO_SENSE, cell)
}

/// The `nth` sentence of the record `id`, and the blank line after it.
pub(super) fn render(id: &str, nth: usize, side: &Side) -> Result<String, &'static str> {
    let (frames, length) = (marked(side, true)?, side.tokens.len());
    if length == 0 {
        return Ok(format!("{EMPTY}\n\n"));
    }
    let tree = side.trees.iter().find_map(|tree| match tree {
        Tree::Phrases { tags, phrases } => Some((tags, phrases)),
        Tree::Dependencies { .. } => None,
    });
    let phrases = tree.into_iter().flat_map(|(_, phrases)| {
        let labelled = phrases.iter().map(|it| (it.tokens, cell(&it.label).replace(['(', ')', '*'], "_")));
        [(TokenRange::new(0, length), "TOP".into())].into_iter().chain(labelled)
    });
    let (pieces, file) = (brackets(phrases.collect(), length)?, cell(id).replace('#', "_"));
    let mut rows = Vec::new();
    for (at, (token, piece)) in side.tokens.iter().zip(pieces).enumerate() {
        let tag = tree.map(|(tags, _)| &tags[at]).or(token.xpos.as_ref()).map_or("-".into(), |tag| cell(tag));
        let frame = frames.iter().find(|(row, _)| *row == at);
        let predicate = frame.map_or("-\t-".into(), |(_, frame)| format!("{}\t{}", lemma(frame), sense(frame)));
        rows.push(format!("{file}\t{nth}\t{at}\t{}\t{tag}\t{piece}\t{predicate}", cell(&token.text)));
    }
    for (_, frame) in frames {
        rows.iter_mut().zip(column(frame, length, Role::to_string)?).for_each(|(row, cell)| row.extend(["\t", &cell]));
    }
    Ok(rows.join("\n") + "\n\n")
}
