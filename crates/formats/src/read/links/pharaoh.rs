//! Word links in Pharaoh form: a line for each pair, with `i-j` for a sure link and `ipj` or `i?j` for a possible one.

use super::pair_links::WordLinkSet;
use crate::{Error, read::text::Line};

pub(crate) fn link_set(line: &Line) -> Result<WordLinkSet, Error> {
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
