//! What the pipeline knew of a pair besides what it wrote into the record, for the jobs that build on labelling.

use birole_align::{Alignment, WordAligner};
use birole_learn::Matrix;

use super::{encode::Encoded, propose::Proposals};

/// Its sides are counted as the user gave them: 0 is the source.
pub(crate) struct Evidence<'a> {
    pub(crate) encoded: [&'a Encoded; 2],
    pub(crate) proposals: [&'a Proposals; 2],
    /// In the model's order of languages.
    alignment: &'a Alignment,
    aligner: &'a WordAligner,
    reversed: bool,
}

impl<'a> Evidence<'a> {
    /// Takes its parts in the model's order of languages.
    pub(crate) fn new(
        encoded: &'a [Encoded],
        proposals: &'a [Proposals],
        alignment: &'a Alignment,
        aligner: &'a WordAligner,
        reversed: bool,
    ) -> Self {
        let order = [usize::from(reversed), usize::from(!reversed)];
        Self {
            encoded: order.map(|at| &encoded[at]),
            proposals: order.map(|at| &proposals[at]),
            alignment,
            aligner,
            reversed,
        }
    }

    /// How strongly a token of `side` corresponds to one of the other side, from 0 to 1.
    pub(crate) fn strength(&self, side: usize, own: usize, other: usize) -> f32 {
        if (side == 1) == self.reversed {
            self.alignment.strength(own, other)
        } else {
            self.alignment.strength(other, own)
        }
    }

    /// The cosine of each source subword with each target subword.
    pub(crate) fn cosines(&self) -> Matrix {
        self.aligner.similarity(&self.encoded[0].subwords(), &self.encoded[1].subwords())
    }
}
