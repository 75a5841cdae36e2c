//! Products of matrices as small as one attention head's. A general kernel would spend most of its time setting up.
#![allow(unsafe_code)]

use bytemuck::{cast_slice, cast_slice_mut};
use rten_simd::{
    Isa, SimdOp, SimdUnaryOp,
    ops::{BitOps, FloatOps, NumOps},
};
use rten_vecmath::Exp;

use crate::{View, transpose::transpose};

/// A tile of the product is this many rows of two vectors.
const ROWS: usize = 4;
/// Rows are padded to a multiple of two of the widest vectors.
const PADDING: usize = 32;

/// A product, in buffers that the next one reuses.
#[derive(Default)]
pub struct SmallProduct {
    rows: usize,
    cols: usize,
    stride: usize,
    values: Vec<f32>,
    right: Vec<f32>,
}

impl SmallProduct {
    /// Becomes `scale * left · right`.
    pub fn set(&mut self, scale: f32, left: View<'_>, right: View<'_>) -> &mut Self {
        assert_eq!(left.shape[1], right.shape[0], "the shapes of a product must agree");
        let [depth, cols] = right.shape;
        (self.rows, self.cols, self.stride) = (left.shape[0], cols, cols.next_multiple_of(PADDING));
        self.values.resize(self.values.len().max(self.rows.next_multiple_of(ROWS) * self.stride), 0.0);
        // What is left over in the padding is finite, and reaches only the product's own padding.
        self.right.resize(self.right.len().max(depth * self.stride), 0.0);
        if right.strides[1] == 1 {
            for (row, padded) in self.right.chunks_exact_mut(self.stride.max(1)).take(depth).enumerate() {
                padded[..cols].copy_from_slice(&right.data[row * right.strides[0]..][..cols]);
            }
        } else {
            let padded = cast_slice_mut(&mut self.right);
            transpose(cast_slice(right.data), right.strides[1], [cols, depth], padded, self.stride);
        }
        Multiply { product: self, left, scale }.dispatch();
        self
    }

    /// Turns each column's scores into probabilities. Going down the columns needs no sums across a vector's lanes.
    pub fn softmax_columns(&mut self) -> &mut Self {
        SoftmaxColumns(self).dispatch();
        self
    }

    /// The product as a view.
    pub fn view(&self) -> View<'_> {
        View { data: &self.values, shape: [self.rows, self.cols], strides: [self.stride, 1] }
    }

    /// One row.
    #[inline]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.stride..][..self.cols]
    }

    /// One row, to change.
    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.stride..][..self.cols]
    }
}

struct Multiply<'a> {
    product: &'a mut SmallProduct,
    left: View<'a>,
    scale: f32,
}

impl SimdOp for Multiply<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (ops, Self { product: SmallProduct { rows, cols, stride, values, right }, left, scale }) =
            (isa.f32(), self);
        let (lanes, [row_step, depth_step], depth) = (ops.len(), left.strides, left.shape[1]);
        assert!(*rows * depth == 0 || (*rows - 1) * row_step + (depth - 1) * depth_step < left.data.len());
        for first in (0..*rows).step_by(ROWS) {
            // The last row stands in for any that are lacking.
            let starts: [usize; ROWS] = std::array::from_fn(|row| (first + row).min(*rows - 1) * row_step);
            for col in (0..*cols).step_by(2 * lanes) {
                let mut sums = [[ops.zero(); 2]; ROWS];
                for at in 0..depth {
                    // SAFETY: `right` has `depth` rows, padded to whole tiles, and `left` was checked above.
                    unsafe {
                        let pair = right.as_ptr().add(at * *stride + col);
                        let (low, high) = (ops.load_ptr(pair), ops.load_ptr(pair.add(lanes)));
                        for (sums, start) in sums.iter_mut().zip(starts) {
                            let factor = ops.splat(*left.data.get_unchecked(start + at * depth_step));
                            *sums = [ops.mul_add(factor, low, sums[0]), ops.mul_add(factor, high, sums[1])];
                        }
                    }
                }
                for (row, [low, high]) in sums.into_iter().enumerate() {
                    let out = &mut values[(first + row) * *stride + col..];
                    ops.store(ops.mul(low, ops.splat(scale)), out);
                    ops.store(ops.mul(high, ops.splat(scale)), &mut out[lanes..]);
                }
            }
        }
    }
}

struct SoftmaxColumns<'a>(&'a mut SmallProduct);

impl SimdOp for SoftmaxColumns<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        /// Keeps the exponentials clear of subnormal numbers.
        const LEAST_SCORE: f32 = -40.0;
        let (ops, SmallProduct { rows, cols, stride, values, .. }) = (isa.f32(), self.0);
        for col in (0..*cols).step_by(ops.len()) {
            let (mut most, mut sum) = (ops.splat(f32::MIN), ops.zero());
            for row in 0..*rows {
                most = ops.max(most, ops.load(&values[row * *stride + col..]));
            }
            for row in 0..*rows {
                let scores = &mut values[row * *stride + col..];
                let weights = Exp::apply(isa, ops.max(ops.sub(ops.load(scores), most), ops.splat(LEAST_SCORE)));
                ops.store(weights, scores);
                sum = ops.add(sum, weights);
            }
            let factor = ops.reciprocal(sum);
            for row in 0..*rows {
                let weights = &mut values[row * *stride + col..];
                ops.store(ops.mul(ops.load(weights), factor), weights);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Matrix;

    #[test]
    fn it_equals_the_general_product_for_blocks_and_their_transposes() {
        let all = Matrix::from_vec(50, 50, (0..2500).map(|at| (at * 7 % 11) as f32 - 5.0).collect());
        let mut product = SmallProduct::default();
        for (rows, depth, cols) in [(1, 1, 1), (7, 32, 35), (41, 9, 2)] {
            for left in [all.block(1..1 + rows, 0..depth), all.block(0..depth, 3..3 + rows).transposed()] {
                for right in [all.block(2..2 + depth, 0..cols), all.block(0..cols, 5..5 + depth).transposed()] {
                    let (found, expected) = (product.set(1.0, left, right), left.times(right));
                    assert!((0..rows).all(|row| found.row(row) == expected.row(row)));
                }
            }
        }
    }

    #[test]
    fn each_column_becomes_probabilities() {
        let scores = Matrix::from_vec(2, 2, vec![0.0, 500.0, 3.0_f32.ln(), 500.0]);
        let identity = Matrix::from_vec(2, 2, vec![1.0, 0.0, 0.0, 1.0]);
        let mut product = SmallProduct::default();
        product.set(1.0, identity.view(), scores.view()).softmax_columns();
        let found = [product.row(0), product.row(1)].concat();
        assert!(found.iter().zip([0.25, 0.5, 0.75, 0.5]).all(|(found, expected)| (found - expected).abs() < 1e-6));
    }
}
