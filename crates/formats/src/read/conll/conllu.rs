//! CoNLL-U: tokens, tags and a dependency tree, with offsets into the sentence's own text. Frames are read from the
//! last column, where [the writer](crate::write) puts them.

use birole_record::{Bounds, CharRange, Cursor, Side, Token, find_cycle};

use super::span_lists::{Listed, frames};
use crate::{
    Error, Place, ReadLimits,
    read::{
        Entries, Entry,
        text::{self, Line},
    },
    write::conllu::{ARGUMENTS, PREDICATE},
};

/// What stands in the text as one piece: a word, or a multi-word token such as `don't` with its words.
struct Surface<'a> {
    form: &'a str,
    space_after: bool,
    words: std::ops::Range<usize>,
    place: &'a Place,
}

pub(crate) fn entries(
    lines: impl Iterator<Item = Result<Line, Error>> + Send + 'static,
    limits: ReadLimits,
) -> Entries {
    let is_sentence = |block: &[Line]| {
        block.iter().any(|line| !line.text.starts_with('#'))
            || comment(block, "sent_id").or(comment(block, "text")).is_some()
    };
    let sentences = text::blocks(lines, limits).filter(move |block| block.as_deref().map_or(true, is_sentence));
    Box::new(sentences.map(move |block| {
        block.and_then(|block| entry(&block, limits.bounds()).map_err(|error| error.of_record(id(&block))))
    }))
}

pub(crate) fn id(block: &[Line]) -> &str {
    comment(block, "sent_id").unwrap_or_default().trim()
}

pub(crate) fn comment<'a>(block: &'a [Line], key: &str) -> Option<&'a str> {
    let mut comments = block.iter().filter_map(|line| line.text.strip_prefix('#')?.split_once('='));
    comments.find(|(name, _)| name.trim() == key).map(|(_, value)| value.strip_prefix(' ').unwrap_or(value))
}

fn entry(block: &[Line], bounds: Bounds) -> Result<Entry, Error> {
    let mut listed = Vec::new();
    let (mut tokens, surfaces) = rows(block, &mut listed)?;
    let mut side = Side::raw(comment(block, "text").map_or_else(|| rebuilt_text(&surfaces), String::from));
    let mut cursor = Cursor::new(&side.text);
    for Surface { form, words, place, .. } in surfaces {
        let chars = cursor.find(form).ok_or_else(|| {
            place.malformed(format!("{form:?} is not the next word of `# text`; correct that comment or remove it"))
        })?;
        let words = tokens.get_mut(words).ok_or_else(|| {
            place.malformed("this multi-word token runs past the last word; correct its range or add the words")
        })?;
        share_out(form, chars, words);
    }
    if !tokens.is_empty() && !cursor.is_done() {
        let problem = "the words end before `# text` does; check that the sentence is not cut short";
        return Err(block[block.len() - 1].place.malformed(problem));
    }
    side.tokens = tokens;
    side.frames = frames(&side, listed, bounds)?;
    let mut entry = Entry::new(&block[0].place, side, None);
    entry.record.id = id(block).into();
    Ok(entry)
}

fn rows<'a>(block: &'a [Line], listed: &mut Vec<Listed<'a>>) -> Result<(Vec<Token>, Vec<Surface<'a>>), Error> {
    let (mut tokens, mut surfaces, mut places) = (Vec::new(), Vec::<Surface>::new(), Vec::new());
    for Line { text, place, .. } in block.iter().filter(|line| !line.text.starts_with('#')) {
        let cells: Vec<&str> = text.split('\t').collect();
        let [id, form, lemma, upos, xpos, _, head, deprel, _, misc] = cells[..] else {
            let problem = format!("CoNLL-U has 10 columns and this line has {}; part them with tabs", cells.len());
            return Err(place.malformed(problem));
        };
        if id.contains('.') {
            continue;
        }
        let (index, range) = (tokens.len(), id.split_once('-'));
        let (first, last) = range.unwrap_or((id, id));
        let Some(end) = last.parse().ok().filter(|&end| first.parse() == Ok(index + 1) && end > index) else {
            return Err(place.malformed(format!(
                "expected word {} and found {id:?}; number the words from 1, with a blank line after each sentence",
                index + 1
            )));
        };
        if form.is_empty() {
            return Err(place.malformed("the word's form is empty; write it in the second column"));
        }
        if surfaces.last().is_none_or(|surface| surface.words.end <= index) {
            let space_after = !misc.split('|').any(|item| item == "SpaceAfter=No");
            surfaces.push(Surface { form, space_after, words: index..end, place });
        }
        if range.is_none() {
            let mut token = Token::new(form, CharRange::default());
            tag(&mut token, [lemma, upos, xpos, head, deprel], place)?;
            let value = |key: &str| misc.split('|').find_map(|item| item.strip_prefix(key)?.strip_prefix('='));
            let spans = || value(ARGUMENTS).into_iter().flat_map(|list| list.split(',')).collect();
            listed.extend(value(PREDICATE).map(|sense| Listed { row: index, sense, spans: spans(), place }));
            tokens.push(token);
            places.push(place);
        }
    }
    check_heads(&tokens, &places).map(|()| (tokens, surfaces))
}

/// Gives a token what the cells of its row say of it.
pub(super) fn tag(token: &mut Token, [lemma, upos, xpos, head, deprel]: [&str; 5], place: &Place) -> Result<(), Error> {
    let given = |cell: &str| (cell != "_").then(|| cell.to_string());
    (token.lemma, token.upos, token.xpos, token.deprel) = (given(lemma), given(upos), given(xpos), given(deprel));
    let head = given(head).map_or(Ok(0), |head| head.parse::<usize>());
    token.head = head.map_err(|_| place.malformed(BAD_HEAD))?.checked_sub(1);
    Ok(())
}

/// Checks that the heads make a tree. `places` has each token's row.
pub(super) fn check_heads(tokens: &[Token], places: &[&Place]) -> Result<(), Error> {
    let heads: Vec<_> = tokens.iter().map(|token| token.head).collect();
    if let Some(at) = (0..heads.len()).find(|&at| heads[at].is_some_and(|head| head == at || head >= heads.len())) {
        return Err(places[at].malformed(BAD_HEAD));
    }
    let cycle =
        find_cycle(&heads).map(|at| places[at].malformed("this word's heads form a cycle; give the root the head 0"));
    cycle.map_or(Ok(()), Err)
}

const BAD_HEAD: &str = "the head is not another word of this sentence; give that word's number, 0 for the root, or _";

fn rebuilt_text(surfaces: &[Surface]) -> String {
    let mut pieces: Vec<&str> = surfaces.iter().flat_map(|s| [s.form, if s.space_after { " " } else { "" }]).collect();
    pieces.pop();
    pieces.concat()
}

/// Words that spell their token out (`do`, `n't`) each get their own part of it; others (`de`, `el` for `del`) all of it.
fn share_out(form: &str, chars: CharRange, words: &mut [Token]) {
    let spelt_out = words.iter().flat_map(|word| word.text.chars()).eq(form.chars());
    let mut start = chars.start;
    for word in words {
        let end = start + word.text.chars().count();
        word.chars = if spelt_out { CharRange::new(start, end) } else { chars };
        start = end;
    }
}
