//! Word links in Pharaoh form: a line for each pair, with `i-j` for a sure link and `ipj` or `i?j` for a possible one.

use std::path::Path;

use birole_record::WordLink;

use super::{
    giza,
    text::{Line, Lines},
};
use crate::{Error, Intake, Place};

/// One pair's word links, each list sorted and without repeats.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WordLinkSet {
    /// The sure links.
    pub sure: Vec<WordLink>,
    /// The links that are possible and not sure.
    pub possible: Vec<WordLink>,
}

impl WordLinkSet {
    pub(super) fn new(mut sure: Vec<WordLink>, mut possible: Vec<WordLink>) -> Self {
        for links in [&mut sure, &mut possible] {
            links.sort_unstable();
            links.dedup();
        }
        possible.retain(|link| sure.binary_search(link).is_err());
        Self { sure, possible }
    }
}

/// One pair of a link file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PairLinks {
    /// Its first line.
    pub place: Place,
    /// Its links.
    pub links: WordLinkSet,
    /// The words that the links' first and second ends count, which only GIZA++ writes.
    pub words: Option<[Vec<String>; 2]>,
}

/// The pairs of a link file, each parsed when it is asked for. One that cannot be read gives one error.
pub struct LinkFile(Box<dyn Iterator<Item = Result<PairLinks, Error>> + Send>);

impl Iterator for LinkFile {
    type Item = Result<PairLinks, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

/// Reads Pharaoh lines, where an empty one is a pair without links, or a GIZA++ A3 file, which starts with `#`.
/// `-` is standard input.
pub fn read_link_file(path: &Path, intake: &Intake) -> Result<LinkFile, Error> {
    let (first, lines) = Lines::open(path, intake)?.with_first();
    if first.is_some_and(|line| line.text.starts_with('#')) {
        return Ok(LinkFile(Box::new(giza::pairs(lines))));
    }
    let pair = |line: Line| Ok(PairLinks { links: link_set(&line)?, place: line.place, words: None });
    Ok(LinkFile(Box::new(lines.map(move |line| pair(line?)))))
}

fn link_set(line: &Line) -> Result<WordLinkSet, Error> {
    let (mut sure, mut possible) = (Vec::new(), Vec::new());
    for item in line.text.split_whitespace() {
        let link = item.split_once(['-', 'p', '?']).and_then(|(i, j)| i.parse().ok().zip(j.parse().ok()));
        let link = link.ok_or_else(|| {
            line.place.malformed(format!("{item:?} is not a word link; write 0-1, or 0p1 for a possible one"))
        })?;
        if item.contains('-') { &mut sure } else { &mut possible }.push(link);
    }
    Ok(WordLinkSet::new(sure, possible))
}
