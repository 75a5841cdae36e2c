//! A sentence as the aligner holds it.

use birole_learn::{Matrix, add_scaled};

use crate::words::to_unit;

/// Words' unit vectors are held in 8 bits, at this scale. None of their hundreds of dimensions is near a half.
const SCALE: f32 = 256.0;

/// A sentence's vectors and its length.
pub struct Embedded {
    words: Vec<i8>,
    /// The sum of its words' unit vectors, at length 1.
    pub(super) direction: Vec<f32>,
    length: usize,
    pub(super) opens_paragraph: bool,
}

impl Embedded {
    /// From a row for each word, and its length in characters.
    pub fn new(mut words: Matrix, length: usize, opens_paragraph: bool) -> Self {
        let mut direction = vec![0.0; words.cols()];
        for row in 0..words.rows() {
            to_unit(words.row_mut(row));
            add_scaled(&mut direction, 1.0, words.row(row));
        }
        to_unit(&mut direction);
        let words = words.data().iter().map(|value| (value * SCALE).round() as i8).collect();
        Self { words, direction, length, opens_paragraph }
    }

    pub(super) fn word_count(&self) -> usize {
        self.words.len() / self.direction.len()
    }
}

/// The characters in all these sentences.
pub(super) fn length(sentences: &[Embedded]) -> f32 {
    sentences.iter().map(|sentence| sentence.length as f32).sum()
}

/// A row for each word of the sentences, of which there is at least one.
pub(super) fn words<'a>(sentences: impl IntoIterator<Item = &'a Embedded>) -> Matrix {
    let (mut values, mut width) = (Vec::new(), 1);
    for sentence in sentences {
        values.extend(sentence.words.iter().map(|&value| f32::from(value) / SCALE));
        width = sentence.direction.len();
    }
    Matrix::from_vec(values.len() / width, width, values)
}
