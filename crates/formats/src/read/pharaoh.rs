//! Word links in Pharaoh form: a line for each pair, with `i-j` for a sure link and `ipj` or `i?j` for a possible one.

use std::path::Path;

use birole_record::WordLink;

use super::text::{Line, Lines};
use crate::Error;

/// One pair's word links, each list sorted and without repeats.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WordLinkSet {
    /// The sure links.
    pub sure: Vec<WordLink>,
    /// The links that are possible and not sure.
    pub possible: Vec<WordLink>,
}

/// Reads one set of links from each line; an empty line is a pair without links. `-` is standard input.
pub fn read_word_links(path: &Path) -> Result<Vec<WordLinkSet>, Error> {
    Lines::open(path)?.map(|line| link_set(&line?)).collect()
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
    for links in [&mut sure, &mut possible] {
        links.sort_unstable();
        links.dedup();
    }
    possible.retain(|link| sure.binary_search(link).is_err());
    Ok(WordLinkSet { sure, possible })
}
