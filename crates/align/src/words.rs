//! Word links read off the encoder's vectors, so that aligning needs no bitext to train on and no second encoder pass.
//!
//! Subwords are compared by cosine, as in SimAlign (Jalili Sabet et al. 2020), and each picks its partners by a
//! softmax, as in awesome-align (Dou and Neubig 2021). Likely links then give a bonus to the links next to them.

mod alignment;
mod loss;
mod matching;
mod similarity;
#[cfg(test)]
mod tests;

use birole_learn::{Matrix, add_scaled};
use serde::{Deserialize, Serialize};
pub(crate) use similarity::to_unit;

pub use alignment::{Alignment, LinkOutOfRange};
use matching::Matching;
use similarity::Statistics;

/// One side of a pair, as the encoder saw it.
#[derive(Clone, Copy, Debug)]
pub struct Subwords<'a> {
    /// The language's code. It need not be one that the aligner was fitted on.
    pub lang: &'a str,
    /// The words, each of which has at least one subword.
    pub words: &'a [String],
    /// For each subword, in text order, the index of its word.
    pub word_of: &'a [usize],
    /// For each encoder layer that is compared, a matrix with one row for each subword.
    pub layers: &'a [Matrix],
}

/// Links the words of a sentence to those of its translation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WordAligner {
    layers: Vec<Statistics>,
}

impl WordAligner {
    /// Measures how the encoder's vectors are spread. The sides need be neither linked nor parallel.
    pub fn fit<'a>(sides: impl Iterator<Item = Subwords<'a>>) -> Self {
        let sides: Vec<_> = sides.collect();
        let fit_layer = |layer| Statistics::fit(sides.iter().map(|side| (side.lang, &side.layers[layer])));
        Self { layers: (0..sides.first().map_or(0, |side| side.layers.len())).map(fit_layer).collect() }
    }

    /// How many encoder layers it compares.
    pub fn layers(&self) -> usize {
        self.layers.len()
    }

    /// Links two sides, many to many. Swapping the sides swaps the ends of each link.
    ///
    /// Time and memory grow with the product of the two sides' lengths.
    pub fn align(&self, source: &Subwords, target: &Subwords) -> Alignment {
        if source.words.is_empty() || target.words.is_empty() {
            return Alignment::default();
        }
        Matching::new(&self.similarity(source, target), source, target).into_alignment()
    }

    /// A row for each word: the sum of its subwords' unit vectors at the last layer.
    pub fn word_vectors(&self, side: &Subwords) -> Matrix {
        self.summed(side, Statistics::directions)
    }

    /// The same for comparing a sentence with many, where its topic is evidence too.
    pub fn word_vectors_with_topic(&self, side: &Subwords) -> Matrix {
        self.summed(side, Statistics::directions_in_language)
    }

    fn summed(&self, side: &Subwords, directions: fn(&Statistics, &str, &Matrix) -> Matrix) -> Matrix {
        let last = self.layers.len() - 1;
        let directions = directions(&self.layers[last], side.lang, &side.layers[last]);
        let mut vectors = Matrix::zeros(side.words.len(), directions.cols());
        for (subword, &word) in side.word_of.iter().enumerate() {
            add_scaled(vectors.row_mut(word), 1.0, directions.row(subword));
        }
        vectors
    }

    /// The cosine of each source subword with each target subword, averaged over the layers.
    pub fn similarity(&self, source: &Subwords, target: &Subwords) -> Matrix {
        let mut cosines = Matrix::zeros(source.word_of.len(), target.word_of.len());
        for (layer, statistics) in self.layers.iter().enumerate() {
            let [source, target] = [source, target].map(|side| statistics.directions(side.lang, &side.layers[layer]));
            cosines.add(&source.times_transposed(&target));
        }
        cosines.data_mut().iter_mut().for_each(|cosine| *cosine /= self.layers.len() as f32);
        cosines
    }
}
