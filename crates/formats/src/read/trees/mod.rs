//! Users' own parses. Such files have no settled extension, so the first line tells the formats apart.

pub(super) mod bracketed;
pub(super) mod depth;
pub(super) mod parses;
pub(super) mod phrases;

use std::{iter, path::Path};

use self::{bracketed::Bracketed, parses::Parses};
use crate::{
    Error, ReadLimits,
    read::{
        Entry,
        conll::conllu,
        text::{Line, Lines, blocks},
    },
};

/// The sentences of a tree file, each parsed when it is asked for. One that cannot be read gives one error.
pub struct TreeFile(Box<dyn Iterator<Item = Result<Parses, Error>> + Send>);

impl Iterator for TreeFile {
    type Item = Result<Parses, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

/// Reads bracketed trees, Berkeley or BLLIP k-best lists, or CoNLL-U. `-` is standard input.
pub fn read_trees(path: &Path, limits: &ReadLimits) -> Result<TreeFile, Error> {
    let (first, lines) = Lines::open(path, limits)?.with_first();
    let limits = *limits;
    let first = first.map(|line| line.text).unwrap_or_default();
    Ok(TreeFile(if first.starts_with('#') || first.split('\t').count() == 10 && first.starts_with('1') {
        Box::new(conllu::entries(lines, limits).map(|entry| entry.map(dependencies)))
    } else if bllip_count(&first).is_some() {
        Box::new(bllip_lists(lines, limits).map(move |list| bllip(&list?, &limits)))
    } else {
        Box::new(Bracketed::new(Box::new(lines), limits))
    }))
}

fn dependencies(Entry { record, place }: Entry) -> Parses {
    let trees = record.source.dependencies().into_iter().collect();
    Parses::new(place, record.source.tokens.into_iter().map(|token| token.text).collect(), trees)
}

/// The number of trees that a `count<TAB>id` line announces.
fn bllip_count(line: &str) -> Option<usize> {
    let (count, id) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    count.parse().ok().filter(|_| !id.trim_start().starts_with('('))
}

/// Each list's lines. The parser ends a list with a blank line, and the reranker only with the next one's count and id.
fn bllip_lists(
    lines: impl Iterator<Item = Result<Line, Error>>,
    limits: ReadLimits,
) -> impl Iterator<Item = Result<Vec<Line>, Error>> {
    let (mut lines, mut follows_tree) = (lines.peekable(), false);
    let parted = iter::from_fn(move || {
        let is_header = |line: &Line| bllip_count(&line.text).is_some() && line.text.trim().contains([' ', '\t']);
        match lines.peek()? {
            Ok(line) if follows_tree && is_header(line) => {
                follows_tree = false;
                Some(Ok(Line { text: String::new(), ..line.clone() }))
            }
            line => {
                let ends_list = |line: &Line| line.text.starts_with('(') || bllip_count(&line.text) == Some(0);
                follows_tree = line.as_ref().is_ok_and(ends_list);
                lines.next()
            }
        }
    });
    blocks(parted, limits)
}

fn bllip(block: &[Line], limits: &ReadLimits) -> Result<Parses, Error> {
    let (header, entries) = (&block[0], block[1..].chunks(2));
    if bllip_count(&header.text) != Some(entries.len()) {
        return Err(header.place.malformed(format!(
            "the BLLIP list under this line has {} entries; start it with that count and an id",
            entries.len()
        )));
    }
    let mut parses = Parses::new(header.place.clone(), Vec::new(), Vec::new());
    for entry in entries {
        parses = match entry {
            [score, tree] if score.text.split([',', ' ', '\t']).next().is_some_and(bracketed::are_scores) => {
                parses.followed_by(bracketed::parse(&tree.text, &tree.place, limits)?)?
            }
            _ => return Err(entry[0].place.malformed("a BLLIP entry is a score's line and a tree's; give both")),
        };
    }
    Ok(parses)
}
