//! CoNLL-2005 props: a lemma column, then the bracket columns. If other columns come before, the first has the words.

use birole_record::{Side, Token};

use super::{
    Entries, Entry,
    brackets::{Grid, Marked},
    offsets,
    text::{Line, Lines},
};
use crate::Error;

pub(super) fn entries(lines: Lines) -> Entries {
    Box::new(lines.blocks().map(|block| entry(&block?)))
}

fn entry(block: &[Line]) -> Result<Entry, Error> {
    let grid = Grid::new(block)?;
    // The full task file has bracket columns before the lemma too, so it is sought from the right.
    let holds_brackets =
        |column| grid.column(column).any(|cell| cell == "*" || cell.starts_with('(') && cell.contains('*'));
    let lemmas = (1..grid.width).rfind(|&column| !holds_brackets(column)).unwrap_or(0);
    let mut side = Side::default();
    if lemmas == 0 {
        side.tokens = vec![Token::default(); block.len()];
    } else {
        side = offsets::spaced(grid.column(0).map(super::gold_conll::unescape));
    }
    let marked = grid.column(lemmas).enumerate().filter(|(_, lemma)| *lemma != "-");
    let marked = marked.map(|(row, lemma)| Marked { row, lemma: lemma.into(), roleset: None }).collect();
    side.frames = grid.frames(&side, marked, lemmas + 1..grid.width)?;
    Ok(Entry::new(&block[0].place, side, None))
}
