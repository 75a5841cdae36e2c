//! One sentence of a tree file.

use birole_record::Tree;

use crate::{Error, Place};

/// One sentence of a tree file.
#[derive(Clone, Debug, PartialEq)]
pub struct Parses {
    /// Its first line.
    pub place: Place,
    /// Its words, without traces and with `(` for `-LRB-`. A failed parse such as `(())` has none.
    pub words: Vec<String>,
    /// Its trees, best first. A failed parse has none.
    pub trees: Vec<Tree>,
    /// Whether it is only a spare blank line, which is a failed parse if the next tree is not this sentence's.
    pub(crate) is_blank_line: bool,
}

impl Parses {
    pub(crate) fn new(place: Place, words: Vec<String>, trees: Vec<Tree>) -> Self {
        Self { place, words, trees, is_blank_line: false }
    }

    /// Adds the next entry of a k-best list.
    pub(crate) fn followed_by(mut self, next: Self) -> Result<Self, Error> {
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
