//! Self-attention with several heads, over sequences that lie end to end.

use std::ops::Range;

use crate::{Matrix, Tape, Var, View, dot, softmax};

/// One head on one sequence.
struct Head {
    rows: Range<usize>,
    /// Its columns among the queries, the keys, the values or the output.
    cols: Range<usize>,
}

impl Head {
    fn all(sequences: &[Range<usize>], heads: usize, width: usize) -> impl Iterator<Item = Self> {
        let size = width / heads;
        let cols = move |head| head * size..(head + 1) * size;
        sequences.iter().flat_map(move |rows| (0..heads).map(move |head| Self { rows: rows.clone(), cols: cols(head) }))
    }

    /// Its queries, keys and values.
    fn inputs<'a>(&self, all: &'a Matrix) -> [View<'a>; 3] {
        let shifted = |by| self.cols.start + by..self.cols.end + by;
        [0, 1, 2].map(|part| all.block(self.rows.clone(), shifted(part * all.cols() / 3)))
    }

    fn scale(&self) -> f32 {
        (self.cols.len() as f32).sqrt().recip()
    }

    fn weights(&self, queries: View<'_>, keys: View<'_>) -> Matrix {
        let (mut weights, scale) = (queries.times(keys.transposed()), self.scale());
        weights.data_mut().iter_mut().for_each(|score| *score *= scale);
        weights.data_mut().chunks_exact_mut(self.rows.len()).for_each(softmax);
        weights
    }

    fn store(&self, block: &Matrix, all: &mut Matrix, shift: usize) {
        for (from, to) in self.rows.clone().enumerate() {
            all.row_mut(to)[shift..][self.cols.clone()].copy_from_slice(block.row(from));
        }
    }
}

/// Each row of `inputs` holds a position's queries, then its keys, then its values.
pub fn attend(inputs: &Matrix, sequences: &[Range<usize>], heads: usize) -> Matrix {
    let mut output = Matrix::zeros(inputs.rows(), inputs.cols() / 3);
    for head in Head::all(sequences, heads, output.cols()) {
        let [queries, keys, values] = head.inputs(inputs);
        head.store(&head.weights(queries, keys).view().times(values), &mut output, 0);
    }
    output
}

impl Tape<'_> {
    /// See [`attend`].
    pub fn attend(&mut self, inputs: Var, sequences: Vec<Range<usize>>, heads: usize) -> Var {
        self.push(attend(self.value(inputs), &sequences, heads), move |backward, gradient| {
            let (all, width) = (backward.value(inputs), gradient.cols());
            let mut sum = Matrix::zeros(all.rows(), all.cols());
            for head in Head::all(&sequences, heads, width) {
                let [queries, keys, values] = head.inputs(all);
                let (weights, mixed) =
                    (head.weights(queries, keys), gradient.block(head.rows.clone(), head.cols.clone()));
                let (mut scores, scale) = (mixed.times(values.transposed()), head.scale());
                for row in 0..scores.rows() {
                    let (scores, weights) = (scores.row_mut(row), weights.row(row));
                    let mean = dot(scores, weights);
                    scores
                        .iter_mut()
                        .zip(weights)
                        .for_each(|(score, weight)| *score = (*score - mean) * weight * scale);
                }
                head.store(&scores.view().times(keys), &mut sum, 0);
                head.store(&scores.view().transposed().times(queries), &mut sum, width);
                head.store(&weights.view().transposed().times(mixed), &mut sum, 2 * width);
            }
            backward.add(inputs, sum);
        })
    }
}
