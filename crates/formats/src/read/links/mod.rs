//! Files of word links. Their first line tells the formats apart.

pub(super) mod giza;
pub(super) mod pair_links;
pub(super) mod pharaoh;

use std::path::Path;

use self::{pair_links::PairLinks, pharaoh::link_set};
use crate::{
    Error, ReadLimits,
    read::text::{Line, Lines},
};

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
pub fn read_link_file(path: &Path, limits: &ReadLimits) -> Result<LinkFile, Error> {
    let (first, lines) = Lines::open(path, limits)?.with_first();
    if first.is_some_and(|line| line.text.starts_with('#')) {
        return Ok(LinkFile(Box::new(giza::pairs(lines))));
    }
    let pair = |line: Line| Ok(PairLinks { links: link_set(&line)?, place: line.place, words: None });
    Ok(LinkFile(Box::new(lines.map(move |line| pair(line?)))))
}
