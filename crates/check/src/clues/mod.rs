//! What the frames and the word links show of a translation's errors. A clue is a finding that the judge has yet to weigh.

mod frames;
mod negation;
mod opposites;

use birole_record::Finding;

pub use self::opposites::rivals;
use crate::pair::Pair;

/// All the clues, the most specific kinds first.
pub(crate) fn all(pair: &Pair<'_>) -> Vec<Finding> {
    let kinds = [negation::findings, opposites::findings, negation::prefixes, frames::findings, frames::names];
    kinds.iter().flat_map(|kind| kind(pair)).collect()
}
