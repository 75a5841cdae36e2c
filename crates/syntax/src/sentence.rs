//! A sentence as the networks take it: its words, each with one vector.

use birole_record::Language;

use birole_learn::{Matrix, Tape, Var, add_scaled};
use half::{f16, slice::HalfFloatSliceExt, vec::HalfFloatVecExt};
use serde::{Deserialize, Serialize};

/// Words and their vectors.
#[derive(Clone, Debug)]
pub struct Sentence {
    /// Its language.
    pub lang: Language,
    words: Vec<String>,
    /// For each word, the mean of its subwords at each layer. Half precision, since training holds whole corpora.
    vectors: Vec<f16>,
}

impl Sentence {
    /// `layers` are the encoder layers that the networks read, with a row for each subword; `word_of` gives each subword's word.
    pub fn new(lang: Language, words: Vec<String>, word_of: &[usize], layers: &[&Matrix]) -> Self {
        let mut vectors = Vec::new();
        let mut first = 0;
        for subwords in word_of.chunk_by(|a, b| a == b) {
            for layer in layers {
                let mut mean = vec![0.0; layer.cols()];
                let share = (subwords.len() as f32).recip();
                (first..first + subwords.len()).for_each(|row| add_scaled(&mut mean, share, layer.row(row)));
                vectors.extend(Vec::<f16>::from_f32_slice(&mean));
            }
            first += subwords.len();
        }
        Self { lang, words, vectors }
    }

    /// A sentence from what [`Sentence::vectors`] gave.
    pub fn from_vectors(lang: Language, words: Vec<String>, vectors: Vec<f16>) -> Self {
        Self { lang, words, vectors }
    }

    /// The words' vectors end to end, to be cached.
    pub fn vectors(&self) -> &[f16] {
        &self.vectors
    }

    /// Its words.
    pub fn words(&self) -> &[String] {
        &self.words
    }
}

/// Gives each dimension mean 0 and variance 1, since a few outlier dimensions of the encoder would otherwise dominate.
#[derive(Clone, Serialize, Deserialize)]
pub struct Standardiser {
    means: Vec<f32>,
    scales: Vec<f32>,
}

impl Standardiser {
    /// Measures the vectors of `sentences`.
    pub fn fit(sentences: &[&Sentence]) -> Self {
        let words: usize = sentences.iter().map(|sentence| sentence.words.len()).sum();
        let width = sentences.iter().map(|sentence| sentence.vectors.len()).sum::<usize>() / words.max(1);
        let mut sums = vec![(0.0, 0.0); width];
        for vector in sentences.iter().flat_map(|sentence| sentence.vectors.chunks(width.max(1))) {
            for ((sum, squares), value) in sums.iter_mut().zip(vector.to_f32_vec()) {
                *sum += f64::from(value);
                *squares += f64::from(value * value);
            }
        }
        let moments = sums.into_iter().map(|(sum, squares)| (sum / words as f64, squares / words as f64));
        let (means, scales) =
            moments.map(|(mean, square)| (mean as f32, (square - mean * mean).max(1e-6).sqrt().recip() as f32)).unzip();
        Self { means, scales }
    }

    /// How many values a word has.
    pub fn width(&self) -> usize {
        self.means.len()
    }

    /// For vectors that are being learnt.
    pub fn apply(&self, tape: &mut Tape<'_>, vectors: Var) -> Var {
        tape.standardise(vectors, &self.means, &self.scales)
    }

    /// A row for each word of each sentence.
    pub fn rows(&self, sentences: &[&Sentence]) -> Matrix {
        let mut rows = Matrix::zeros(sentences.iter().map(|sentence| sentence.words.len()).sum(), self.width());
        let vectors = sentences.iter().flat_map(|sentence| sentence.vectors.chunks_exact(self.width()));
        for (row, vector) in rows.data_mut().chunks_exact_mut(self.width()).zip(vectors) {
            vector.convert_to_f32_slice(row);
            let moments = self.means.iter().zip(&self.scales);
            row.iter_mut().zip(moments).for_each(|(value, (mean, scale))| *value = (*value - mean) * scale);
        }
        rows
    }
}
