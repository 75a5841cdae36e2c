//! `.gold_conll`, in both layouts that go by that name.
//!
//! propbank-release has 8 columns and then the predicates'. CoNLL-2012 has 11, the predicates', and coreference last.

use birole_record::Bounds;

use super::brackets::{Grid, Marked};
use crate::{
    Error,
    format::WORDLESS,
    read::{
        Entries, Entry, offsets,
        text::{Line, Lines},
    },
    write::gold_conll::{EMPTY, NO_SENSE},
};

const WORD: usize = 3;
const TAG: usize = 4;
const TREE: usize = 5;
const LEMMA: usize = 6;
const SENSE: usize = 7;

pub(crate) fn entries(lines: Lines) -> Entries {
    let bounds = lines.limits.bounds();
    Box::new(sentences(lines).map(move |block| match entry(&block?, bounds)? {
        Entry { record, place } if record.source.tokens.iter().map(|it| it.text == "[WORD]").min() == Some(true) => {
            Err(place.malformed(WORDLESS))
        }
        entry => Ok(entry),
    }))
}

/// Each sentence's lines, without comments.
pub(crate) fn sentences(lines: Lines) -> impl Iterator<Item = Result<Vec<Line>, Error>> + Send {
    let blocks = lines
        .blocks()
        .map(|block| Ok(Vec::from_iter(block?.into_iter().filter(|it| !it.text.starts_with('#') || it.text == EMPTY))));
    blocks.filter(|block| !block.as_ref().is_ok_and(Vec::is_empty))
}

pub(crate) fn entry(block: &[Line], bounds: Bounds) -> Result<Entry, Error> {
    if let [Line { text, place, .. }] = block
        && text == EMPTY
    {
        return Ok(Entry::new(place, Default::default(), None));
    }
    let (grid, place) = (Grid::new(block)?, &block[0].place);
    if grid.width <= SENSE {
        return Err(place.malformed(format!(
            ".gold_conll has 8 columns or more and this line has {}; name the file's format with `format`",
            grid.width
        )));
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
        Marked { row, lemma, roleset: Some(roleset).filter(|it| !it.ends_with(NO_SENSE)) }
    });
    let columns = if conll_2012 { 11..grid.width - 1 } else { 8..grid.width };
    side.frames = grid.frames(&side, marked.collect(), columns, bounds)?;
    Ok(Entry::new(place, side, None))
}

/// A treebank's word as it was in the text.
pub(crate) fn unescape(word: &str) -> &str {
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
