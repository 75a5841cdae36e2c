//! GIZA++'s A3 files: a `#` header, the target's words, then `NULL` and each source word with its links, `({ 1 2 })`.

use std::iter;

use super::pair_links::{PairLinks, WordLinkSet};
use crate::{Error, read::text::Line};

const HEADER: &str = "# Sentence pair";

/// Only a line that starts as GIZA++'s headers do ends a pair early, since a sentence may start with `#` too.
pub(crate) fn pairs(
    lines: impl Iterator<Item = Result<Line, Error>>,
) -> impl Iterator<Item = Result<PairLinks, Error>> {
    let mut lines = lines.peekable();
    iter::from_fn(move || {
        let header = lines.find(|line| !line.as_ref().is_ok_and(Line::is_blank))?;
        let mut next = || lines.next_if(|line| !line.as_ref().is_ok_and(|line| line.text.starts_with(HEADER)));
        let rest = next().zip(next());
        Some(header.and_then(|header| match rest {
            Some((target, source)) if header.text.starts_with('#') => pair(header, &target?, &source?),
            _ => Err(header.place.malformed("a pair in an A3 file is a `#` line and two more; give all three")),
        }))
    })
}

fn pair(header: Line, target: &Line, source: &Line) -> Result<PairLinks, Error> {
    let targets: Vec<String> = target.text.split_ascii_whitespace().map(String::from).collect();
    let unreadable = || source.place.malformed("these are not A3 links; write NULL ({ }) word ({ 1 2 }) and so on");
    let (mut sources, mut sure, mut items) = (Vec::new(), Vec::new(), source.text.split_ascii_whitespace());
    while let Some(word) = items.next() {
        if items.next() != Some("({") {
            return Err(unreadable());
        }
        loop {
            let item = items.next().ok_or_else(unreadable)?;
            if item == "})" {
                break;
            }
            let number = item.parse::<usize>().map_err(|_| unreadable())?;
            if !(1..=targets.len()).contains(&number) {
                return Err(source.place.malformed(format!(
                    "{word:?} is linked to word {number} of the {} in the line above; count them from 1",
                    targets.len()
                )));
            }
            sure.extend(sources.len().checked_sub(1).map(|at| (at, number - 1)));
        }
        sources.push(word.to_string());
    }
    if sources.is_empty() || sources.remove(0) != "NULL" {
        return Err(unreadable());
    }
    Ok(PairLinks { place: header.place, links: WordLinkSet::new(sure, Vec::new()), words: Some([sources, targets]) })
}
