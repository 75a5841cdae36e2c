//! What the stages found out about one record.

use birole_align::{Alignment, WordAligner};
use birole_learn::Matrix;
use birole_record::Record;

use crate::stages::{encode::Encoded, propose::Proposals};

/// The result of all stages, with the sides in the order that the user gave them.
pub struct Analysis<'a> {
    /// A copy of the record's sides with the frames that were found, and their word links and pairs.
    pub labelled: Record,
    /// What else is known, if the record is a pair.
    pub pair: Option<PairAnalysis<'a>>,
}

/// What checking and projecting need to know of a pair, beyond its labels. Side 0 is the source.
pub struct PairAnalysis<'a> {
    /// Each side's words and vectors.
    pub encoded: [&'a Encoded; 2],
    /// Each side's head words and candidates.
    pub proposals: [&'a Proposals; 2],
    /// The word links with their strengths.
    pub alignment: Alignment,
    pub(crate) aligner: &'a WordAligner,
}

impl Analysis<'_> {
    /// Gives `record` the labels.
    pub fn label(&mut self, record: &mut Record) {
        let Record { source, target, word_links, pairs, .. } = std::mem::take(&mut self.labelled);
        (record.source, record.target, record.word_links, record.pairs) = (source, target, word_links, pairs);
    }

    /// The same with source and target swapped.
    pub(crate) fn reversed(self) -> Self {
        let pair = self.pair.map(|PairAnalysis { encoded: [a, b], proposals: [c, d], alignment, aligner }| {
            PairAnalysis { encoded: [b, a], proposals: [d, c], alignment: alignment.reversed(), aligner }
        });
        Self { labelled: self.labelled.reversed(), pair }
    }
}

impl PairAnalysis<'_> {
    /// How strongly a token of `side` corresponds to one of the other side, from 0 to 1.
    pub fn strength(&self, side: usize, own: usize, other: usize) -> f32 {
        if side == 0 { self.alignment.strength(own, other) } else { self.alignment.strength(other, own) }
    }

    /// For each side, a row for each word: its vector as the word aligner sees it.
    pub fn word_vectors(&self) -> [Matrix; 2] {
        self.encoded.map(|side| self.aligner.word_vectors(&side.subwords()))
    }

    /// The cosine of each source subword with each target subword.
    pub fn cosines(&self) -> Matrix {
        self.aligner.similarity(&self.encoded[0].subwords(), &self.encoded[1].subwords())
    }
}
