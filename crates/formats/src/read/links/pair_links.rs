//! One pair's word links, in whichever format they came.

use birole_record::WordLink;

use crate::Place;

/// One pair's word links, each list sorted and without repeats.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WordLinkSet {
    /// The sure links.
    pub sure: Vec<WordLink>,
    /// The links that are possible and not sure.
    pub possible: Vec<WordLink>,
}

impl WordLinkSet {
    pub(crate) fn new(mut sure: Vec<WordLink>, mut possible: Vec<WordLink>) -> Self {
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
