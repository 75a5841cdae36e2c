//! CoNLL-2005 props: a lemma column, then the bracket columns. If other columns come before, the first has the words.
//!
//! The task's data came as one file for each kind of column, and people paste them together in many orders. So tags,
//! tree and senses are known by what they hold. Chunks, clauses and entities are passed over.

use birole_record::{Bounds, Side, Token};

use super::brackets::{Grid, Marked};
use crate::{
    Error,
    read::{
        Entries, Entry, offsets,
        text::{Line, Lines},
    },
};

/// All that the clause and entity columns open.
const CLAUSES_AND_ENTITIES: [&str; 5] = ["S", "PER", "LOC", "ORG", "MISC"];

pub(crate) fn entries(lines: Lines) -> Entries {
    let bounds = lines.limits.bounds();
    Box::new(lines.blocks().map(move |block| entry(&block?, bounds)))
}

fn entry(block: &[Line], bounds: Bounds) -> Result<Entry, Error> {
    let grid = Grid::new(block)?;
    // The full task file has bracket columns before the lemma too, so it is sought from the right.
    let lemmas = (1..grid.width).rfind(|&column| !holds_brackets(&grid, column)).unwrap_or(0);
    let is_number = |cell: &str| cell.bytes().all(|byte| byte.is_ascii_digit());
    let holds_senses = |&column: &usize| grid.column(column).all(|cell| is_number(cell) || ["-", "XX"].contains(&cell));
    let senses = (1..lemmas).last().filter(holds_senses);

    let mut side = Side::default();
    if lemmas == 0 {
        side.tokens = vec![Token::default(); block.len()];
    } else {
        side = offsets::spaced(grid.column(0).map(super::gold_conll::unescape));
        add_syntax(&mut side, &grid, senses.unwrap_or(lemmas))?;
    }
    let marked = grid.rows.iter().enumerate().filter(|(_, cells)| cells[lemmas] != "-").map(|(row, cells)| {
        let sense = senses.map(|column| cells[column]).filter(|sense| is_number(sense));
        Marked { row, lemma: cells[lemmas].into(), roleset: sense.map(|sense| format!("{}.{sense}", cells[lemmas])) }
    });
    side.frames = grid.frames(&side, marked.collect(), lemmas + 1..grid.width, bounds)?;
    Ok(Entry::new(&block[0].place, side, None))
}

/// Takes the tags and the tree from the columns between the words and `end`.
fn add_syntax(side: &mut Side, grid: &Grid, end: usize) -> Result<(), Error> {
    let tree = (1..end).rfind(|&column| holds_tree(grid, column));
    // Each parser's file brings its own tags, just before its tree.
    let Some(tags) = (1..tree.unwrap_or(end)).rfind(|&column| !holds_brackets(grid, column)) else { return Ok(()) };
    for (token, tag) in side.tokens.iter_mut().zip(grid.column(tags)) {
        token.xpos = (tag != "-").then(|| tag.into());
    }
    if let Some(tree) = tree {
        side.trees.extend(grid.tree(tags, tree)?);
    }
    Ok(())
}

fn holds_brackets(grid: &Grid, column: usize) -> bool {
    grid.column(column).any(|cell| cell == "*" || cell.starts_with('(') && cell.contains('*'))
}

/// Unlike chunks, a tree's phrases nest, or else its one phrase holds the whole sentence.
fn holds_tree(grid: &Grid, column: usize) -> bool {
    let (mut depth, mut nests, mut whole, mut has_phrases) = (0, false, true, false);
    for (row, cell) in grid.column(column).enumerate() {
        let Some((openers, closers)) = cell.split_once('*') else { continue };
        whole &= depth > 0 || row == 0;
        for label in openers.split('(').skip(1) {
            has_phrases |= !CLAUSES_AND_ENTITIES.contains(&label);
            depth += 1;
        }
        nests |= depth > 1;
        depth -= closers.matches(')').count() as isize;
    }
    has_phrases && (nests || whole)
}
