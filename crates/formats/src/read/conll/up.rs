//! Universal Propositions 2.0: CoNLL-U Plus, in which a predicate's row lists its arguments as `A0:1-2|A1:5-7`.
//!
//! The published files have no words, and are [joined](super::joining) to their treebank. Words are taken from a `FORM`
//! column, a `# words` comment, or a `# text` whose spaces part it into as many as there are rows.

use birole_record::{Cursor, Side, Token, TokenRange};

use super::conllu::{comment, id};
use crate::{
    Error, ReadLimits,
    read::{
        Entries, Entry,
        json::toolkit,
        offsets,
        text::{self, Line},
    },
    write::{gold_conll::NO_SENSE, up::COLUMNS},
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
        is_sentence.then(|| entry(&block, &columns).map_err(|error| error.of_record(id(&block))))
    }))
}

fn entry(block: &[Line], columns: &[String]) -> Result<Entry, Error> {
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
    for (row, (line, cells)) in rows.iter().enumerate().filter(|(_, (_, cells))| cells[predicates] != "_") {
        let lists = ["UP:ARGSPANS", "UP:ARGHEADS"].into_iter().filter_map(|name| Some(cells[column(name)?]));
        let items = lists.filter(|list| *list != "_").take(1).flat_map(|list| list.split('|'));
        let spans = items.map(|item| {
            let span = item.rsplit_once(':').and_then(|(role, range)| Some((role, side.span(tokens(range)?)?)));
            span.ok_or_else(|| {
                format!("{item:?} is not a role and words of this sentence; write A0:1-2, counted from 1")
            })
        });
        let frame = spans.collect::<Result<Vec<_>, _>>().and_then(|mut spans| {
            let verb = spans.iter().position(|(role, span)| *role == "V" && span.tokens.contains(row));
            let own = || side.span(TokenRange::new(row, row + 1)).unwrap_or_default();
            toolkit::frame(verb.map_or_else(own, |at| spans.remove(at).1), spans)
        });
        let mut frame = frame.map_err(|problem| line.place.malformed(problem))?;
        let sense = cells[predicates];
        frame.lemma = Some(sense.rsplit_once('.').map_or(sense, |(lemma, _)| lemma).into());
        frame.roleset = (sense.contains('.') && !sense.ends_with(NO_SENSE)).then(|| sense.into());
        side.frames.push(frame);
    }
    side.frames.sort_by_key(|frame| frame.predicate.tokens.start);
    let mut entry = Entry::new(&block[0].place, side, None);
    entry.record.id = id(block).into();
    Ok(entry)
}

/// `3-5` or `3`, counted from 1 with both ends included.
fn tokens(range: &str) -> Option<TokenRange> {
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    Some(TokenRange::new(first.parse::<usize>().ok()?.checked_sub(1)?, last.parse().ok()?))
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
