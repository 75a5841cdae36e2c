//! Users' own parses. Such files have no settled extension, so the first line tells the formats apart.

use std::path::Path;

use birole_record::Tree;

use super::{
    Entry,
    bracketed::{self, Bracketed},
    conllu,
    text::{self, Line, Lines},
};
use crate::{Error, Intake, Place};

/// One sentence of a tree file.
#[derive(Clone, Debug, PartialEq)]
pub struct Parses {
    /// Its first line.
    pub place: Place,
    /// Its words, without traces and with `(` for `-LRB-`. A failed parse such as `(())` has none.
    pub words: Vec<String>,
    /// Its trees, best first. A failed parse has none.
    pub trees: Vec<Tree>,
}

impl Parses {
    /// Adds the next entry of a k-best list.
    pub(super) fn followed_by(mut self, next: Self) -> Result<Self, Error> {
        if self.words.is_empty() {
            self.words = next.words;
        } else if !next.words.is_empty() && next.words != self.words {
            let problem = "this tree's words differ from those above it; give each sentence a list of its own";
            return Err(next.place.malformed(problem));
        }
        self.trees.extend(next.trees);
        Ok(self)
    }
}

/// The sentences of a tree file, each parsed when it is asked for. One that cannot be read gives one error.
pub struct TreeFile(Box<dyn Iterator<Item = Result<Parses, Error>> + Send>);

impl Iterator for TreeFile {
    type Item = Result<Parses, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

/// Reads bracketed trees, Berkeley or BLLIP k-best lists, or CoNLL-U. `-` is standard input.
pub fn read_trees(path: &Path, intake: &Intake) -> Result<TreeFile, Error> {
    let (first, lines) = Lines::open(path, intake)?.with_first();
    let intake = *intake;
    let first = first.map(|line| line.text).unwrap_or_default();
    Ok(TreeFile(if first.starts_with('#') || first.split('\t').count() == 10 && first.starts_with('1') {
        Box::new(conllu::entries(lines, intake).map(|entry| entry.map(dependencies)))
    } else if bllip_count(&first).is_some() {
        Box::new(text::blocks(lines, intake).map(move |block| bllip(&block?, &intake)))
    } else {
        Box::new(Bracketed::new(Box::new(lines), intake))
    }))
}

fn dependencies(Entry { record, place }: Entry) -> Parses {
    let trees = record.source.dependencies().into_iter().collect();
    Parses { place, words: record.source.tokens.into_iter().map(|token| token.text).collect(), trees }
}

/// The number of trees that a `count<TAB>id` line announces.
fn bllip_count(line: &str) -> Option<usize> {
    let (count, id) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    count.parse().ok().filter(|_| !id.trim_start().starts_with('('))
}

fn bllip(block: &[Line], intake: &Intake) -> Result<Parses, Error> {
    let (header, entries) = (&block[0], block[1..].chunks(2));
    if bllip_count(&header.text) != Some(entries.len()) {
        return Err(header.place.malformed(format!(
            "the BLLIP list under this line has {} entries; start it with that count and an id, and end it with a blank line",
            entries.len()
        )));
    }
    let mut parses = Parses { place: header.place.clone(), words: Vec::new(), trees: Vec::new() };
    for entry in entries {
        parses = match entry {
            [score, tree] if bracketed::are_scores(&score.text) => {
                parses.followed_by(bracketed::parse(&tree.text, &tree.place, intake)?)?
            }
            _ => return Err(entry[0].place.malformed("a BLLIP entry is a score's line and a tree's; give both")),
        };
    }
    Ok(parses)
}
