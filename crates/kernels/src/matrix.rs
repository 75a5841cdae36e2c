//! A row-major `f32` matrix, and its multiplication on the vector instructions that the CPU has.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;
use serde::{Deserialize, Serialize};

use crate::transpose::transpose;

thread_local!(static GEMM: GemmExecutor = GemmExecutor::new());

/// A dense matrix, stored row by row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Matrix {
    rows: usize,
    cols: usize,
    data: Vec<f32>,
}

/// A borrowed block of a matrix, possibly transposed.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) data: &'a [f32],
    pub(crate) shape: [usize; 2],
    /// One of the two is 1.
    pub(crate) strides: [usize; 2],
}

/// The right-hand side of many multiplications, laid out once for the CPU's kernel.
pub(crate) struct Packed(PackedBMatrix<f32>);

impl Matrix {
    /// A matrix of zeros.
    pub fn zeros(rows: usize, cols: usize) -> Self {
        Self { rows, cols, data: vec![0.0; rows * cols] }
    }

    /// Wraps `rows * cols` values.
    pub fn from_vec(rows: usize, cols: usize, data: Vec<f32>) -> Self {
        assert_eq!(data.len(), rows * cols, "the values must fill the matrix");
        Self { rows, cols, data }
    }

    /// Its memory as a matrix of another shape, whose values are left over or zeros.
    #[must_use]
    pub fn reshaped(mut self, rows: usize, cols: usize) -> Self {
        self.data.resize(rows * cols, 0.0);
        Self { rows, cols, ..self }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// All values, row by row.
    #[inline]
    pub fn data(&self) -> &[f32] {
        &self.data
    }

    /// [`Matrix::data`], to change.
    #[inline]
    pub fn data_mut(&mut self) -> &mut [f32] {
        &mut self.data
    }

    /// One row.
    #[inline]
    pub fn row(&self, row: usize) -> &[f32] {
        self.row_block(row..row + 1)
    }

    /// One row, to change.
    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        self.row_block_mut(row..row + 1)
    }

    /// The values of adjacent rows.
    #[inline]
    pub fn row_block(&self, rows: Range<usize>) -> &[f32] {
        &self.data[rows.start * self.cols..rows.end * self.cols]
    }

    /// [`Matrix::row_block`], to change.
    #[inline]
    pub fn row_block_mut(&mut self, rows: Range<usize>) -> &mut [f32] {
        &mut self.data[rows.start * self.cols..rows.end * self.cols]
    }

    /// A copy of the chosen rows, in the order given.
    pub fn gather(&self, rows: &[usize]) -> Self {
        let mut data = Vec::with_capacity(rows.len() * self.cols);
        rows.iter().for_each(|&row| data.extend_from_slice(self.row(row)));
        Self::from_vec(rows.len(), self.cols, data)
    }

    /// A copy with rows for columns.
    pub fn transposed(&self) -> Self {
        let mut out = Self::zeros(self.cols, self.rows);
        transpose(cast_slice(&self.data), self.cols, [self.rows, self.cols], cast_slice_mut(&mut out.data), self.rows);
        out
    }

    /// The whole matrix as a view.
    #[inline]
    pub fn view(&self) -> View<'_> {
        View::of_rows(&self.data, [self.rows, self.cols])
    }

    /// A view of some rows and columns.
    pub fn block(&self, rows: Range<usize>, cols: Range<usize>) -> View<'_> {
        assert!(rows.end <= self.rows && cols.end <= self.cols, "a block must lie within its matrix");
        let data = self.data.get(rows.start * self.cols + cols.start..).unwrap_or_default();
        View { data, shape: [rows.len(), cols.len()], strides: [self.cols, 1] }
    }

    /// `self · otherᵀ`: the dot product of each row with each of `other`'s.
    pub fn times_transposed(&self, other: &Self) -> Self {
        self.view().times(other.view().transposed())
    }

    /// Adds `other`, value by value.
    pub fn add(&mut self, other: &Self) {
        assert_eq!((self.rows, self.cols), (other.rows, other.cols), "only matrices of one shape add");
        add_scaled(&mut self.data, 1.0, &other.data);
    }
}

impl<'a> View<'a> {
    /// Values that lie row after row.
    pub(crate) fn of_rows(data: &'a [f32], shape: [usize; 2]) -> Self {
        Self { data, shape, strides: [shape[1], 1] }
    }

    /// Rows for columns, with no copy.
    pub fn transposed(mut self) -> Self {
        self.shape.reverse();
        self.strides.reverse();
        self
    }

    /// `self · other`.
    pub fn times(self, other: View<'_>) -> Matrix {
        let mut out = Matrix::zeros(self.shape[0], other.shape[1]);
        // A single row would get the matrix-vector kernel, which adds in another order, so its result would differ from
        // that in a batch.
        if self.shape[0] == 1 && !other.shape.contains(&0) {
            self.add_times_packed(&other.pack(), &mut out.data);
        } else {
            self.multiply(GemmInputB::Unpacked(other.tensor()), 0.0, &mut out.data);
        }
        out
    }

    /// `out += self · other`.
    pub fn add_times(self, other: View<'_>, out: &mut [f32]) {
        self.multiply(GemmInputB::Unpacked(other.tensor()), 1.0, out);
    }

    /// `out += self · weights`.
    pub(crate) fn add_times_packed(self, weights: &Packed, out: &mut [f32]) {
        self.multiply(GemmInputB::Packed(&weights.0), 1.0, out);
    }

    /// Lays the view out to be a right-hand side.
    pub(crate) fn pack(self) -> Packed {
        Packed(GEMM.with(|gemm| gemm.prepack_b(self.tensor())))
    }

    fn tensor(self) -> NdTensorView<'a, f32, 2> {
        NdTensorView::from_slice_with_strides(self.shape, self.data, self.strides).expect("a view lies within its data")
    }

    /// `out = beta * out + self · right`.
    fn multiply(self, right: GemmInputB<'_, f32>, beta: f32, out: &mut [f32]) {
        let options = GemmOptions { beta, ..GemmOptions::default() };
        GEMM.with(|gemm| gemm.gemm(out, GemmInputA::Unpacked(self.tensor()), right, options))
            .expect("the shapes of a product must agree");
    }
}

/// `sum += scale * values`.
#[inline]
pub fn add_scaled(sum: &mut [f32], scale: f32, values: &[f32]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

/// The dot product.
#[inline]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Eight running sums, because the compiler may not reorder one sum into vector lanes.
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        (0..8).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_and_plain_products_agree_with_hand_arithmetic() {
        let a = Matrix::from_vec(2, 3, vec![1., 2., 3., 4., 5., 6.]);
        let b = Matrix::from_vec(2, 3, vec![1., 0., 1., 0., 2., 0.]);
        assert_eq!(a.times_transposed(&b).data(), [1. + 3., 2. * 2., 4. + 6., 5. * 2.]);
        assert_eq!(crate::Dense::new(&b, vec![10., 20.], crate::Precision::F32).apply(&a).data(), [14., 24., 20., 30.]);
        assert_eq!(a.block(0..1, 0..3).times(b.block(0..0, 0..3).transposed()).cols(), 0);
        assert_eq!(a.block(1..2, 1..3).times(b.block(0..2, 0..2)).data(), [5., 12.]);
    }

    #[test]
    fn a_dot_product_counts_the_values_past_the_last_full_lane() {
        let values: Vec<f32> = (1..=10).map(|n| n as f32).collect();
        assert_eq!(dot(&values, &values), 385.0);
    }
}
