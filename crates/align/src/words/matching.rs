//! From the similarities of subwords to links between words. Similarity alone cannot tell two copies of a word apart,
//! so word order and the links nearby weigh in.
//!
//! Bonuses and penalties are in units of cosine. The constants were chosen on 70 model-labelled Chinese-English pairs.

use birole_learn::{Matrix, add_scaled};

use super::{Alignment, Subwords};

/// The softmax's temperature.
const TEMPERATURE: f32 = 0.05;
/// The penalty for linking punctuation to a word.
const PUNCTUATION_PENALTY: f32 = 0.1;
/// A link `d` words off the diagonal costs `DISTANCE_PENALTY * ln(1 + d / DISTANCE_SCALE)`: little inside a sentence,
/// much across a paragraph.
const DISTANCE_PENALTY: f32 = 0.1;
const DISTANCE_SCALE: f32 = 40.0;
/// A radius in words, and the bonus for each sure link that near on both sides: one for phrases, one for clauses.
const NEIGHBOUR_BONUSES: [(usize, f32); 2] = [(1, 0.02), (5, 0.01)];
/// How many times the bonuses are worked out from the strengths, and the strengths from the bonuses.
const ROUNDS: usize = 3;
/// The strength above which two words are linked.
const LINK_THRESHOLD: f32 = 0.4;
/// How sure a word that is left over must be of its neighbour's partner to share it.
const ATTACH_THRESHOLD: f32 = 0.8;

/// Each matrix has a row for each source word and a column for each target word.
pub(super) struct Matching {
    /// The probability that the source word picks the target word, by its surest subword.
    forward: Matrix,
    /// The probability that the target word picks the source word, likewise.
    backward: Matrix,
    /// The geometric mean of the two.
    strengths: Matrix,
}

impl Matching {
    /// Matches two sides, neither empty, given the `similarity` of their subwords.
    pub(super) fn new(similarity: &Matrix, source: &Subwords, target: &Subwords) -> Self {
        let prior = prior(source.words, target.words);
        let mut matching = Self::with_bonuses(similarity, &prior, source.word_of, target.word_of);
        for _ in 0..ROUNDS {
            let mut bonuses = prior.clone();
            for (radius, bonus) in NEIGHBOUR_BONUSES {
                add_scaled(bonuses.data_mut(), bonus, neighbour_sums(&matching.strengths, radius).data());
            }
            matching = Self::with_bonuses(similarity, &bonuses, source.word_of, target.word_of);
        }
        matching
    }

    fn with_bonuses(similarity: &Matrix, bonuses: &Matrix, source_word: &[usize], target_word: &[usize]) -> Self {
        // Each subword's weight for each word of the other side. Cosines and bonuses are small enough for `exp`.
        let mut from_source = Matrix::zeros(source_word.len(), bonuses.cols());
        let mut from_target = Matrix::zeros(target_word.len(), bonuses.rows());
        for (row, &i) in source_word.iter().enumerate() {
            for (col, (&j, cosine)) in target_word.iter().zip(similarity.row(row)).enumerate() {
                let weight = ((cosine + bonuses.row(i)[j]) / TEMPERATURE).exp();
                from_source.row_mut(row)[j] += weight;
                from_target.row_mut(col)[i] += weight;
            }
        }
        let forward = picks(&from_source, source_word, bonuses.rows());
        let picked = picks(&from_target, target_word, bonuses.cols());
        let backward = tabulate(bonuses.rows(), bonuses.cols(), |i, j| picked.row(j)[i]);
        let strengths =
            tabulate(bonuses.rows(), bonuses.cols(), |i, j| (forward.row(i)[j] * backward.row(i)[j]).sqrt());
        Self { forward, backward, strengths }
    }

    /// Links the words that pick each other. A word left over then joins its neighbour if it picks that neighbour's
    /// partner, as when several English words translate one Chinese word.
    pub(super) fn into_alignment(self) -> Alignment {
        let (rows, cols) = (self.strengths.rows(), self.strengths.cols());
        let strong = |i: usize, j: usize| i < rows && j < cols && self.strengths.row(i)[j] > LINK_THRESHOLD;
        let beside = |at: usize| at.checked_sub(1).into_iter().chain([at + 1]);
        let source_joins = |i: usize, j: usize| {
            self.forward.row(i)[j] > ATTACH_THRESHOLD
                && beside(i).any(|i| strong(i, j))
                && !(0..cols).any(|j| strong(i, j))
        };
        let target_joins = |i: usize, j: usize| {
            self.backward.row(i)[j] > ATTACH_THRESHOLD
                && beside(j).any(|j| strong(i, j))
                && !(0..rows).any(|i| strong(i, j))
        };
        let cells = (0..rows).flat_map(|i| (0..cols).map(move |j| (i, j)));
        let links = cells.filter(|&(i, j)| strong(i, j) || source_joins(i, j) || target_joins(i, j)).collect();
        Alignment { links, strengths: self.strengths }
    }
}

/// The prior of each link, from the two words' positions and spellings.
fn prior(source: &[String], target: &[String]) -> Matrix {
    let [source_is_word, target_is_word]: [Vec<bool>; 2] =
        [source, target].map(|words| words.iter().map(|word| word.chars().any(char::is_alphanumeric)).collect());
    let place = |word: usize, words: &[String]| (word as f32 + 0.5) / words.len() as f32;
    let mean_length = (source.len() + target.len()) as f32 / 2.0;
    tabulate(source.len(), target.len(), |i, j| {
        let distance = (place(i, source) - place(j, target)).abs() * mean_length;
        let unlike = f32::from(source_is_word[i] != target_is_word[j]);
        -DISTANCE_PENALTY * (distance / DISTANCE_SCALE).ln_1p() - PUNCTUATION_PENALTY * unlike
    })
}

/// Turns each subword's row of `weights` into probabilities, and gives each word the highest among its subwords.
fn picks(weights: &Matrix, word_of: &[usize], words: usize) -> Matrix {
    let mut picks = Matrix::zeros(words, weights.cols());
    for (subword, &word) in word_of.iter().enumerate() {
        let total: f32 = weights.row(subword).iter().sum();
        for (pick, weight) in picks.row_mut(word).iter_mut().zip(weights.row(subword)) {
            *pick = pick.max(weight / total);
        }
    }
    picks
}

/// For each cell, the sum of the other cells at most `radius` rows and columns away.
fn neighbour_sums(cells: &Matrix, radius: usize) -> Matrix {
    let (rows, cols) = (cells.rows(), cells.cols());
    let window = |at: usize, len: usize| at.saturating_sub(radius)..len.min(at + radius + 1);
    let across = tabulate(rows, cols, |i, j| cells.row(i)[window(j, cols)].iter().sum());
    let mut sums = tabulate(rows, cols, |i, j| -cells.row(i)[j]);
    for i in 0..rows {
        window(i, rows).for_each(|near| add_scaled(sums.row_mut(i), 1.0, across.row(near)));
    }
    sums
}

fn tabulate(rows: usize, cols: usize, cell: impl Fn(usize, usize) -> f32) -> Matrix {
    let mut matrix = Matrix::zeros(rows, cols);
    for i in 0..rows {
        matrix.row_mut(i).iter_mut().enumerate().for_each(|(j, value)| *value = cell(i, j));
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_not_its_own_neighbour() {
        let cells = Matrix::from_vec(2, 3, vec![1., 2., 4., 8., 16., 32.]);
        let expected = [2 + 8 + 16, 1 + 4 + 8 + 16 + 32, 2 + 16 + 32, 1 + 2 + 16, 1 + 2 + 4 + 8 + 32, 2 + 4 + 16];
        assert_eq!(neighbour_sums(&cells, 1).data(), expected.map(|sum| sum as f32));
    }

    #[test]
    fn a_word_left_over_joins_only_a_neighbour() {
        // All three target words pick the one source word, which picks the first of them.
        let row = |values: [f32; 3]| Matrix::from_vec(1, 3, values.to_vec());
        let matching =
            Matching { forward: row([0.98, 0.01, 0.01]), backward: row([1.0; 3]), strengths: row([0.99, 0.1, 0.1]) };
        assert_eq!(matching.into_alignment().links(), [(0, 0), (0, 1)]);
    }
}
