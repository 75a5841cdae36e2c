//! `.gold_conll`, in both layouts that go by that name.
//!
//! propbank-release has 8 columns and then the predicates'. CoNLL-2012 has 11, the predicates', and coreference last.

use super::{
    Entries, Entry,
    brackets::{Grid, Marked},
    offsets,
    text::{Line, Lines},
};
use crate::{Error, format::SKELETON};

const WORD: usize = 3;
const TAG: usize = 4;
const TREE: usize = 5;
const LEMMA: usize = 6;
const SENSE: usize = 7;

pub(super) fn entries(lines: Lines) -> Entries {
    Box::new(lines.blocks().filter_map(|block| match block {
        Ok(mut block) => {
            block.retain(|line| !line.text.starts_with('#'));
            (!block.is_empty()).then(|| entry(&block))
        }
        Err(error) => Some(Err(error)),
    }))
}

fn entry(block: &[Line]) -> Result<Entry, Error> {
    let (grid, place) = (Grid::new(block)?, &block[0].place);
    if grid.width <= SENSE {
        return Err(place.malformed(format!(
            ".gold_conll has 8 columns or more and this line has {}; name the file's format with --from",
            grid.width
        )));
    }
    if grid.column(WORD).all(|word| word == "[WORD]") {
        return Err(place.malformed(SKELETON));
    }
    if let Some(row) = grid.rows.iter().enumerate().position(|(row, cells)| cells[2].parse() != Ok(row)) {
        return Err(block[row].place.malformed(format!(
            "expected token {row} in column 3; number the tokens from 0, with a blank line after each sentence"
        )));
    }
    let mut side = offsets::spaced(grid.column(WORD).map(unescape));
    for (token, tag) in side.tokens.iter_mut().zip(grid.column(TAG)) {
        token.xpos = (tag != "-").then(|| tag.into());
    }
    side.trees.extend(grid.tree(TAG, TREE)?);

    // The ninth column is a word sense in CoNLL-2012, and brackets in propbank-release.
    let conll_2012 = grid.width >= 12 && !grid.column(8).any(|cell| cell.contains('*'));
    let marked = grid.rows.iter().enumerate().filter(|(_, cells)| cells[SENSE] != "-").map(|(row, cells)| {
        let roleset = if conll_2012 { format!("{}.{}", cells[LEMMA], cells[SENSE]) } else { cells[SENSE].into() };
        // propbank-release's own column names the frame file, which is `heighten` for `high.02`.
        let lemma = roleset.rsplit_once('.').map_or(cells[LEMMA], |(lemma, _)| lemma).into();
        Marked { row, lemma, roleset: Some(roleset) }
    });
    let columns = if conll_2012 { 11..grid.width - 1 } else { 8..grid.width };
    side.frames = grid.frames(&side, marked.collect(), columns)?;
    Ok(Entry::new(place, side, None))
}

/// A treebank's word as it was in the text.
pub(super) fn unescape(word: &str) -> &str {
    match word {
        "-LRB-" => "(",
        "-RRB-" => ")",
        "-LSB-" => "[",
        "-RSB-" => "]",
        "-LCB-" => "{",
        "-RCB-" => "}",
        "/." | "/?" | "/-" => &word[1..],
        _ => word,
    }
}
