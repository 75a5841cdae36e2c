//! Universal Propositions 2.0: CoNLL-U Plus, in which a predicate's row lists its arguments as `A0:1-2|A1:5-7`.
//!
//! The published files have no words, and are [joined](super::joining) to their treebank. Words are taken from a `FORM`
//! column, a `# words` comment, or a `# text` whose spaces part it into as many as there are rows.

use birole_record::{Bounds, Cursor, Side, Token};

use super::{
    conllu::{check_heads, comment, id, tag},
    span_lists::{Listed, frames},
};
use crate::{
    Error, ReadLimits,
    read::{
        Entries, Entry, offsets,
        text::{self, Line},
    },
    write::up::COLUMNS,
};

/// Whether this is the first line of such a file.
pub(crate) fn starts(line: &Line) -> bool {
    line.text.starts_with('#') && line.text.to_uppercase().contains("UP:PRED")
}

pub(crate) fn entries(
    lines: impl Iterator<Item = Result<Line, Error>> + Send + 'static,
    limits: ReadLimits,
) -> Entries {
    let mut columns = Vec::from_iter(COLUMNS.split(' ').map(String::from));
    Box::new(text::blocks(lines, limits).filter_map(move |block| {
        let block = match block {
            Ok(block) => block,
            Err(error) => return Some(Err(error)),
        };
        if let Some(names) = comment(&block, "global.columns") {
            columns = names.split_whitespace().map(str::to_uppercase).collect();
        }
        let is_sentence = block.iter().any(|line| !line.text.starts_with('#')) || !id(&block).is_empty();
        is_sentence.then(|| entry(&block, &columns, limits.bounds()).map_err(|error| error.of_record(id(&block))))
    }))
}

fn entry(block: &[Line], columns: &[String], bounds: Bounds) -> Result<Entry, Error> {
    let column = |name| columns.iter().position(|other| other == name);
    let (Some(0), Some(predicates)) = (column("ID"), column("UP:PRED")) else {
        return Err(block[0]
            .place
            .refusal(format!("these are not the columns of Universal Propositions 2.0: {COLUMNS}")));
    };
    let mut rows = Vec::new();
    for line in block.iter().filter(|line| !line.text.starts_with('#')) {
        let cells: Vec<&str> = line.text.trim_end().split('\t').collect();
        if cells.len() != columns.len() {
            let (found, names) = (cells.len(), columns.join(" "));
            return Err(line.place.malformed(format!("this line has {found} columns; part {names} with tabs")));
        }
        if cells[0].parse() == Ok(rows.len() + 1) {
            rows.push((line, cells));
        } else if !cells[0].contains(['-', '.']) {
            let problem = format!(
                "expected word {}; number the words from 1, with a blank line after each sentence",
                rows.len() + 1
            );
            return Err(line.place.malformed(problem));
        }
    }
    let forms = column("FORM").map(|forms| rows.iter().map(|(_, cells)| cells[forms]).collect());
    let mut side = side(block, forms, rows.len());
    for (token, (line, cells)) in side.tokens.iter_mut().zip(&rows) {
        tag(
            token,
            ["LEMMA", "UPOS", "XPOS", "HEAD", "DEPREL"].map(|name| column(name).map_or("_", |at| cells[at])),
            &line.place,
        )?;
    }
    check_heads(&side.tokens, &Vec::from_iter(rows.iter().map(|(line, _)| &line.place)))?;
    let marked = rows.iter().enumerate().filter(|(_, (_, cells))| cells[predicates] != "_");
    let listed = marked.map(|(row, (line, cells))| {
        let mut lists = ["UP:ARGSPANS", "UP:ARGHEADS"].into_iter().filter_map(|name| Some(cells[column(name)?]));
        let spans = lists.find(|list| *list != "_").into_iter().flat_map(|list| list.split('|')).collect();
        Listed { row, sense: cells[predicates], spans, place: &line.place }
    });
    side.frames = frames(&side, listed.collect(), bounds)?;
    let mut entry = Entry::new(&block[0].place, side, None);
    entry.record.id = id(block).into();
    Ok(entry)
}

fn side(block: &[Line], forms: Option<Vec<&str>>, count: usize) -> Side {
    let text = comment(block, "text");
    let listed = [comment(block, "words"), text].into_iter().flatten().map(|it| it.split_whitespace().collect());
    let Some(words) = forms.into_iter().chain(listed).find(|words| words.len() == count && !words.contains(&"")) else {
        let mut side = Side::default();
        side.tokens = vec![Token::default(); count];
        return side;
    };
    let in_text = text.and_then(|text| {
        let (mut side, mut cursor) = (Side::raw(text), Cursor::new(text));
        side.tokens = words.iter().map(|word| Some(Token::new(*word, cursor.find(word)?))).collect::<Option<_>>()?;
        Some(side)
    });
    in_text.unwrap_or_else(|| offsets::spaced(words))
}
