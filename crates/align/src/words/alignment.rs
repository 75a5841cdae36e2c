//! Word links in the one form that later stages read, whether the aligner found them or the user gave them.

use birole_learn::Matrix;
use birole_record::WordLink;

/// The links between two sides' words, and how strongly any two words correspond.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Alignment {
    pub(crate) links: Vec<WordLink>,
    /// A row for each source token, a column for each target token.
    pub(crate) strengths: Matrix,
}

/// A given link names a token that its side does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the word link {}-{} does not fit sides of {source_len} and {target_len} tokens; links count from 0, source first",
    link.0,
    link.1
)]
pub struct LinkOutOfRange {
    link: WordLink,
    source_len: usize,
    target_len: usize,
}

impl Alignment {
    /// Takes links, in any order, between sides of so many tokens. Each has strength 1, and all else 0.
    pub fn from_links(links: &[WordLink], source_len: usize, target_len: usize) -> Result<Self, LinkOutOfRange> {
        let mut strengths = Matrix::zeros(source_len, target_len);
        for &link @ (source, target) in links {
            if source >= source_len || target >= target_len {
                return Err(LinkOutOfRange { link, source_len, target_len });
            }
            strengths.row_mut(source)[target] = 1.0;
        }
        let mut links = links.to_vec();
        links.sort_unstable();
        links.dedup();
        Ok(Self { links, strengths })
    }

    /// Strengths between sides of so many tokens, with no links.
    pub fn from_strengths(source_len: usize, target_len: usize, strength: impl Fn(usize, usize) -> f32) -> Self {
        let cells = (0..source_len * target_len).map(|cell| strength(cell / target_len, cell % target_len));
        Self { links: Vec::new(), strengths: Matrix::from_vec(source_len, target_len, cells.collect()) }
    }

    /// The same with source and target swapped.
    #[must_use]
    pub fn reversed(&self) -> Self {
        let mut links = Vec::from_iter(self.links.iter().map(|&(source, target)| (target, source)));
        links.sort_unstable();
        Self { links, ..Self::from_strengths(self.strengths.cols(), self.strengths.rows(), |i, j| self.strength(j, i)) }
    }

    /// The links, sorted, each once.
    pub fn links(&self) -> &[WordLink] {
        &self.links
    }

    /// How strongly two tokens correspond, linked or not, from 0 to 1. Past the end of either side it is 0.
    pub fn strength(&self, source_token: usize, target_token: usize) -> f32 {
        let inside = source_token < self.strengths.rows() && target_token < self.strengths.cols();
        if inside { self.strengths.row(source_token)[target_token] } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn given_links_are_sorted_and_sure() {
        let alignment = Alignment::from_links(&[(1, 0), (0, 2), (1, 0)], 2, 3).unwrap();
        assert_eq!(alignment.links(), [(0, 2), (1, 0)]);
        assert_eq!([(0, 2), (0, 0), (0, 3), (2, 0)].map(|(i, j)| alignment.strength(i, j)), [1.0, 0.0, 0.0, 0.0]);
    }

    #[test]
    fn a_link_past_either_end_is_refused() {
        assert!(Alignment::from_links(&[(2, 0)], 2, 3).is_err());
        assert_eq!(
            Alignment::from_links(&[(1, 3)], 2, 3).unwrap_err().to_string(),
            "the word link 1-3 does not fit sides of 2 and 3 tokens; links count from 0, source first"
        );
    }
}
