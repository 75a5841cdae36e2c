//! Self-attention with several heads, over sequences that lie end to end.

use std::ops::Range;

use birole_kernels::SmallProduct;

use crate::{Matrix, Tape, Var, View};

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

    /// Sets `weights` to a row for each key and a column for each query.
    fn weigh(&self, queries: View<'_>, keys: View<'_>, weights: &mut SmallProduct) {
        weights.set(self.scale(), keys, queries.transposed()).softmax_columns();
    }

    fn store(&self, block: &SmallProduct, all: &mut Matrix, shift: usize) {
        for (from, to) in self.rows.clone().enumerate() {
            all.row_mut(to)[shift..][self.cols.clone()].copy_from_slice(block.row(from));
        }
    }
}

/// Each row of `inputs` holds a position's queries, then its keys, then its values.
pub fn attend(inputs: &Matrix, sequences: &[Range<usize>], heads: usize) -> Matrix {
    let mut output = Matrix::zeros(inputs.rows(), inputs.cols() / 3);
    let [mut weights, mut block]: [SmallProduct; 2] = Default::default();
    for head in Head::all(sequences, heads, output.cols()) {
        let [queries, keys, values] = head.inputs(inputs);
        head.weigh(queries, keys, &mut weights);
        head.store(block.set(1.0, weights.view().transposed(), values), &mut output, 0);
    }
    output
}

impl Tape<'_> {
    /// See [`attend`].
    pub fn attend(&mut self, inputs: Var, sequences: Vec<Range<usize>>, heads: usize) -> Var {
        self.push(attend(self.value(inputs), &sequences, heads), move |backward, gradient| {
            let (all, width) = (backward.value(inputs), gradient.cols());
            let mut sum = Matrix::zeros(all.rows(), all.cols());
            let [mut weights, mut scores, mut block]: [SmallProduct; 3] = Default::default();
            for head in Head::all(&sequences, heads, width) {
                let [queries, keys, values] = head.inputs(all);
                let mixed = gradient.block(head.rows.clone(), head.cols.clone());
                head.weigh(queries, keys, &mut weights);
                through_softmax(scores.set(head.scale(), values, mixed.transposed()), &weights, head.rows.len());
                head.store(block.set(1.0, scores.view().transposed(), keys), &mut sum, 0);
                head.store(block.set(1.0, scores.view(), queries), &mut sum, width);
                head.store(block.set(1.0, weights.view(), mixed), &mut sum, 2 * width);
            }
            backward.add(inputs, sum);
        })
    }
}

/// Turns the gradient of a square of `weights` into that of the scores whose columns they are the softmax of.
fn through_softmax(gradient: &mut SmallProduct, weights: &SmallProduct, length: usize) {
    let mut means = vec![0.0; length];
    for key in 0..length {
        let terms = gradient.row(key).iter().zip(weights.row(key));
        means.iter_mut().zip(terms).for_each(|(mean, (gradient, weight))| *mean += gradient * weight);
    }
    for key in 0..length {
        let terms = weights.row(key).iter().zip(&means);
        gradient.row_mut(key).iter_mut().zip(terms).for_each(|(it, (weight, mean))| *it = (*it - mean) * weight);
    }
}
